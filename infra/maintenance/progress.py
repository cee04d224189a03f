"""The progress bar of a long command."""

from typing import NoReturn

from tqdm import tqdm


def progress_bar(title: str, total: int | None, unit: str, done: int = 0) -> "tqdm[NoReturn]":
    """It shows only on a terminal, and goes when it is closed."""
    return tqdm(
        desc=title, total=total, initial=done, unit=unit, unit_scale=True, disable=None, leave=False
    )

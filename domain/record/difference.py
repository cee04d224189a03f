"""Finding the first place where two values differ."""

from typing import Any

import msgspec


def first_difference(one: object, other: object) -> tuple[str, str, str]:
    """A path such as `dice[0].face`, and the JSON that each value has there."""
    return _descend("", msgspec.to_builtins(one), msgspec.to_builtins(other))


def _descend(path: str, one: Any, other: Any) -> tuple[str, str, str]:
    if isinstance(one, dict) and isinstance(other, dict):
        for name in one:
            if one[name] != other.get(name):
                return _descend(f"{path}.{name}", one[name], other.get(name))
    elif isinstance(one, list | tuple) and isinstance(other, list | tuple):
        for index, (ours, theirs) in enumerate(zip(one, other, strict=False)):
            if ours != theirs:
                return _descend(f"{path}[{index}]", ours, theirs)
    return path.removeprefix("."), _shown(one), _shown(other)


def _shown(value: object, limit: int = 80) -> str:
    text = msgspec.json.encode(value).decode()
    return text if len(text) <= limit else text[:limit] + "..."

"""Reading settings from a .env file. No error repeats a line, since it may hold a password."""

import io
import re
from pathlib import Path
from typing import Final

from dotenv.parser import parse_stream

from ciub.records.small_files import UnreadableFile, read_small_text
from infra.errors import SetupError

_NAME: Final = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)


def read_env_file(path: Path) -> dict[str, str]:
    """The variables that a file sets, with `$` as written. Raises `SetupError`."""
    try:
        text = read_small_text(str(path))
    except UnreadableFile as error:
        raise SetupError(str(error)) from None
    variables = {}
    # `dotenv_values` runs the same parser, but skips a malformed line with only a warning.
    for name, value, (source, line), is_malformed in parse_stream(io.StringIO(text, newline=None)):
        if name is None and not is_malformed:
            continue
        line += source.removesuffix(source.lstrip()).count("\n")  # it begins with any blank lines
        if name is None or value is None or not _NAME.fullmatch(name):
            how = r"write NAME=value, with any quotes in pairs, and \\ for a backslash in quotes"
            raise SetupError(f"{path}, line {line}: {how}")
        variables[name] = value
    return variables

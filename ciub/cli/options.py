"""The flags that several commands share. Each has a setting in the environment."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

from ciub.cli.env_file import read_env_file
from infra.errors import SetupError

F = TypeVar("F", bound=Callable[..., Any])


class _Setting(click.Option):
    """An option that an environment variable can also set.

    Spaces around a value do not count, nor do quotes around a variable's. An empty value is the
    same as none.
    """

    def resolve_envvar_value(self, ctx: click.Context) -> str | None:
        return _bare(super().resolve_envvar_value(ctx) or "") or None

    def consume_value(self, ctx: click.Context, opts: Mapping[str, Any]) -> Any:
        given: dict[str, Any] = {
            name: v.strip() if isinstance(v, str) else v for name, v in opts.items()
        }
        return super().consume_value(ctx, {name: v for name, v in given.items() if v != ""})


def _bare(value: str) -> str:
    value = value.strip()
    if value[:1] in ("'", '"') and value.endswith(value[0]):
        return value[1:-1]  # docker's --env-file passes the quotes on
    return value


class WholeNumber(click.IntRange):
    """An `IntRange` with a plainer name in error messages."""

    name = "number"  # click's own would have it say "not a valid integer range"


def setting(variable: str, *names: str, **details: Any) -> Callable[[F], F]:
    """A click option that falls back on the environment `variable`."""
    return click.option(
        *names, cls=_Setting, envvar=variable, show_envvar=True, show_default=True, **details
    )


def _load_env_files(ctx: click.Context, option: click.Parameter, names: tuple[str, ...]) -> None:
    """Fills the gaps in the environment, where libpq and OpenTelemetry look too."""
    variables: dict[str, str] = {}
    for name in filter(None, map(str.strip, names)):
        variables |= read_env_file(Path(name))
    for name, value in variables.items():
        if value and not _bare(os.environ.get(name, "")):
            try:
                os.environ[name] = value
            except UnicodeEncodeError:
                raise SetupError(f"this locale cannot hold {name}; set PYTHONUTF8=1") from None


env_file_option = click.option(
    "--env-file",
    metavar="FILE",
    multiple=True,
    is_eager=True,
    expose_value=False,
    callback=_load_env_files,
    help="Read settings from this file of NAME=value lines. Flags and the environment beat it.",
)

_database_option = setting(
    "CIUB_DATABASE_URL",
    "--database",
    "database_url",
    metavar="URL",
    default="sqlite:///ciub.db",
    help="sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME.",
)


def database_option(command: F) -> F:
    """Adds --database, and with it --env-file."""
    return env_file_option(_database_option(command))


redis_option = setting(
    "CIUB_REDIS_URL",
    "--redis",
    "redis_url",
    metavar="URL",
    help="redis://HOST:PORT/DB, which links replicas. One server needs none.",
)

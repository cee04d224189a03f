"""The flags that several commands share. Each has a setting in the environment."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


class _Setting(click.Option):
    """An option that an environment variable can also set.

    Spaces around a value do not count, nor do quotes around a variable's. An empty value is the
    same as none.
    """

    def resolve_envvar_value(self, ctx: click.Context) -> str | None:
        value = (super().resolve_envvar_value(ctx) or "").strip()
        if value[:1] in ("'", '"') and value.endswith(value[0]):
            value = value[1:-1]  # docker's --env-file passes the quotes on
        return value or None

    def consume_value(self, ctx: click.Context, opts: Mapping[str, Any]) -> Any:
        given: dict[str, Any] = {
            name: v.strip() if isinstance(v, str) else v for name, v in opts.items()
        }
        return super().consume_value(ctx, {name: v for name, v in given.items() if v != ""})


class WholeNumber(click.IntRange):
    """An `IntRange` with a plainer name in error messages."""

    name = "number"  # click's own would have it say "not a valid integer range"


def setting(variable: str, *names: str, **details: Any) -> Callable[[F], F]:
    """A click option that falls back on the environment `variable`."""
    return click.option(
        *names, cls=_Setting, envvar=variable, show_envvar=True, show_default=True, **details
    )


database_option = setting(
    "CIUB_DATABASE_URL",
    "--database",
    "database_url",
    metavar="URL",
    default="sqlite:///ciub.db",
    help="sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME.",
)

redis_option = setting(
    "CIUB_REDIS_URL",
    "--redis",
    "redis_url",
    metavar="URL",
    help="redis://HOST:PORT/DB, which links replicas. One server needs none.",
)

"""The flags that several commands share."""

import click

database_option = click.option(
    "--database",
    "database_url",
    metavar="URL",
    envvar="CIUB_DATABASE_URL",
    default="sqlite:///ciub.db",
    show_default=True,
    show_envvar=True,
    help="sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME.",
)

redis_option = click.option(
    "--redis",
    "redis_url",
    metavar="URL",
    envvar="CIUB_REDIS_URL",
    show_envvar=True,
    help="redis://HOST:PORT/DB, which links replicas. One server needs none.",
)

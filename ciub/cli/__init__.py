"""The `ciub` command."""

import gc
import pkgutil
import sys
from functools import cache
from importlib import import_module
from typing import NoReturn

import click

from ciub.cli import commands
from domain.refusals import Refused
from infra.errors import DamagedMatch, SetupError, StorageUnavailable


class _Commands(click.Group):
    """Imports only the command that is run, so that `ciub verify` starts without the server."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return _load(cmd_name.replace("-", "_"))


@cache
def _load(name: str) -> click.Command:
    # Imports leave little garbage, and looking for it would take a third of the time to start.
    gc.disable()
    try:
        command: click.Command = getattr(import_module(f"ciub.cli.commands.{name}"), name)
    finally:
        gc.freeze()
        gc.enable()
    return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ciub")
def ciub() -> None:
    """An unofficial, event-sourced server for Tom Lehmann's dice game ciúb."""


def main() -> NoReturn:
    """Runs the command line, and turns each expected error into one line and an exit status."""
    try:
        sys.exit(ciub.main(prog_name="ciub", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except (SetupError, Refused, DamagedMatch) as error:
        _fail(str(error))
    except StorageUnavailable as error:
        _fail(f"the database is unavailable: {error}")
    except click.Abort:
        sys.exit(130)


def _fail(message: str, status: int = 1) -> NoReturn:
    click.echo(f"ciub: {' '.join(message.splitlines())}", err=True)
    sys.exit(status)

"""`ciub rotate-key`"""

import os

import click

from api.services import Services
from api.usecases import signing_keys
from api.usecases.permissions import OPERATOR
from ciub.cli.key_file import KEY_FILE_SETTING
from ciub.cli.moderating import on_the_database
from infra.errors import SetupError


@click.command()
@on_the_database
async def rotate_key(services: Services) -> None:
    """Sign with a new key from now on.

    The old one stays listed, so that what it signed still verifies. Servers may be running.
    """
    if os.environ.get(KEY_FILE_SETTING, "").strip():
        raise SetupError(f"the key comes from {KEY_FILE_SETTING}: replace that file, and restart")
    click.echo(f"the key {await signing_keys.rotate_key(services, OPERATOR)} signs from now on")

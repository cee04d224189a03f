"""`ciub archive`"""

import click
from tqdm import tqdm

from api.services import Services
from api.usecases.permissions import OPERATOR
from api.usecases.upkeep import archive_now
from ciub.cli.options import database_option
from ciub.cli.server_process import archive_age_option
from ciub.cli.with_services import with_services


@click.command()
@archive_age_option("--after-days")
@database_option
def archive(after_days: int, database_url: str) -> None:
    """Pack each match that ended long enough ago into one row, as a server does by itself.

    Servers can keep running, and it can be interrupted at any moment.
    """

    async def run(services: Services) -> int:
        database, log = services.store
        start, head = await database.read(log.archive.horizon), log.head()
        with tqdm(initial=start, total=head, unit=" events", unit_scale=True, leave=False) as bar:
            return await archive_now(
                services, OPERATOR, after_days, lambda at: bar.update(min(at, head) - bar.n)
            )

    count = with_services(database_url, None, run)
    click.echo(f"archived {count:,} match{'' if count == 1 else 'es'}")

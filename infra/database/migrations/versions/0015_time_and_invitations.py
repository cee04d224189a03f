"""The event `time-given.1`, the token that a code gave, and loopback apps without their ports."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("app_grants", sa.Column("issued_token_hash", sa.Text))
    tokens = sa.table("tokens", sa.column("app"), sa.column("name"))
    connection = op.get_bind()
    for app in connection.scalars(sa.select(tokens.c.app).distinct()).all():
        if found := re.fullmatch(r"(https?://(localhost|127[\d.]+|\[[0:]+1\])):\d+", app or ""):
            change = sa.update(tokens).where(tokens.c.app == app)
            connection.execute(change.values(app=found[1], name=found[1]))

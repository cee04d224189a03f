"""Where an account's work for later came from, and which tables are still to be scrubbed."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("accounts", sa.Column("origin", sa.Integer))
    op.add_column("pending_scrubs", sa.Column("table_name", sa.Text))
    if op.get_bind().dialect.name == "sqlite":
        for table in ("accounts", "messages"):  # earlier releases passed over large ones
            op.execute(
                f"INSERT INTO pending_scrubs SELECT '{table}', '{table}' "
                "WHERE EXISTS (SELECT 1 FROM accounts WHERE name IS NULL)"
            )

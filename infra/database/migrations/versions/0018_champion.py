"""Events can name the level CHAMPION, and its model replaces the first method of analysis."""

from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.execute("DELETE FROM analyses WHERE method_version = 1")

"""Each request that was sent, when a question was asked more than once."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.add_column("records", sa.Column("attempts", sa.JSON, server_default="[]"))

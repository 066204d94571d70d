"""A question's attempts, its user's other names, the answer's risk, and whether it answered."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.add_column("records", sa.Column("attempts", sa.JSON, server_default="[]"))
    op.add_column("records", sa.Column("other_users", sa.JSON, server_default="[]"))
    op.add_column("records", sa.Column("answer_risk", sa.Double))
    op.add_column("records", sa.Column("answered", sa.Boolean))
    named = sa.text("CAST(other_users AS TEXT) <> '[]'")
    op.create_index(
        "records_with_other_users",
        "records",
        ["time", "id"],
        sqlite_where=named,
        postgresql_where=named,
    )

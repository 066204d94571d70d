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
    op.add_column("records", sa.Column("trials", sa.JSON, server_default="[]"))
    op.add_column("records", sa.Column("candidate_decision", sa.JSON))
    op.add_column("records", sa.Column("baseline_decision", sa.JSON))
    op.add_column("records", sa.Column("extra_cost", sa.Double))
    for name in ("rule_from", "key_name", "key_owner", "session_id"):
        op.add_column("records", sa.Column(name, sa.Text))
    named = sa.text("CAST(other_users AS TEXT) <> '[]'")
    op.create_index(
        "records_with_other_users",
        "records",
        ["time", "id"],
        sqlite_where=named,
        postgresql_where=named,
    )

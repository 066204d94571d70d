"""The signals besides risk, and the key that ties tool turns to their question."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("records", sa.Column("signals", sa.JSON, server_default="{}"))
    op.add_column("records", sa.Column("question_key", sa.Text))
    keyed = sa.text("question_key IS NOT NULL")
    columns = ["question_key", "time"]
    op.create_index(
        "records_by_question", "records", columns, sqlite_where=keyed, postgresql_where=keyed
    )

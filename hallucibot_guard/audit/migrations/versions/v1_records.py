"""Records, and the text of each version of a policy."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

_TEXT = """
    team user route policy policy_hash mode rule threshold decided action note outcome
    failed_stage error scenario skipped bundle_id calibration_id model model_used upstream
    completion_id retriever question rewritten_question answer
"""
_JSON = "raw_outputs passage_ids verdicts usage timings_ms candidates"


def upgrade() -> None:
    op.create_table(
        "records",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("schema_version", sa.Integer, nullable=False),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.Column("stream", sa.Boolean),
        sa.Column("status", sa.Integer),
        sa.Column("risk", sa.Double),
        sa.Column("factual", sa.Double),
        sa.Column("extra_tokens", sa.BigInteger),
        *(sa.Column(name, sa.Text) for name in _TEXT.split()),
        *(sa.Column(name, sa.JSON) for name in _JSON.split()),
    )
    op.create_index("records_by_time", "records", ["time", "id"])
    op.create_index("records_by_team", "records", ["team", "time", "id"])
    op.create_index("records_by_user", "records", ["user", "time", "id"])
    op.create_index("records_by_completion", "records", ["completion_id"])
    op.create_table(
        "policies",
        sa.Column("hash", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("files", sa.JSON, nullable=False),
    )

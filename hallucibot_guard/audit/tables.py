"""The store's tables as they are today. A change here needs a migration."""

from datetime import UTC, datetime

import sqlalchemy as sa

from hallucibot_guard.audit.entry import timestamp
from hallucibot_guard.audit.record import FIELDS


class Timestamp(sa.TypeDecorator[str]):
    """ISO 8601 in an entry, and UTC without a zone in the database."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> datetime | None:
        return datetime.fromisoformat(value).astimezone(UTC).replace(tzinfo=None) if value else None

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> str | None:
        return timestamp(value.replace(tzinfo=UTC)) if value else None


metadata = sa.MetaData()

records = sa.Table(
    "records",
    metadata,
    sa.Column("schema_version", sa.Integer, nullable=False),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("time", Timestamp, nullable=False),
    *(sa.Column(name, sa.Text) for name in ("team", "user", "route")),
    sa.Column("stream", sa.Boolean),
    *(sa.Column(name, sa.Text) for name in ("policy", "policy_hash", "mode", "rule", "threshold")),
    *(sa.Column(name, sa.Text) for name in ("decided", "action", "note")),
    sa.Column("status", sa.Integer),
    *(sa.Column(name, sa.Text) for name in ("outcome", "failed_stage", "error")),
    *(sa.Column(name, sa.Double) for name in ("risk", "factual")),
    *(sa.Column(name, sa.Text) for name in ("scenario", "skipped")),
    sa.Column("raw_outputs", sa.JSON),
    *(sa.Column(name, sa.Text) for name in ("bundle_id", "calibration_id", "model", "model_used")),
    *(sa.Column(name, sa.Text) for name in ("upstream", "completion_id", "retriever")),
    *(sa.Column(name, sa.JSON) for name in ("passage_ids", "verdicts", "usage")),
    sa.Column("extra_tokens", sa.BigInteger),
    sa.Column("timings_ms", sa.JSON),
    *(sa.Column(name, sa.Text) for name in ("question", "rewritten_question")),
    sa.Column("candidates", sa.JSON),
    sa.Column("answer", sa.Text),
    sa.Column("signals", sa.JSON, server_default="{}"),
    sa.Column("question_key", sa.Text),
    sa.Column("passages", sa.JSON, server_default="[]"),
    sa.Column("attempts", sa.JSON, server_default="[]"),
    # The store's own: which version of the record this is, and two sums for the console.
    sa.Column("revision", sa.BigInteger, server_default="0"),
    sa.Column("verdict", sa.Text),
    sa.Column("guard_ms", sa.Double),
    sa.Index("records_by_question", "question_key", "time"),
    sa.Index(
        "records_by_time",
        *("time", "id", "team", "action", "decided", "rule", "risk"),
        *("verdict", "extra_tokens", "guard_ms"),
    ),
    sa.Index("records_by_team", "team", "time", "id"),
    sa.Index("records_by_user", "user", "time", "id"),
    sa.Index("records_by_completion", "completion_id"),
)

ENTRIES = sa.select(*(records.c[name] for name in FIELDS))

labels = sa.Table(
    "labels",
    metadata,
    sa.Column("id", sa.Text, sa.ForeignKey("records.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("wrong", sa.Boolean, nullable=False),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("time", Timestamp, nullable=False),
)

erasures = sa.Table(
    "erasures",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("time", Timestamp, nullable=False),
    sa.Column("user_hash", sa.Text, nullable=False),
    sa.Column("team", sa.Text),
    sa.Column("removed", sa.JSON, nullable=False),
    sa.Index("erasures_by_time", "time"),
)

policies = sa.Table(
    "policies",
    metadata,
    sa.Column("hash", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("files", sa.JSON, nullable=False),
)

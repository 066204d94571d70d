"""Each attempt with its calls and sources, whose rule acted, the cost, and what the console
counts by."""

import sqlalchemy as sa
from alembic import op

from hallucibot_guard.audit.tables import fill_in

revision = "4"
down_revision = "3"

_LISTS = ("attempts", "other_users", "trials", "actions", "calls", "sources", "samples")
_OTHERS = {
    sa.Double: ("answer_risk", "extra_cost"),
    sa.Boolean: ("answered", "readable"),
    sa.JSON: ("candidate_decision", "baseline_decision", "delivered"),
    sa.Text: ("rule_from", "would_react", "key_name", "key_owner", "session_id", "kind", "tags"),
}


def upgrade() -> None:
    for name in _LISTS:
        op.add_column("records", sa.Column(name, sa.JSON, server_default="[]"))
    for kind, names in _OTHERS.items():
        for name in names:
            op.add_column("records", sa.Column(name, kind))
    for name in ("first_wrong", "feedback_wrong"):
        op.add_column("labels", sa.Column(name, sa.Boolean))
    op.create_index("labels_by_source", "labels", ["source", "time"])

    last: str | None = ""
    while last := fill_in(op.get_bind(), last):
        pass

    op.drop_index("records_by_time", "records")
    _index("by_time", "time id team action decided rule risk verdict answer_risk guard_ms tags")
    _index("by_kind", "kind time extra_tokens extra_cost guard_ms risk")
    _index("to_review", "id team time tags readable", "readable")
    _index("with_other_users", "time id", "CAST(other_users AS TEXT) <> '[]'")
    op.drop_index("records_by_user", "records")
    for name in ("user", "key_owner", "session_id"):
        _index(f"by_{name}", f"{name} time id", f'"{name}" IS NOT NULL')


def _index(name: str, columns: str, only: str | None = None) -> None:
    where = sa.text(only) if only else None
    op.create_index(
        f"records_{name}", "records", columns.split(), sqlite_where=where, postgresql_where=where
    )

"""Labels, receipts of erasure, the text of passages, and what the console filters on."""

import sqlalchemy as sa
from alembic import op

from hallucibot_guard.audit.record import overall

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.add_column("records", sa.Column("passages", sa.JSON, server_default="[]"))
    op.add_column("records", sa.Column("revision", sa.BigInteger, server_default="0"))
    op.add_column("records", sa.Column("verdict", sa.Text))
    op.add_column("records", sa.Column("guard_ms", sa.Double))
    _fill_in()
    shown = ["team", "action", "decided", "rule", "risk", "verdict", "extra_tokens", "guard_ms"]
    op.drop_index("records_by_time", "records")
    op.create_index("records_by_time", "records", ["time", "id", *shown])
    op.create_table(
        "labels",
        sa.Column("id", sa.Text, sa.ForeignKey("records.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("wrong", sa.Boolean, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("time", sa.DateTime, nullable=False),
    )
    op.create_table(
        "erasures",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("time", sa.DateTime, nullable=False),
        sa.Column("user_hash", sa.Text, nullable=False),
        sa.Column("team", sa.Text),
        sa.Column("removed", sa.JSON, nullable=False),
    )
    op.create_index("erasures_by_time", "erasures", ["time"])


def _fill_in() -> None:
    records = sa.table(
        "records",
        *(sa.column(name) for name in ("id", "verdict", "guard_ms")),
        *(sa.column(name, sa.JSON) for name in ("verdicts", "timings_ms")),
    )
    connection, last = op.get_bind(), ""
    score, act, check = (
        sa.func.coalesce(records.c.timings_ms[stage].as_float(), 0)
        for stage in ("score", "act", "check")
    )
    connection.execute(records.update().values(guard_ms=score + act + check))
    checked = sa.select(records.c.id, records.c.verdicts).order_by(records.c.id).limit(1000)
    checked = checked.where(sa.cast(records.c.verdicts, sa.Text).not_in(["[]", "null"]))
    update = records.update().where(records.c.id == sa.bindparam("own"))
    while rows := connection.execute(checked.where(records.c.id > last)).all():
        values = [{"own": row.id, "found": overall(row.verdicts)} for row in rows]
        connection.execute(update.values(verdict=sa.bindparam("found")), values)
        last = rows[-1].id

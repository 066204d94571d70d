"""Remove one user from the store and from the files that wait for it, and leave a receipt."""

import uuid
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from hallucibot_guard.audit.browsing import of_the_teams
from hallucibot_guard.audit.entry import as_label, timestamp
from hallucibot_guard.audit.record import users_of
from hallucibot_guard.audit.spool import Row, Spool
from hallucibot_guard.audit.store import BATCH, AuditStore, Filter
from hallucibot_guard.audit.tables import erasures, labels, records, user_hash

Receipt = dict[str, Any]


def erase(store: AuditStore, spool: Spool | None, user: str, team: str | None = None) -> Receipt:
    """Other people's records lose only the name of their key's owner, if that is this user.

    The receipt is written first, since it also keeps late arrivals out.
    """
    user, receipt_id = as_label(user), uuid.uuid4().hex
    receipt: Receipt = {
        "id": receipt_id,
        "time": timestamp(datetime.now(UTC)),
        "user_hash": user_hash(receipt_id, user),
        "team": team,
        "removed": {},
    }
    with store.transaction() as connection:
        connection.execute(erasures.insert(), receipt)

    def disowned(row: Row) -> Row:
        is_owner = row.get("key_owner") == user and team in (None, row.get("team"))
        return row | {"key_owner": None} if is_owner else row

    waiting = spool and spool.remove(
        lambda row: user in users_of(row) and team in (None, row.get("team")), disowned
    )
    counting = sa.select(sa.func.count()).select_from(labels.join(records))
    deleted = labelled = 0
    for own in Filter(team, user).parts():
        with store.transaction() as connection:
            labelled += connection.scalar(counting.where(*own)) or 0
        deleted += sum(store.delete(*own))
    owned = sa.select(records.c.id).where(records.c.key_owner == user, *of_the_teams(Filter(team)))
    disowning, changed = records.update().where(records.c.id.in_(owned.limit(BATCH))), BATCH
    while changed:
        with store.transaction() as connection:
            changed = connection.execute(disowning.values(key_owner=None)).rowcount
    receipt["removed"] = {"records": deleted, "labels": labelled, "waiting": waiting or 0}
    with store.transaction() as connection:
        done = erasures.update().where(erasures.c.id == receipt_id)
        connection.execute(done.values(removed=receipt["removed"]))
    return receipt


def receipts(store: AuditStore, user: str | None = None) -> list[Receipt]:
    with store.transaction() as connection:
        rows = connection.execute(erasures.select().order_by(erasures.c.time)).mappings()
        return [
            dict(row)
            for row in rows
            if user is None or row["user_hash"] == user_hash(row["id"], as_label(user))
        ]

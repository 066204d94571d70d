"""Audit records made without a gateway."""

import uuid
from datetime import UTC, datetime

from hallucibot_guard.audit.entry import Retention, to_entry
from hallucibot_guard.audit.record import AuditRecord

ANSWERED = {"team": "a", "action": "pass", "decided": "pass", "status": 200, "mode": "enforce"}
ANSWERED |= {"model": "m", "model_used": "m", "upstream": "main", "scenario": "abstractive"}


def new_record(**fields):
    return AuditRecord(**{"id": uuid.uuid4().hex, "time": datetime.now(UTC)} | fields)


def entry(**fields):
    return to_entry(new_record(**ANSWERED | fields), Retention(text="all", answers=True), ())


def scored(scorer, question, **fields):
    found = scorer.predict(question, "m")
    ids = {"bundle_id": scorer.bundle_id, "calibration_id": scorer.calibration_id}
    return entry(question=question.text, risk=found.risk, raw_outputs=found.raw, **ids | fields)

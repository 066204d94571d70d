"""The audit store, the folder where records wait, and what the records say of drift."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from hallucibot_gateway.doctor import Diagnosis
from hallucibot_guard.audit.database import database_url, stored_schema
from hallucibot_guard.audit.record import SCHEMA_VERSION
from hallucibot_guard.audit.spool import REJECTED, Spool
from hallucibot_guard.audit.store import AuditStore
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.errors import HallucibotError
from hallucibot_guard.serving.drift import drifts

LOW_DISK_MB = 500


def examine(setup: Setup) -> Iterator[Diagnosis]:
    audit = setup.config.audit
    url = database_url(audit.url)
    file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
    troubles = list(_folder(file.parent, "store")) if file else []
    yield from troubles
    if not file or os.access(file, os.F_OK):
        yield from _database(setup)
    elif not troubles:
        yield Diagnosis("ok", "store", f"{file} will be made at start")
    folder = audit.waiting_folder
    if not (file and folder.parent == file.parent):
        yield from _folder(folder, "waiting")
    if (folder / REJECTED).exists():
        mend = f"Read {folder / REJECTED}, and move it away."
        yield Diagnosis("warn", "waiting", "the database refused some records", mend)
    elif size := Spool(folder).size():
        mend = "They arrive once a gateway with this config runs and reaches its store."
        yield Diagnosis("warn", "waiting", f"{size:,} bytes of records wait in {folder}", mend)


def _database(setup: Setup) -> Iterator[Diagnosis]:
    url = setup.config.audit.url
    try:
        if (schema := stored_schema(url)) != str(SCHEMA_VERSION):
            yield Diagnosis(
                "ok", "store", f"has schema {schema or 'none'}; a start brings {SCHEMA_VERSION}"
            )
            return
        with closing(AuditStore(url, create=False)) as store:
            store.write([])
            yield Diagnosis("ok", "store", f"takes records (schema {schema})")
            for drift in drifts(store, setup):
                if drift.warning:
                    detail, _, mend = drift.warning.rpartition(". ")
                    yield Diagnosis("warn", "drift", detail, mend)
    except HallucibotError as error:
        mend = "Start the database, or correct audit.url and its user's rights."
        yield Diagnosis("FAIL", "store", str(error), mend)


def _folder(folder: Path, part: str) -> Iterator[Diagnosis]:
    folder = folder.absolute()
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        key = "url" if part == "store" else part
        mend = f"Give this user that folder, or change audit.{key}."
        yield Diagnosis("FAIL", part, f"{nearest} is not a folder that can be written", mend)
    elif (free := shutil.disk_usage(nearest).free >> 20) < LOW_DISK_MB:
        mend = "Free some, or set audit.keep_days and run: hallucibot audit prune"
        yield Diagnosis("warn" if free else "FAIL", part, f"{nearest} has {free} MiB free", mend)

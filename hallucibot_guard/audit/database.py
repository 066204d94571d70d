"""Open the audit database and bring its schema up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from hallucibot_guard.errors import StoreError

LOCK_WAIT_SECONDS = 10


def open_database(address: str, *, create: bool) -> sa.Engine:
    url = sa.make_url(address)
    is_sqlite = url.get_backend_name() == "sqlite"
    with store_errors(url):
        if is_sqlite:
            _prepare_file(Path(url.database or ""), create=create)
        engine = sa.create_engine(
            url,
            hide_parameters=True,
            pool_pre_ping=not is_sqlite,
            connect_args={"timeout": LOCK_WAIT_SECONDS} if is_sqlite else {},
        )
        if is_sqlite:
            sa.event.listen(engine, "connect", _tune_sqlite)
        _migrate(engine)
    return engine


@contextmanager
def store_errors(url: sa.URL) -> Iterator[None]:
    try:
        yield
    except (SQLAlchemyError, OSError, ImportError) as error:
        cause = str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]
        place = url.set(query={}).render_as_string(hide_password=True)
        raise StoreError(f"the audit store {place}: {cause}") from None


def _prepare_file(path: Path, *, create: bool) -> None:
    if path.exists():
        return
    if not create:
        raise StoreError(f"there is no audit store at {path}; is --config the gateway's config?")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600)


def _tune_sqlite(connection: Any, _record: object) -> None:
    # Readers do not block the writer, and a commit survives the death of the process.
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=NORMAL")


def _migrate(engine: sa.Engine) -> None:
    config = Config()
    config.set_main_option("script_location", "hallucibot_guard.audit:migrations")
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    with engine.connect() as connection:
        current = MigrationContext.configure(connection).get_current_revision()
    if current == known[0]:
        return
    if current is not None and current not in known:
        raise StoreError(f"the audit store has schema {current}, from a newer version; upgrade")
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            # Python's driver would commit each table apart, and a kill leave half a schema.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")

"""Open the audit database and bring its schema up to date."""

import re
import sqlite3
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import (
    DataError,
    IntegrityError,
    OperationalError,
    ProgrammingError,
    SQLAlchemyError,
)

from hallucibot_guard.audit.record import SCHEMA_VERSION
from hallucibot_guard.audit.tables import metadata
from hallucibot_guard.audit.values import stored_json
from hallucibot_guard.errors import (
    EntryRejectedError,
    MissingExtraError,
    StoreAwayError,
    StoreError,
)
from hallucibot_guard.tools.sqlite import use_wal
from hallucibot_guard.tools.text import ascii_json

LOCK_WAIT_SECONDS = 10
CONNECT_SECONDS = 3
_MIGRATION_LOCK = 0x68616C6C
_VERSION = sa.Table(
    "alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True)
)
_OF_A_STORE = (SQLAlchemyError, sqlite3.Error, OSError, ImportError, OverflowError)
_WAITING_WILL_NOT_MEND = re.compile("authentication|password|does not exist|unable to open|pg_hba")
# PostgreSQL's codes for a value of the wrong type, and one too large for an index.
_UNFIT_STATES = ("42804", "54000")
_DATA_IS_GONE = re.compile(
    r'(relation|database) "[^"]*" does not exist|no such table|not a database|image is malformed'
)


def database_url(address: str) -> sa.URL:
    url = sa.make_url(address)
    is_bare = url.drivername in ("postgresql", "postgres")
    return url.set(drivername="postgresql+psycopg") if is_bare else url


def open_database(address: str, *, create: bool) -> sa.Engine:
    engine = _engine(address, create=create)
    with store_errors(engine.url):
        if engine.dialect.name == "sqlite":
            sa.event.listen(engine, "connect", _tune_sqlite)
        _migrate(engine)
    return engine


def stored_schema(address: str) -> str | None:
    """It changes nothing. None is a database that has no tables of ours."""
    engine = _engine(address, create=False)
    try:
        with store_errors(engine.url):
            return _schema(engine)
    finally:
        engine.dispose()


def _engine(address: str, *, create: bool) -> sa.Engine:
    url = database_url(address)
    is_sqlite = url.get_backend_name() == "sqlite"
    if not is_sqlite and url.get_backend_name() != "postgresql":
        raise StoreError("the audit store must be sqlite:///FILE or postgresql://...")
    patience = {"connect_timeout": CONNECT_SECONDS, "tcp_user_timeout": 1000 * LOCK_WAIT_SECONDS}
    with store_errors(url):
        if is_sqlite:
            _prepare_file(Path(url.database or ""), create=create)
        return sa.create_engine(
            url,
            hide_parameters=True,
            json_serializer=ascii_json,
            json_deserializer=stored_json,
            pool_pre_ping=not is_sqlite,
            pool_reset_on_return=None,  # Closing a connection has ended its transaction.
            connect_args={"timeout": LOCK_WAIT_SECONDS}
            if is_sqlite
            else {name: value for name, value in patience.items() if name not in url.query},
        )


class store_errors:
    """Turns the errors of a database and its driver into ours."""

    def __init__(self, url: sa.URL) -> None:
        self._url = url

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if error and isinstance(error, _OF_A_STORE):
            raise _as_ours(error, self._url) from None


def _as_ours(error: Exception, url: sa.URL) -> Exception:
    if isinstance(error, ImportError) and url.get_driver_name() == "psycopg":
        return MissingExtraError("An audit store on PostgreSQL", "postgres")
    cause = str(getattr(error, "orig", None) or error).partition("\n")[0]
    place = url.set(query={}).render_as_string(hide_password=True)
    kind = StoreError
    if isinstance(error, DataError | IntegrityError | OverflowError) or _is_unfit(error):
        kind = EntryRejectedError
    elif isinstance(error, OperationalError) and not _WAITING_WILL_NOT_MEND.search(cause):
        kind = StoreAwayError
    return kind(f"the audit store {place}: {cause}")


def _is_unfit(error: Exception) -> bool:
    """Whether a value is at fault, although the error is not one of data."""
    cause = getattr(error, "orig", None)
    state = getattr(cause, "sqlstate", None)
    is_unbound = isinstance(error, ProgrammingError) and state is None
    return is_unbound or isinstance(cause, ValueError | TypeError) or state in _UNFIT_STATES


def means_gone(error: StoreError) -> bool:
    return bool(_DATA_IS_GONE.search(str(error)))


def _prepare_file(path: Path, *, create: bool) -> None:
    if path.exists():
        return
    if not create:
        raise StoreError(f"there is no audit store at {path}; is --config the gateway's config?")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600)


def _tune_sqlite(connection: Any, _record: object) -> None:
    # Readers do not block the writer, and a commit survives the death of the process.
    use_wal(connection)
    connection.execute("PRAGMA synchronous=NORMAL")
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA secure_delete=ON")


def _schema(engine: sa.Engine) -> str | None:
    with engine.connect() as connection:
        is_ours = sa.inspect(connection).has_table("alembic_version")
        asked = sa.text("SELECT version_num FROM alembic_version")
        current: str | None = connection.scalar(asked) if is_ours else None
    if current not in (None, *map(str, range(1, SCHEMA_VERSION + 1))):
        raise StoreError(f"the audit store has schema {current}, from a newer version; upgrade")
    return current


def _migrate(engine: sa.Engine) -> None:
    if _schema(engine) == str(SCHEMA_VERSION):
        return
    with engine.begin() as connection:
        # Python's SQLite driver would commit each table apart; and replicas start together.
        is_sqlite = engine.dialect.name == "sqlite"
        locking = f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
        connection.exec_driver_sql("BEGIN IMMEDIATE" if is_sqlite else locking)
        if any(map(sa.inspect(connection).has_table, (_VERSION.name, *metadata.tables))):
            upgrade(connection)
        else:  # As the migrations would leave it, without the time and memory that Alembic takes.
            metadata.create_all(connection)
            _VERSION.create(connection)
            connection.execute(_VERSION.insert().values(version_num=str(SCHEMA_VERSION)))


def upgrade(connection: sa.Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", "hallucibot_guard.audit:migrations")
    config.attributes["connection"] = connection
    command.upgrade(config, "head")

import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from hypothesis import settings

from hallucibot_gateway.cli import main
from hallucibot_guard.risk.onnx import OnnxScorer
from support.devices import gpu as gpu
from support.gateway import Gateway, write_config
from support.postgres import postgres_server
from support.upstream import Upstream

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def scorer():
    return OnnxScorer()


@pytest.fixture
def new_upstream():
    with ExitStack() as stack:

        def start():
            upstream = Upstream()
            stack.callback(upstream.close)
            return upstream

        yield start


@pytest.fixture
def upstream(new_upstream):
    return new_upstream()


@pytest.fixture
def start(tmp_path, upstream, scorer):
    """Starts a gateway with the bundled model, one team and the given policy."""
    with ExitStack() as stack:

        def start(
            policy=None, *, using=scorer, config=None, checker=None, settings=(), **overrides
        ):
            config = config or write_config(
                tmp_path, upstream, policy, **overrides, **dict(settings)
            )
            gateway = Gateway(config, using, checker)
            stack.callback(gateway.close)
            return gateway

        yield start


@pytest.fixture(scope="session")
def _postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture
def database(_postgres):
    """An empty PostgreSQL database, whose server a test may stop."""
    import psycopg

    if not _postgres.is_up:
        _postgres.start()
    with psycopg.connect(_postgres.url, autocommit=True) as connection:
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return _postgres


@pytest.fixture(params=["sqlite", "postgresql"])
def store_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/audit.db"
    return request.getfixturevalue("database").url


@pytest.fixture
def cli(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hallucibot", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=exit_.value.code, out=out, err=err)

    return run

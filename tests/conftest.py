import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from hypothesis import settings

from hallucibot_gateway.cli import main
from hallucibot_guard.risk.onnx import OnnxScorer
from support.gateway import Gateway, write_config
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


@pytest.fixture
def cli(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hallucibot", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=exit_.value.code, out=out, err=err)

    return run

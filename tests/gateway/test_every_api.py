import pytest

from support.contract import Contract, Host, write_teams
from support.gateway import Gateway, write_config
from support.upstream import Upstream


@pytest.fixture(scope="module")
def running(tmp_path_factory, scorer):
    folder, upstream = tmp_path_factory.mktemp("apis"), Upstream()
    upstreams = {
        "openai": {"base_url": upstream.url},
        "anthropic": {"base_url": upstream.origin, "protocol": "anthropic"},
    }
    config = write_config(folder, upstream, upstreams=upstreams, teams=write_teams(folder, True))
    gateway = Gateway(config, scorer)
    yield Host(gateway.origin, upstream, gateway.services.store)
    gateway.close()
    upstream.close()


@pytest.fixture
def host(running):
    return running.reset()


class TestGateway(Contract):
    pass

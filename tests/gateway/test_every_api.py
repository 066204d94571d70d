import pytest

from support.contract import Contract, Host, OnceContract, shared_config
from support.gateway import Gateway, write_config
from support.upstream import Upstream


@pytest.fixture(scope="module")
def running(tmp_path_factory, scorer):
    folder, upstream = tmp_path_factory.mktemp("apis"), Upstream()
    upstreams = {
        "openai": {"base_url": upstream.url},
        "anthropic": {"base_url": upstream.origin, "protocol": "anthropic"},
    }
    shared = shared_config(folder, upstream, keyed=True)
    config = write_config(folder, upstream, upstreams=upstreams, **shared)
    gateway = Gateway(config, scorer)
    yield Host("gateway", gateway.origin, upstream, folder)
    gateway.close()
    upstream.close()


@pytest.fixture
def host(running):
    return running.reset()


class TestGateway(Contract):
    pass


class TestGatewayOnce(OnceContract):
    pass

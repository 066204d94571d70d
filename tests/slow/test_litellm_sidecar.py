import pytest

from support.clients import litellm_config, litellm_proxy
from support.contract import CHANGING_THE_MODEL, Contract, Host, OnceContract, shared_config
from support.gateway import Gateway, write_config
from support.upstream import Upstream

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def running(tmp_path_factory, scorer):
    folder, upstream = tmp_path_factory.mktemp("sidecar"), Upstream()
    shared = shared_config(folder, upstream, without=CHANGING_THE_MODEL)
    gateway = Gateway(write_config(folder, upstream, litellm={"keys": ["ours"]}, **shared), scorer)
    guardrail = {
        "guardrail": "generic_guardrail_api",
        "api_base": gateway.origin,
        "api_key": "ours",
        "streaming_end_of_stream_only": True,
        "streaming_buffer_until_moderated": True,
    }
    with litellm_proxy(litellm_config(folder, upstream, guardrail)) as origin:
        yield Host("sidecar", origin, upstream, folder)
    gateway.close()
    upstream.close()


@pytest.fixture
def host(running):
    return running.reset()


class TestSidecar(Contract):
    pass


class TestSidecarOnce(OnceContract):
    pass

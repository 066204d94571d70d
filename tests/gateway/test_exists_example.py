from pathlib import Path

import pytest
from aiohttp import web

from support.agents import acting, body_of, checking
from support.gateway import BLOCK

EXAMPLE = Path(__file__).parents[2] / "examples/plugins/exists.py"


async def registry(request):
    if request.path.endswith("flaky"):
        return web.Response(status=503)
    is_known = request.path in ("/doi/10.1000/real(2)", "/package/requests", "/package/numpy")
    return web.Response(status=200 if is_known else 404)


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("See the paper (doi:10.1000/real(2)).", 200),
        ("See https://doi.org/10.1000/invented.", 400),
        ("Run `pip install -U requests[socks] numpy==2.1 -r dev.txt` and try again.", 200),
        ("You can pip install requests and then import it.", 200),
        (("bash", {"command": "cd app && pip install requests requestz"}), 400),
        (("install_package", {"name": "requestz", "version": "1.0"}), 400),
        (("install_package", {"name": "numpy", "version": "1.0"}), 200),
        ("Run `pip install flaky`.", 400),
    ],
)
def test_it_asks_the_service_that_the_policy_names(start, upstream, new_upstream, answer, status):
    (service := new_upstream()).script(registry)
    urls = {f"{kind}_url": f"{service.origin}/{kind}/{{name}}" for kind in ("doi", "package")}
    gateway = start(checking("exists", BLOCK, **urls), plugins=[str(EXAMPLE)])
    upstream.script(acting([answer]))
    assert gateway.post(body_of("chat")).status_code == status and service.requests

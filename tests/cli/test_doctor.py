import json
from pathlib import Path

import pytest

from hallucibot_gateway.demo.processes import free_port
from support.gateway import ADMIN_KEY, UPSTREAM_KEY, write_config
from support.upstream import replying


def troubles(cli):
    done = cli("doctor", "--json")
    found = [each for each in map(json.loads, done.out.splitlines()) if each["state"] != "ok"]
    assert done.code == bool(found) and all(each["mend"] for each in found)
    assert UPSTREAM_KEY not in done.out and "db-password" not in done.out
    return {each["part"] for each in found}


def test_a_sound_setup_passes_and_nothing_is_made_or_generated(tmp_path, upstream, cli):
    write_config(tmp_path, upstream, admin_key=ADMIN_KEY)
    assert troubles(cli) == set()
    assert not Path("audit.db").exists()
    assert [seen.path for seen in upstream.requests] == ["/v1/models"]


@pytest.mark.parametrize(
    ("part", "settings"),
    [
        ("config", {"upstraems": {}}),
        ("model", {"scorer": {"bundle": "nowhere"}}),
        ("upstream main", {"upstreams": {"main": {"base_url": "http://CLOSED/v1"}}}),
        ("retriever r", {"retrievers": {"r": {"type": "http", "url": "http://CLOSED/"}}}),
        ("retriever r", {"retrievers": {"r": {"type": "local", "path": "nowhere"}}}),
        ("redis", {"limits": {"redis": "redis://:db-password@CLOSED/0"}}),
        ("store", {"audit": {"url": "postgresql://u:db-password@CLOSED/audit"}}),
        ("store", {"audit": {"url": "sqlite:///policy.yaml"}}),
        ("store", {"audit": {"url": "sqlite:///policy.yaml/audit.db"}}),
    ],
)
def test_each_broken_part_is_named_with_its_cure(tmp_path, upstream, cli, part, settings):
    settings = json.loads(json.dumps(settings).replace("CLOSED", f"127.0.0.1:{free_port()}"))
    write_config(tmp_path, upstream, admin_key=ADMIN_KEY, **settings)
    assert troubles(cli) == {part}


def test_a_refused_key_is_found(tmp_path, upstream, cli):
    upstream.script(replying({"error": UPSTREAM_KEY}, 401))
    write_config(tmp_path, upstream, admin_key=ADMIN_KEY)
    assert troubles(cli) == {"upstream main"}
    assert "api_key" in cli("doctor").out

import json
import threading
import time

import pytest

from hallucibot_guard.serving import reload
from support.gateway import (
    BLOCK,
    KEY,
    OTHER_KEY,
    RETRIEVE,
    RISKY,
    chat,
    eventually,
    when_risky,
    write_config,
)
from support.upstream import streaming


def test_a_changed_policy_and_changed_teams_apply(start, upstream, tmp_path):
    gateway = start()
    write_config(tmp_path, upstream, when_risky(BLOCK), teams={"b": {"keys": [OTHER_KEY]}})
    eventually(lambda: gateway.post(chat(RISKY), key=OTHER_KEY).status_code == 400)
    assert gateway.post(chat(), key=KEY).status_code == 401


@pytest.mark.parametrize("text", ["rules: [{name: x, action: blok}]", "", "extends: gone.yaml"])
def test_a_bad_policy_is_logged_and_the_last_good_one_stays(start, tmp_path, text):
    gateway = start(when_risky(BLOCK))
    (tmp_path / "policy.yaml").write_text(text)
    (line,) = eventually(lambda: gateway.lines("reload_refused"))
    assert "policy.yaml:1:" in line["error"]
    assert gateway.post(chat(RISKY)).status_code == 400
    (tmp_path / ("gone.yaml" if "gone" in text else "policy.yaml")).write_text("rules: []")
    eventually(lambda: gateway.post(chat(RISKY)).status_code == 200)


def test_a_reload_cannot_remove_all_keys(start, upstream, tmp_path):
    gateway = start()
    write_config(tmp_path, upstream, teams=None)
    eventually(lambda: gateway.lines("reload_refused"))
    assert gateway.post(chat(), key="anyone").status_code == 401


def test_a_configmaps_symlink_swap_is_picked_up(start, upstream, tmp_path):
    for name, policy in (("..v1", None), ("..v2", when_risky(BLOCK))):
        (tmp_path / name).mkdir()
        write_config(tmp_path / name, upstream, policy)
    (tmp_path / "..data").symlink_to("..v1")
    for name in ("hallucibot.yaml", "policy.yaml"):
        (tmp_path / name).symlink_to(f"..data/{name}")
    gateway = start(config=tmp_path / "hallucibot.yaml")
    assert gateway.post(chat(RISKY)).status_code == 200
    (tmp_path / "..next").symlink_to("..v2")
    (tmp_path / "..next").replace(tmp_path / "..data")
    eventually(lambda: gateway.post(chat(RISKY)).status_code == 400)


def test_a_request_in_flight_keeps_its_policy(start, upstream, tmp_path):
    gate = threading.Event()
    upstream.script(search=streaming(gate, b'{"passages": []}'))
    gateway = start(when_risky(RETRIEVE))
    with gateway.start_request(chat(RISKY)) as connection:
        eventually(lambda: upstream.seen["search"])
        changed = when_risky({**RETRIEVE, "otherwise": BLOCK})
        (tmp_path / "policy.yaml").write_text(json.dumps(changed))
        eventually(lambda: gateway.lines("reloaded"))
        gate.set()
        assert connection.recv(100).startswith(b"HTTP/1.1 200")
    assert gateway.post(chat(RISKY)).status_code == 400
    assert len({record["policy_hash"] for record in gateway.records()}) == 2


def test_a_mistyped_line_is_logged_without_its_secret(start, tmp_path):
    gateway = start()
    config = "upstreams:\n  main: {base_url: 'http://127.0.0.1:1', api_key:opensesame}"
    (tmp_path / "hallucibot.yaml").write_text(config)
    (line,) = eventually(lambda: gateway.lines("reload_refused"))
    assert "hallucibot.yaml:2: column 42" in line["error"] and "sesame" not in json.dumps(line)


@pytest.mark.parametrize(
    ("settings", "missing", "text"),
    [
        ({"retrievers": {"r": {"type": "local", "path": "new"}}}, "new/a.md", "Nine days."),
        ({"default_policy": "new/rules"}, "new/rules", "rules: []"),
    ],
)
def test_a_refused_version_applies_once_what_it_lacked_appears(
    start, upstream, tmp_path, monkeypatch, settings, missing, text
):
    monkeypatch.setattr(reload, "RETRY_SECONDS", 0)
    gateway = start()
    write_config(tmp_path, upstream, teams={"b": {"keys": [OTHER_KEY]}}, **settings)
    eventually(lambda: gateway.lines("reload_refused"))
    time.sleep(4 * reload.POLL_SECONDS)
    assert len(gateway.lines("reload_refused")) == 1
    (tmp_path / "new").mkdir()
    (tmp_path / missing).write_text(text)
    eventually(lambda: gateway.post(chat(), key=OTHER_KEY).status_code == 200)


def test_a_refused_edit_is_known_until_a_reload_succeeds(start):
    gateway = start()
    services, path = gateway.services, gateway.folder / "policy.yaml"
    good, version = path.read_text(), services.version
    path.write_text("rules: [{name: x, action: blokc}]")
    refused = eventually(lambda: services.refused_edit)
    assert "policy.yaml:1" in refused.error and refused.time > version.time
    assert refused.in_force.policies == {"a": gateway.record(gateway.post(chat()))["policy_hash"]}
    assert "hallucibot_config_refused 1" in gateway.metrics()
    path.write_text(good)
    eventually(lambda: "hallucibot_config_refused 0" in gateway.metrics())
    assert services.refused_edit is None

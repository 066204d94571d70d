from pathlib import Path

import pytest

from hallucibot_guard.config.keys import hashed
from support.gateway import chat, write_config


def test_init_writes_a_config_that_serves_with_its_new_key(cli, start, upstream, tmp_path):
    key = cli("init", "--upstream", upstream.url).out.strip()
    text = Path("hallucibot.yaml").read_text()
    assert key not in text and hashed(key) in text
    assert start(config=tmp_path / "hallucibot.yaml").post(chat(), key=key).status_code == 200
    assert cli("init").code == 2 and Path("hallucibot.yaml").read_text() == text


def test_keys_new_prints_a_key_and_its_hash(cli):
    _, key, _, digest = cli("keys", "new").out.split()
    assert digest == hashed(key) and key not in cli("keys", "new").out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--host", "0.0.0.0"], "anyone who can reach this address could spend this key"),
        (["--workers", "0"], "--workers"),
        (["--upstream", "localhost:8000"], "http:// or https://"),
        (["--config", "gone.yaml"], "gone.yaml: No such file"),
    ],
)
def test_serve_refuses_with_a_cause(cli, tmp_path, upstream, flags, message):
    write_config(tmp_path, upstream, teams=None)
    result = cli("serve", *flags)
    assert result.code == 2 and message in result.err


def test_serve_names_a_port_that_is_taken(cli, upstream):
    port = upstream.origin.rpartition(":")[2]
    assert (
        f"cannot listen on 127.0.0.1:{port}"
        in cli("serve", "--port", port, "--upstream", upstream.url).err
    )

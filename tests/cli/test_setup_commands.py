from pathlib import Path

import pytest

from hallucibot_gateway.cli.common import config_to_serve
from hallucibot_guard.config.keys import hashed
from hallucibot_guard.errors import InputError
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


@pytest.mark.parametrize("name", ["hallucibot.yml", "Hallucibot.yaml", "HALLUCIBOT.YML"])
def test_a_config_is_found_by_either_suffix_in_any_case(cli, tmp_path, upstream, name):
    write_config(tmp_path, upstream, teams=None).rename(name)
    assert f"{name}:" in cli("serve", "--host", "0.0.0.0").err
    assert f"{name} exists" in cli("init").err


def test_two_configs_or_a_dead_link_stop_the_start(cli):
    Path("hallucibot.yaml").symlink_to("gone.yaml")
    assert "hallucibot.yaml: No such file" in cli("serve").err
    Path("hallucibot.yml").touch()
    assert "both hallucibot.yaml and hallucibot.yml are here" in cli("serve").err


@pytest.mark.parametrize(
    "name",
    ["hallucibot.yaml.txt", ".hallucibot.yaml", "hallucibot.json", "config.yml", "hallucibot"],
)
@pytest.mark.parametrize("text", ["teams:\n  a: {keys: [k", '{"version": 1, "admin_key": "k"}'])
def test_a_config_with_keys_under_another_name_is_not_passed_over(name, text):
    Path("compose.yaml").write_text("services:\n  a: {keys: k}")
    assert config_to_serve(None, None) is None
    Path(name).write_text(text, "utf-16")
    with pytest.raises(InputError, match=f"^{name} sets keys"):
        config_to_serve(None, None)
    assert config_to_serve(Path(name), None) == Path(name)


def test_serve_never_starts_without_the_keys_of_a_config_beside_it(cli, tmp_path, upstream):
    path = write_config(tmp_path, upstream)
    path.rename("gateway.yaml")
    assert "gateway.yaml sets keys" in cli("serve").err

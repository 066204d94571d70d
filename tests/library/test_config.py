from pathlib import Path

import pytest

from hallucibot_guard import Guard
from hallucibot_guard.config.setup import load_setup
from hallucibot_guard.errors import ConfigError

UPSTREAM = "upstreams:\n  main: {base_url: 'http://127.0.0.1:1/v1', models: m}\n"
SECRET = "sk-very-secret"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("teems: {}", "c.yaml:3: teems: unknown key; did you mean 'teams'"),
        ("admin_key: ${NOT_SET_ANYWHERE}", "c.yaml:3: admin_key: .*NOT_SET_ANYWHERE is not set"),
        ("teams:\n  a: {keys: []}", "c.yaml:4: teams.a.keys: must not be empty"),
        ("teams:\n  a: {keys: ['']}", "c.yaml:4: .*a key must not be empty"),
        ("teams:\n  a: {keys: ['sha256:abc']}", "c.yaml:4: .*64 hex digits"),
        (f"teams:\n  a: {{keys: [[{SECRET}]]}}", "c.yaml:4: "),
        (f"teams:\n  a: {{keys: [{SECRET}", "c.yaml:4: not valid YAML"),
        (f"admin_key: {SECRET}\nadmin_key: {SECRET}", "c.yaml:4: admin_key: duplicate key"),
        (f"teams:\n  a: {{keys: {SECRET}}}\n  b: {{keys: {SECRET}}}", "c.yaml:5: .*the team 'a'"),
        ("teams:\n  a: {keys: k, upstreams: mian}", "c.yaml:4: .*did you mean 'main'"),
        ("teams:\n  a: {keys: k, policy: no.yaml}", "c.yaml:4: teams.a.policy: no.yaml: No such"),
        ("default_policy: rag-first", r"rag-first.yaml:\d+: .*no retriever named 'default'"),
        ("default_policy: p.yaml", "p.yaml:1: .*no upstream of the team 'default' serves 'big'"),
        ("retrievers:\n  r: {type: local, path: gone}", "c.yaml:4: .*gone is not a folder"),
        ("retrievers:\n  r: {type: http, uri: x}", "c.yaml:4: retrievers.r.uri: .*mean 'url'"),
        (
            f"retrievers:\n  r: {{type: http, url: 'http://u:{SECRET}@h'}}",
            "c.yaml:4: .*credentials",
        ),
        ("retrievers:\n  r: {path: x}", "c.yaml:4: retrievers.r: needs a 'type'"),
        ("audit: {url: audit.db}", "c.yaml:3: audit.url: expected a database URL"),
        ("scorer: {bundle: gone}", "c.yaml:3: scorer.bundle: not a model bundle"),
    ],
)
def test_a_bad_config_names_file_line_and_cause_and_no_key(text, expected):
    Path("p.yaml").write_text("rules: [{name: a, action: escalate, model: big}]")
    Path("c.yaml").write_text(UPSTREAM + text)
    with pytest.raises(ConfigError, match=expected) as raised:
        Guard.from_config("c.yaml")
    assert SECRET not in str(raised.value)


def test_paths_follow_the_file_and_keys_come_from_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("TEAM_KEY", f"{SECRET}: [x\n")
    (tmp_path / "etc").mkdir()
    path = tmp_path / "etc/c.yaml"
    team = "teams: {a: {keys: '${TEAM_KEY}', audit: {text: all}}}"
    path.write_text(f"{UPSTREAM}{team}\naudit: {{keep_days: 9}}")
    setup = load_setup(path)
    retention = setup.team_for(f"{SECRET}: [x").retention
    assert (retention.text, retention.keep_days) == ("all", 9)
    assert setup.config.audit.url == f"sqlite:///{tmp_path}/etc/audit.db"
    assert SECRET not in repr(setup)

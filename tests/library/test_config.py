import re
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


MISTYPED = [
    "  b: {base_url: 'http://h', api_key:@}",
    "  b: {base_url: 'http://h', api_key=@}",
    "  b: {base_url: 'http://h', api_key @}",
    "  b: {base_url: 'http://h', apikey:@}",
    "  b: {base_url: 'http://h', @}",
    "  b: {base_url: 'http://h', api_key:@ models: m}",
    "  b: {base_url: 'http://h', models: m api_key:@}",
    "  b: {base_url: 'http://h', protocol: azure api_key:@}",
    "  b:\n    base_url: http://h\n    protocol: azure\n      api_key @",
    "  b:\n    base_url: http://h\n    api_key:@",
    "  b:\n    api_key:@\n    base_url: http://h",
    "  b: {base_url: 'http://h', params: {aws_secret_access_key:@}}",
    "teams: {a: {keys: k, @}}",
    "teams: {a: {keys: k}, admin_key:@}",
    "teams: {a: {policy: strict keys:@}}",
    "teams: {a: {keys:[@]}}",
    "admin_key: *@",
    "admin_key: !@ x",
    "admin_key: !@!x y",
    "admin_key: !!int @",
    "admin_key: &a @\nteams: {a: {keys: &a @}}",
    "admin_key:@: x",
    "audit: {url:postgresql://u:@@h/db}",
    "retrievers: {r: {type: http, url: 'http://h', headers: {authorization:Bearer @}}}",
    "retrievers: {r: {type: pgvector url:postgresql://u:@@h/db}}",
]
MISPLACED = [
    "teams: {@: support}",
    "teams: {@: {keys: k}, @: {keys: j}}",
    "teams: {a: {keys: k, policy: @}}",
    "teams: {a: {keys: k, upstreams: @}}",
    "  b: {base_url: 'http://h', protocol: @}",
    "  b: {base_url: 'http://h', protocol: '${A_KEY}'}",
    "retrievers: {r: {type: local, path: @}}",
]
KEYS = ["sk-proj-Tq7-xW", "9f86d081884c7d659a2feaa0c55ad015", "hb-Qm_x-Zr"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "secret"),
    [(text, "opensesame") for text in MISTYPED] + [(t, key) for t in MISPLACED for key in KEYS],
)
def test_no_slip_puts_a_secret_into_the_message(text, secret, monkeypatch):
    monkeypatch.setenv("A_KEY", secret)
    Path("c.yaml").write_text(UPSTREAM + re.sub("@(?!h)", secret, text))
    with pytest.raises(ConfigError, match=r"^c.yaml:\d: ") as raised:
        load = load_setup if "path:" not in text else Guard.from_config
        load(Path("c.yaml"))
    assert secret[-6:] not in str(raised.value) and secret[:8] not in str(raised.value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("limits: {max_body_mb:8}", "c.yaml:3: column 10 has no 'name: value'; put a space"),
        ("default_policy: observe\n  admin_key:k", "c.yaml:3: 'admin_key' is inside a name or"),
        ("teams:\n#  a: {keys: k}\n", "c.yaml:3: teams: has no value"),
        ("admin_key:  # to do\r\n", "c.yaml:3: admin_key: has no value"),
        ("teams: {a: {keys: k, upstreams: claude-3-5-sonnet-20241022}}", "'claude-3-5-sonnet-2"),
        ("teams: {a: [}", "expected the node content, but found '}'"),
    ],
)
def test_a_slip_is_named_and_never_leaves_the_gateway_without_its_keys(text, expected):
    Path("c.yaml").write_text(UPSTREAM + text)
    with pytest.raises(ConfigError, match=re.escape(expected)):
        load_setup(Path("c.yaml"))


def test_empty_values_and_keys_in_a_query_are_no_slips():
    search = "{type: http, url: 'http://h/?api_key=1', request: {q: 'url:{query}', a: '', b: }}"
    rest = "limits: {redis: 'redis://h'}\nscorer:\n  bundle:"
    Path("c.yaml").write_text(f"{UPSTREAM}retrievers:\n  r: {search}\n{rest}")
    request = load_setup(Path("c.yaml")).config.retrievers["r"].request
    assert request == {"q": "url:{query}", "a": "", "b": None}

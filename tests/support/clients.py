"""LiteLLM's proxy and other real clients, from their own environment."""

import json
import os
import secrets
import subprocess
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import httpx

from hallucibot_gateway.demo.processes import free_port
from support.gateway import eventually

ROOT = Path(__file__).parents[2]
CLIENTS = ROOT / ".venv-clients"
LITELLMS = {"oldest": CLIENTS, "newest": ROOT / ".venv-litellm"}
MASTER_KEY = f"sk-{secrets.token_hex(32)}"
AUTH = """
from litellm.proxy._types import UserAPIKeyAuth

async def by_key(request, api_key):
    team, _, model = api_key.removeprefix("Bearer ").removeprefix("sk-").partition("+")
    team, _, alias = team.partition("~")
    return UserAPIKeyAuth(
        api_key=api_key,
        team_id=team,
        team_alias=alias or None,
        models=[model] if model else [],
        key_alias=f"{team}-key",
        user_id=f"{team}-owner",
        metadata={"disable_global_guardrails": alias == "exempt", "tags": [f"of-{alias}"]},
    )
"""


@cache
def programs():
    subprocess.run([ROOT / "scripts/install-clients"], check=True)
    return CLIENTS / "bin"


@contextmanager
def started(command, port, path, folder, **environment):
    origin, log = f"http://127.0.0.1:{port}", folder / f"{port}.log"
    environment = os.environ | {"LITELLM_LOCAL_MODEL_COST_MAP": "True"} | environment

    def is_up():
        assert process.poll() is None, log.read_text()[-3000:]
        try:
            return httpx.get(origin + path).is_success
        except httpx.TransportError:
            return False

    with log.open("w") as out:
        process = subprocess.Popen(command, stdout=out, stderr=out, env=environment, cwd=folder)
        try:
            eventually(is_up, 120)
            yield origin
        finally:
            process.terminate()
            process.wait()


def litellm_proxy(config, version="oldest", *arguments, **environment):
    programs()
    port, program = free_port(), LITELLMS[version] / "bin/litellm"
    command = [program, "--config", config, "--host", "127.0.0.1", "--port", str(port)]
    command += arguments
    environment["LITELLM_MASTER_KEY"] = MASTER_KEY
    return started(command, port, "/health/liveliness", config.parent, **environment)


def litellm_config(folder, upstream, guardrail, before=(), after=(), general=(), **more):
    """A key is `sk-TEAM`, `sk-TEAM~ALIAS`, or `sk-TEAM+MODEL` for one that may use only that model.
    `before` and `after` are other guardrails."""
    providers = {"openai": upstream.url, "anthropic": upstream.origin}
    models = [
        {
            "model_name": name if provider == "openai" else f"claude-{name}",
            "litellm_params": {
                **{"model": f"{provider}/{name}", "api_base": base, "api_key": "upstream-key"},
                **{"input_cost_per_token": 0.01, "output_cost_per_token": 0.01},
            },
            "model_info": {"supports_native_streaming": True},
        }
        for provider, base in providers.items()
        for name in ("m", "strong")
    ]
    other_account = models[0]["litellm_params"] | {"api_key": "another-key"}
    models.append({"model_name": "elsewhere", "litellm_params": other_account})
    own = {"mode": ["pre_call", "post_call"], **guardrail}
    config = {
        "model_list": models,
        "guardrails": [*before, {"guardrail_name": "hallucibot", "litellm_params": own}, *after],
        "general_settings": {"custom_auth": "auth.by_key", **dict(general)},
        "router_settings": {"num_retries": 0, "disable_cooldowns": True},
        **more,
    }
    (folder / "auth.py").write_text(AUTH)
    (folder / "litellm.yaml").write_text(json.dumps(config))
    return folder / "litellm.yaml"

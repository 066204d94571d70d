"""The guardrail's entry in LiteLLM's config."""

from pathlib import Path
from typing import Any

from litellm.proxy import proxy_server
from litellm.proxy._types import ProxyException

from hallucibot_guard.config.setup import load_setup, resolve
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.context.features import Action, Reaction
from hallucibot_guard.errors import InputError
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.registry import Registry
from hallucibot_guard.serving.reload import ConfigWatch
from hallucibot_guard.tools.schema import nearest
from hallucibot_guard.tools.yamlfile import YamlFile, YamlReader

OPTIONS = ("hallucibot_config", "hallucibot_policy")
_UNGUARDED = ("text_completion", "generate_content", "realtime", "responses_websocket")


class PluginWatch(ConfigWatch):
    def __init__(self, path: Path, policy: str | None) -> None:
        super().__init__(path)
        self._policy = policy

    def load(self) -> Setup:
        self._reader = YamlReader()
        if self._policy is None:
            return load_setup(self._path, self._reader, hosted=True)
        file = YamlFile(self._path, "", {"default_policy": self._policy}, {(): 1})
        return resolve(file, self._reader, Registry(), hosted=True)


def config_watch(options: dict[str, Any]) -> PluginWatch:
    """Takes our options out of LiteLLM's. Paths are relative to LiteLLM's config."""
    config, policy = (options.pop(name, None) for name in OPTIONS)
    for name in options:
        if name.startswith("hallucibot"):
            raise InputError(f"hallucibot: unknown option '{name}'; {nearest(name, OPTIONS)}")
    if config and policy:
        raise InputError("hallucibot: give hallucibot_config or hallucibot_policy, not both")
    hooks = str(options.get("event_hook"))
    if "pre_call" not in hooks or "post_call" not in hooks:
        raise InputError("hallucibot: set 'mode: [pre_call, post_call]'; it needs both hooks")
    theirs = Path(getattr(proxy_server, "user_config_file_path", None) or "config.yaml")
    if config:
        return PluginWatch(theirs.parent / Path(config).expanduser(), None)
    return PluginWatch(theirs, str(policy or "observe"))


def refuse_unguarded(call_type: str, policy: Policy) -> None:
    """LiteLLM's other ways to generate text would get round a policy that acts."""
    acting = (each for _, _, each in policy.features() if isinstance(each, Action | Reaction))
    acts = any(each.name != "pass" for each in acting)
    if acts and policy.settings.mode == "enforce" and any(n in call_type for n in _UNGUARDED):
        message = (
            "This route would bypass the hallucination guard. "
            "Use /v1/chat/completions, /v1/responses or /v1/messages."
        )
        raise ProxyException(message, "invalid_request_error", None, 400)

"""The guardrail's entry in LiteLLM's config."""

from pathlib import Path
from typing import Any

from litellm import verbose_logger
from litellm.proxy import proxy_server

from hallucibot_guard.config.setup import load_setup, resolve
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.errors import InputError
from hallucibot_guard.litellm.routes import Unguarded
from hallucibot_guard.policy.registry import Registry
from hallucibot_guard.serving.reload import ConfigWatch
from hallucibot_guard.tools.schema import nearest
from hallucibot_guard.tools.yamlfile import YamlFile, YamlReader

OPTIONS = ("hallucibot_config", "hallucibot_policy", "hallucibot_unguarded_routes")
# With either, LiteLLM would drop what our hooks return.
_DISABLING = ("run_in_parallel", "scan_raw_request")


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


def read_options(options: dict[str, Any]) -> tuple[PluginWatch, Unguarded]:
    """Takes ours out of LiteLLM's. Paths are relative to LiteLLM's config."""
    config, policy, routes = (options.pop(name, None) for name in OPTIONS)
    for name, value in options.items():
        if name.startswith("hallucibot"):
            raise InputError(f"hallucibot: unknown option '{name}'; {nearest(name, OPTIONS)}")
        if name in _DISABLING and value:
            raise InputError(f"hallucibot: remove '{name}'; with it, no answer could be changed")
    if config and policy:
        raise InputError("hallucibot: give hallucibot_config or hallucibot_policy, not both")
    hooks = str(options.get("event_hook"))
    if "pre_call" not in hooks or "post_call" not in hooks:
        raise InputError("hallucibot: set 'mode: [pre_call, post_call]'; it needs both hooks")
    globs = routes if isinstance(routes, list) else [routes] if routes else []
    if not all(isinstance(glob, str) and glob.startswith(("/", "*")) for glob in globs):
        raise InputError("hallucibot: hallucibot_unguarded_routes takes paths, such as /crm/*")
    options["default_on"] = options.get("default_on") or not _is_turned_off(options)

    theirs = Path(getattr(proxy_server, "user_config_file_path", None) or "config.yaml")
    path = theirs.parent / Path(str(config)).expanduser() if config else theirs
    return PluginWatch(path, None if config else str(policy or "observe")), Unguarded(tuple(globs))


def _is_turned_off(options: dict[str, Any]) -> bool:
    """LiteLLM hands us False for a `default_on` that was left out, so we read its config."""
    for entry in proxy_server.proxy_config.get_config_state().get("guardrails") or ():
        is_ours = entry.get("guardrail_name") == options.get("guardrail_name")
        if is_ours and entry["litellm_params"].get("default_on") not in (None, ""):
            verbose_logger.warning(
                "hallucibot: default_on is false, so a request is not guarded unless it, "
                "its key, its team or its model names this guardrail"
            )
            return True
    return False

"""The config as a gateway needs it, at start and at each change."""

from pathlib import Path

from hallucibot_guard.config.teams import Setup
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.serving.flow import Host
from hallucibot_guard.serving.reload import ConfigWatch
from hallucibot_guard.signals.key import KeyTagged

SIDECAR = Host("LiteLLM's sidecar", ("change the model", "ask again", "speak"), hands_over=True)


class Reloader(ConfigWatch):
    def __init__(self, path: Path, *, may_hold_keys_openly: bool) -> None:
        super().__init__(path)
        self._may_hold_keys_openly = may_hold_keys_openly

    def load(self) -> Setup:
        setup = super().load()
        if not setup.config.upstreams and setup.config.litellm is None:
            cause = "is required; to serve only LiteLLM's guardrail route, add 'litellm: {}'"
            raise setup.file.error(("upstreams",), cause)
        if setup.is_open and not self._may_hold_keys_openly:
            _refuse_open_keys(setup)
        return setup

    def check_change(self, old: Setup, new: Setup) -> None:
        require_workable(new)
        if not old.is_open:
            self.require_teams(new)

    def require_teams(self, setup: Setup) -> None:
        if setup.is_open:
            cause = "with no teams, anyone may call the gateway; restart it if you mean that"
            raise setup.file.error(("teams",), cause)


def _refuse_open_keys(setup: Setup) -> None:
    for name, upstream in setup.config.upstreams.items():
        # LiteLLM's SDK also finds keys in the environment.
        if upstream.api_key or upstream.protocol == "litellm":
            cause = (
                "with no teams, anyone who can reach this address could spend this key. "
                "Add a team, listen on 127.0.0.1, or pass --allow-unauthenticated"
            )
            raise setup.file.error(("upstreams", name, "api_key"), cause)


def require_workable(setup: Setup) -> None:
    """Of a config that names the sidecar's keys: the policies that no other host serves."""
    if setup.config.litellm and setup.config.litellm.keys:
        for team in setup.every_team:
            if not (setup.config.upstreams and (team.digests or setup.is_open)):
                for policy in team.binding:
                    SIDECAR.require(policy)
                    if not team.digests:
                        _refuse_tags(policy)


def _refuse_tags(policy: Policy) -> None:
    """Such a rule would never match, in silence."""
    for file, location, feature in policy.features() if policy.settings.mode != "off" else ():
        if isinstance(feature, KeyTagged):
            raise file.error(location, "LiteLLM tells its sidecar no tags; go by `key`, its alias")

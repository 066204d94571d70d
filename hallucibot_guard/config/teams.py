"""Teams with their upstreams and policies, and which of them a request belongs to."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from hallucibot_guard.audit.entry import Retention
from hallucibot_guard.config import keys
from hallucibot_guard.config.schema import Config, TeamSettings, UpstreamSettings
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.policy.registry import Registry
from hallucibot_guard.risk.calibration import Fit
from hallucibot_guard.risk.scoring import Scoring, ScoringPool
from hallucibot_guard.tools.patterns import matches_any
from hallucibot_guard.tools.yamlfile import YamlFile

OPEN_TEAM = "default"


@dataclass(frozen=True, slots=True)
class Upstream:
    name: str
    settings: UpstreamSettings


@dataclass(frozen=True, slots=True)
class Team:
    name: str
    settings: TeamSettings
    policy: Policy
    upstreams: tuple[Upstream, ...]
    retention: Retention
    digests: tuple[bytes, ...] = field(repr=False)
    aliases: Mapping[str, str] = field(default_factory=dict)
    """For the models that LiteLLM serves."""
    fits: tuple[Fit, ...] = ()

    def on(self, path: str) -> "Team":
        """With the upstreams that speak the route ahead of the others."""
        if len(self.upstreams) == 1 or all(each.settings.speaks(path) for each in self.upstreams):
            return self
        ordered = sorted(self.upstreams, key=lambda upstream: not upstream.settings.speaks(path))
        return replace(self, upstreams=tuple(ordered))

    def upstream_for(self, model: str) -> Upstream | None:
        for upstream in self.upstreams:
            if matches_any(model, upstream.settings.models):
                return upstream
        return None

    def scoring(self, pool: ScoringPool, model: str) -> Scoring:
        return Scoring(pool, model, self.scored_as, self.fits)

    def scored_as(self, model: str) -> tuple[bool, str]:
        """Whether its upstream brings its own documents, and the name to score the model under."""
        alias = self.aliases.get(model, model)
        if upstream := self.upstream_for(model):
            return upstream.settings.grounded, upstream.settings.aliases.get(model, alias)
        return False, alias


@dataclass(frozen=True, slots=True)
class Setup:
    config: Config
    teams: Mapping[str, Team]
    """With no teams in the config, there is one, `default`, which needs no key."""
    file: YamlFile
    secrets: tuple[str, ...] = field(repr=False)
    registry: Registry = field(repr=False)
    guest: Team | None = None
    """For LiteLLM's teams that the config does not name."""
    fits: tuple[Fit, ...] = ()

    def team_named(self, name: str) -> Team:
        """Any team that a record can name, though the config may not."""
        if name in self.teams:
            return self.teams[name]
        guest = self.guest or next(iter(self.teams.values()))
        return replace(guest, name=name, fits=tuple(fit for fit in self.fits if fit.team == name))

    @property
    def every_team(self) -> list[Team]:
        return [*self.teams.values(), *([self.guest] if self.guest else [])]

    def litellm_team(self, team_id: str | None, alias: str | None) -> Team:
        """The id wins, since a team's own admins can change its alias."""
        for name in filter(None, (team_id, alias)):
            for team in self.teams.values():
                if name in (team.settings.litellm_teams or (team.name,)):
                    return team
        name = alias or team_id or OPEN_TEAM
        # Under another team's name, its records would be open to that team's readers.
        is_taken = name in self.config.teams and name != OPEN_TEAM
        return self.team_named(f"litellm:{name}" if is_taken else name[:200])

    @property
    def is_open(self) -> bool:
        return not self.config.teams

    def team_for(self, key: str) -> Team | None:
        if self.is_open:
            return self.teams[OPEN_TEAM]
        presented = keys.digest(key)
        found = [team for team in self.teams.values() if keys.is_among(presented, team.digests)]
        return found[0] if found else None

    def is_shared(self, upstream: Upstream) -> bool:
        """Whether several teams reach one account, even under different upstream names."""
        account = (upstream.settings.base_url, upstream.settings.api_key)
        users = (
            any((u.settings.base_url, u.settings.api_key) == account for u in team.upstreams)
            for team in self.teams.values()
        )
        return len(self.teams) > 1 and sum(users) > 1

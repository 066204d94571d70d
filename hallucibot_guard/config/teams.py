"""Teams with their upstreams and policies, and which of them a request belongs to."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from hallucibot_guard.audit.entry import Retention
from hallucibot_guard.config import keys
from hallucibot_guard.config.schema import Config, TeamKey, TeamSettings, UpstreamSettings
from hallucibot_guard.errors import RequestError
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

    @property
    def account(self) -> object:
        return self.settings.base_url, self.settings.api_key


@dataclass(frozen=True)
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
    baseline: Policy | None = None
    candidate: Policy | None = None

    @property
    def binding(self) -> list[Policy]:
        """Its own policy, and the baseline."""
        return [self.policy, self.baseline] if self.baseline else [self.policy]

    @property
    def deciding(self) -> list[Policy]:
        """Its own policy in any mode, and the baseline if that is enforced."""
        return [self.policy, *(p for p in self.binding[1:] if p.settings.mode == "enforce")]

    @property
    def policies(self) -> list[Policy]:
        return [*self.binding, self.candidate] if self.candidate else self.binding

    @cached_property
    def models(self) -> frozenset[str]:
        """Those that a policy in force can put in the place of a request's own."""
        in_force = (each for each in self.binding if each.settings.mode == "enforce")
        return frozenset[str]().union(*(policy.models for policy in in_force))

    @cached_property
    def shadow_sample(self) -> float:
        """The share of its requests for which shadow mode looks things up and checks answers."""
        settings = (policy.settings for policy in self.binding)
        return max((each.shadow_sample for each in settings if each.mode == "shadow"), default=0)

    @cached_property
    def is_enforced(self) -> bool:
        return any(policy.settings.mode == "enforce" for policy in self.binding)

    def key_given(self, key: str) -> TeamKey | None:
        """What the config says of one of its keys."""
        return self._keys.get(keys.digest(key))

    @cached_property
    def _keys(self) -> dict[bytes, TeamKey]:
        return dict(zip(self.digests, self.settings.keys, strict=True))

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


@dataclass(frozen=True)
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
        """A team's own admins can change its alias, so one counts only as `alias:NAME`.

        Raises RequestError for an alias that reads as one of our ids. It may be a config that
        means the alias, whose team must not fall to the default policy in silence.
        """
        named = [*filter(None, (team_id, alias and f"alias:{alias}"))]
        if not named:
            return self.team_named(OPEN_TEAM)
        if team := next(filter(None, map(self._listing, named)), None):
            return team
        if alias and self.config.teams and self._listing(alias):
            message = (
                f"The guard's config names '{alias}', which is the alias of this LiteLLM team and "
                f"not its id. The operator can list its id, or 'alias:{alias}', in litellm_teams."
            )
            raise RequestError(403, "team_ambiguous", message)
        # Under another team's name, its records would be open to that team's readers.
        name = named[0][:200]
        return self.team_named(f"litellm:{name}" if name in self.teams else name)

    def _listing(self, name: str) -> Team | None:
        teams = self.teams.values()
        return next((t for t in teams if name in (t.settings.litellm_teams or (t.name,))), None)

    @property
    def is_open(self) -> bool:
        return not self.config.teams

    def team_for(self, key: str) -> Team | None:
        """The time of a lookup could tell of a key's digest, but nothing of the key."""
        return self.teams[OPEN_TEAM] if self.is_open else self._by_digest.get(keys.digest(key))

    def is_shared(self, upstream: Upstream) -> bool:
        """Whether several teams reach one account, even under different upstream names."""
        return len(self.teams) > 1 and self._users[upstream.account] > 1

    @cached_property
    def _by_digest(self) -> dict[bytes, Team]:
        return {each: team for team in reversed([*self.teams.values()]) for each in team.digests}

    @cached_property
    def _users(self) -> Counter[object]:
        reached = ({each.account for each in team.upstreams} for team in self.teams.values())
        return Counter(account for accounts in reached for account in accounts)

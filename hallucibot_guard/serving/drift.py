"""Whether live scores still look like those that a calibration was fitted on."""

from dataclasses import dataclass
from itertools import islice

from hallucibot_guard.audit.store import AuditStore, Filter
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.risk.calibration import exact_name

WINDOW, LEAST, LIMIT = 1000, 200, 0.25


@dataclass(frozen=True, slots=True)
class Drift:
    team: str
    model: str
    index: float
    scores: int

    @property
    def warning(self) -> str | None:
        if self.index < LIMIT:
            return None
        return (
            f"The last {self.scores} scores of '{self.team}' on '{self.model}' have drifted from "
            f"those at calibration (index {self.index:.2f}, limit {LIMIT}). "
            "Gather new labels, and run: hallucibot calibrate --from-audit"
        )


def drifts(store: AuditStore, setup: Setup) -> list[Drift]:
    found = []
    for fit in setup.fits:
        if fit.traffic is None:
            continue
        team = setup.team_named(fit.team)
        recent = store.search(Filter(fit.team, since=fit.time), newest_first=True)
        scores = (
            entry["raw_outputs"]["risk"]
            for entry in islice(recent, 2 * WINDOW)
            if entry["risk"] is not None
            and entry["bundle_id"] == fit.bundle_id
            and exact_name(team.scored_as(entry["model"] or "")[1]) == fit.model
        )
        if len(values := list(islice(scores, WINDOW))) >= LEAST:
            found.append(
                Drift(fit.team, fit.model, round(fit.traffic.distance(values), 4), len(values))
            )
    return found

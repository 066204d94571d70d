"""Whether policies need the grounding model, and loading it when they do."""

from collections.abc import Iterable

from hallucibot_guard.checks.nli import CheckerModel, OnnxChecker
from hallucibot_guard.cuda.choice import CPU, Device
from hallucibot_guard.errors import HallucibotError
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.schema import Location
from hallucibot_guard.yamlfile import YamlFile


def first_grounding(policies: Iterable[Policy]) -> tuple[YamlFile, Location] | None:
    checks = (
        found for policy in policies if policy.settings.mode != "off" for found in policy.checks()
    )
    return next(((file, at) for file, at, check in checks if check.by == "grounding"), None)


def checker_for(
    policies: Iterable[Policy], settings: CheckerModel, device: Device = CPU
) -> OnnxChecker | None:
    """An error points at the check that needs it."""
    if not (place := first_grounding(policies)):
        return None
    try:
        return OnnxChecker(settings, device)
    except HallucibotError as error:
        raise place[0].error(place[1], str(error)) from None


def must_be_fetched(policies: Iterable[Policy], settings: CheckerModel) -> bool:
    """Raises when the extra that fetching needs is missing."""
    if not (place := first_grounding(policies)):
        return False
    try:
        return not settings.is_prepared()
    except HallucibotError as error:
        raise place[0].error(place[1], str(error)) from None

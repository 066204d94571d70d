"""The parts on this machine: the config, the model, the device and the checker."""

from collections.abc import Iterator
from dataclasses import replace

from hallucibot_gateway.console.access import has_keys
from hallucibot_gateway.doctor.finding import Finding
from hallucibot_guard.checks.loading import checker_for
from hallucibot_guard.config.setup import Setup
from hallucibot_guard.cuda.choice import INSTALL, runtimes
from hallucibot_guard.errors import BundleError, DeviceError, HallucibotError
from hallucibot_guard.policy.scores import check_scores
from hallucibot_guard.risk.bundle import load_bundle
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.tracing import Tracing


def examine(setup: Setup) -> Iterator[Finding]:
    if not has_keys(setup.config):
        detail = "with no admin_key, /metrics is open and the console is only on loopback"
        yield Finding("warn", "config", detail, "Set admin_key: hallucibot keys new")
    try:
        Tracing(setup.config.tracing.endpoint).close()
    except HallucibotError as error:
        yield Finding("FAIL", "tracing", str(error), "Install it, or remove tracing.endpoint.")
    yield from _model(setup)
    try:
        policies, settings = (team.policy for team in setup.every_team), setup.config.checker
        if checker := checker_for(policies, settings, setup.config.scorer.wanted_device):
            yield Finding("ok", "checker", f"{settings.model} runs on {checker.placement.where}")
    except HallucibotError as error:
        mend = "Install the verify extra, and run: hallucibot models fetch"
        yield Finding("FAIL", "checker", str(error), mend)


def _model(setup: Setup) -> Iterator[Finding]:
    try:
        bundle = load_bundle(setup.config.scorer.bundle)
    except BundleError as error:
        mend = "Point scorer.bundle at a whole bundle, or remove it to use the one in the package."
        yield Finding("FAIL", "model", str(error), mend)
        return
    yield Finding("ok", "model", f"bundle {bundle.id} is whole")
    if len(runtimes()) > 1:
        detail = "onnxruntime and onnxruntime-gpu are both installed, and overwrite each other"
        yield Finding("FAIL", "device", detail, INSTALL)
    try:
        scorer = OnnxScorer(bundle, setup.config.scorer.wanted_device)
    except DeviceError as error:
        mend = "See that nvidia-smi lists a GPU. Or set scorer.device to auto or cpu."
        yield Finding("FAIL", "device", str(error), mend)
        return
    if cause := scorer.placement.passed_over:
        yield Finding("warn", "device", f"there is a GPU, but it goes unused: {cause}", INSTALL)
    else:
        yield Finding("ok", "device", f"scores on {scorer.placement.where}")
    for team in setup.every_team:
        try:
            check_scores(team.policy, scorer, team.scored_as)
        except HallucibotError as error:
            yield Finding("FAIL", "model", str(error), "Change that rule, or the bundle.")
    stale = Finding("warn", "model", "", "Run: hallucibot calibrate --from-audit")
    for fit in setup.fits:
        if fit.bundle_id != bundle.id:
            yield replace(stale, detail=f"the calibration of '{fit.team}' is for another bundle")

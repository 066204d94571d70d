"""The parts on this machine: the config, the model, the device and the checker."""

from collections.abc import Iterator
from dataclasses import replace

from hallucibot_gateway.console.access import has_keys
from hallucibot_gateway.doctor import Diagnosis
from hallucibot_guard.config.teams import Setup
from hallucibot_guard.errors import BundleError, DeviceError, HallucibotError
from hallucibot_guard.guard import checker_for
from hallucibot_guard.inference.device import INSTALL, runtimes
from hallucibot_guard.risk.bundle import load_bundle
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_guard.tools.tracing import Tracing


def examine(setup: Setup) -> Iterator[Diagnosis]:
    if not has_keys(setup.config):
        detail = "with no admin_key, /metrics is open and the console is only on loopback"
        yield Diagnosis("warn", "config", detail, "Set admin_key: hallucibot keys new")
    try:
        Tracing(setup.config.tracing.endpoint).close()
    except HallucibotError as error:
        yield Diagnosis("FAIL", "tracing", str(error), "Install it, or remove tracing.endpoint.")
    yield from _model(setup)
    try:
        if checker := checker_for(setup):
            settings = setup.config.checker
            yield Diagnosis("ok", "checker", f"{settings.model} runs on {checker.placement.where}")
    except HallucibotError as error:
        mend = "Install the verify extra, and run: hallucibot models fetch"
        yield Diagnosis("FAIL", "checker", str(error), mend)


def _model(setup: Setup) -> Iterator[Diagnosis]:
    try:
        bundle = load_bundle(setup.config.scorer.bundle)
    except BundleError as error:
        mend = "Point scorer.bundle at a whole bundle, or remove it to use the one in the package."
        yield Diagnosis("FAIL", "model", str(error), mend)
        return
    yield Diagnosis("ok", "model", f"bundle {bundle.id} is whole")
    if len(runtimes()) > 1:
        detail = "onnxruntime and onnxruntime-gpu are both installed, and overwrite each other"
        yield Diagnosis("FAIL", "device", detail, INSTALL)
    try:
        scorer = OnnxScorer(bundle, setup.config.scorer.wanted_device)
    except DeviceError as error:
        mend = "See that nvidia-smi lists a GPU. Or set scorer.device to auto or cpu."
        yield Diagnosis("FAIL", "device", str(error), mend)
        return
    if cause := scorer.placement.passed_over:
        yield Diagnosis("warn", "device", f"there is a GPU, but it goes unused: {cause}", INSTALL)
    else:
        yield Diagnosis("ok", "device", f"scores on {scorer.placement.where}")
    for team in setup.every_team:
        try:
            team.policy.load_features(scorer, team.scored_as)
        except HallucibotError as error:
            yield Diagnosis("FAIL", "model", str(error), "Change that rule, or the bundle.")
    stale = Diagnosis("warn", "model", "", "Run: hallucibot calibrate --from-audit")
    for fit in setup.fits:
        if fit.bundle_id != bundle.id:
            yield replace(stale, detail=f"the calibration of '{fit.team}' is for another bundle")

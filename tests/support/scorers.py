"""Scorers that misbehave, for tests of `on_error`."""

import threading

from hallucibot_guard.risk.scorer import Prediction


class Broken:
    bundle_id = calibration_id = "test"

    def predict(self, question, model):
        raise RuntimeError(f"cannot score {question.text}")


class Stuck:
    bundle_id = calibration_id = "test"

    def __init__(self):
        self.entered, self.release = threading.Event(), threading.Event()

    def predict(self, question, model):
        self.entered.set()
        self.release.wait(5)
        return Prediction(0.1, 1.0, True)

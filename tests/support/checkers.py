"""A stand-in for the NLI model, for tests of what follows a verdict."""

import re
import threading

from hallucibot_guard.context.checker import CheckerManifest
from hallucibot_guard.inference.claim_model import Judgement


class Literal:
    """Doubts a claim with a word that its evidence lacks."""

    manifest = CheckerManifest(base="test")

    def __init__(self):
        self.seen = []
        self.gate = threading.Event()
        self.gate.set()

    def judge(self, pairs):
        return [Judgement(self.against(pair.premise, pair.claim)) for pair in pairs]

    def against(self, evidence, claim):
        self.seen.append((evidence, claim))
        self.gate.wait(5)
        words = set(re.findall(r"\w+", claim.lower()))
        return -6.0 if words <= set(re.findall(r"\w+", evidence.lower())) else 6.0


class Crashing(Literal):
    def against(self, evidence, claim):
        raise RuntimeError(f"cannot check {claim}")

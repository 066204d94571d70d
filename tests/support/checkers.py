"""A stand-in for the NLI model, for tests of what follows a verdict."""

import re
import threading

from hallucibot_guard.context.checker import CheckerManifest, Labels


class Literal:
    """Doubts a claim with a word that its evidence lacks."""

    manifest = CheckerManifest(base="test", labels=Labels(supported=0, against=()))

    def __init__(self):
        self.seen = []
        self.gate = threading.Event()
        self.gate.set()

    def against(self, evidence, claim):
        self.seen.append((evidence, claim))
        self.gate.wait(5)
        words = set(re.findall(r"\w+", claim.lower()))
        return -6.0 if words <= set(re.findall(r"\w+", evidence.lower())) else 6.0


class Crashing(Literal):
    def against(self, evidence, claim):
        raise RuntimeError(f"cannot check {claim}")

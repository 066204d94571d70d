"""What `when` can name. A new one is a class in a file of its own, and a line here."""

from hallucibot_guard.signals.disagreement import Disagreement
from hallucibot_guard.signals.key import KeyNamed, KeyTagged
from hallucibot_guard.signals.model import ModelAsked
from hallucibot_guard.signals.model_gain import ModelGain
from hallucibot_guard.signals.needs_recent import NeedsRecent
from hallucibot_guard.signals.question_matches import QuestionMatches
from hallucibot_guard.signals.retrieval import Retrieval
from hallucibot_guard.signals.risk import Risk
from hallucibot_guard.signals.scenario import InScenario
from hallucibot_guard.signals.skipped import Skipped
from hallucibot_guard.signals.subject import Subject

SIGNALS = (
    Skipped,
    Risk,
    Disagreement,
    ModelGain,
    Retrieval,
    Subject,
    NeedsRecent,
    InScenario,
    ModelAsked,
    KeyNamed,
    KeyTagged,
    QuestionMatches,
)

"""The small model of which sentences assert something.

No dataset labels that, but chat answers imply it. A sentence that holds a fault, or that restates
its source, is a claim. A faithful one that takes nothing from its source needed no source.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from hallucibot_guard.checks.assertion import features
from hallucibot_guard.checks.claims import claims_of
from hallucibot_guard.checks.values import values_of
from hallucibot_guard.retrieval.ranker import term_weights, terms_of
from hallucibot_guard.wire.sources import as_prose
from hallucibot_training.checker.lessons import SMALL_TALK
from hallucibot_training.checker.rows import Labelled

ABROAD = Path(__file__).with_name("small_talk_abroad.txt").read_text("utf-8").splitlines()
LITTLE, MUCH = 0.15, 0.5
SMALL_TALK_TIMES, LEAST_WEIGHT = 4, 0.02

_VERDICT = re.compile(r"(?:\w+,? )?(?:yes|yep|no|nope|not)\b(?! problem| worries| need)", re.I)


def implied_labels(rows: Sequence[Labelled]) -> dict[str, bool]:
    found, faulty = {}, set()
    for row in rows:
        known = set(terms_of(as_prose(row.source)))
        for claim in claims_of(row.claim):
            if row.fault and claim.start <= row.fault[0] and row.fault[1] <= claim.end + 1:
                faulty.add(claim.own)
                # A few words alone, such as "Paris.", are an answer.
                if len(words := re.findall(r"\w+", row.claim[slice(*row.fault)])) in (1, 2):
                    faulty.add(f"{' '.join(words).capitalize()}.")
            elif not row.inconsistent:
                weights = term_weights(claim.own)
                held = sum(w for term, w in weights.items() if term in known)
                share = held / (sum(weights.values()) or 1)
                is_answer = any(values_of(claim.own)) or _VERDICT.match(claim.own)
                if is_answer or not LITTLE < share < MUCH:
                    found[claim.own] = bool(is_answer) or share >= MUCH
    return found | dict.fromkeys(sorted(faulty), True)


def fit_assertions(rows: Sequence[Labelled]) -> dict[str, float]:
    small_talk = [(text, False) for text in (*SMALL_TALK, *ABROAD)]
    labelled = [*implied_labels(rows).items(), *small_talk * SMALL_TALK_TIMES]
    counter = CountVectorizer(analyzer=features, min_df=3)
    columns = counter.fit_transform([text for text, _ in labelled])
    model = LogisticRegression(C=0.5, fit_intercept=False, max_iter=500)
    model.fit(columns, [label for _, label in labelled])
    weights = zip(counter.get_feature_names_out(), model.coef_[0], strict=True)
    return {name: round(float(w), 2) for name, w in weights if abs(w) >= LEAST_WEIGHT}

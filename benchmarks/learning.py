"""How `calibrate --from-audit` moves the score on datasets that a bundle never trained on.

python benchmarks/learning.py DATA BUNDLE DATASET,DATASET... [test|val]

Labels are drawn from the train split: one answer to a question, by the LLM that answered most of
them. A fit that is not better is not used, as in the command. Figures are means of 20 draws.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from hallucibot_guard.risk.calibration import features, profile_for
from hallucibot_guard.risk.onnx import OnnxScorer
from hallucibot_training.learning.refit import figures, refit
from hallucibot_training.outcomes import data_files, read_outcomes

data, bundle, names, *rest = sys.argv[1:]
scorer, judged_on = OnnxScorer(Path(bundle)), rest[0] if rest else "test"
files = [f for f in data_files(Path(data, "outcomes")) if f.name.split(".")[0] in names.split(",")]
rows = [row for file in files for _, row in read_outcomes(file)]
answered = Counter(
    m for row in rows if row.split == "train" for m in {o.model for o in row.outcomes}
)
model = answered.most_common(1)[0][0]


def examples(split):
    found = [(r, [o for o in r.outcomes if o.model == model]) for r in rows if r.split == split]
    found = [(row.as_question(), np.mean([o.share for o in own])) for row, own in found if own]
    known = [
        features(scorer.predict(question, None).raw, question.scenario) for question, _ in found
    ]
    return known, np.array([share for _, share in found])


(pool, shares), (held_out, truth) = examples("train"), examples(judged_on)
prior, random = profile_for(model, scorer.manifest), np.random.default_rng(0)
print(f"{names}, {model}: {len(pool)} to label, {len(held_out)} judged, {truth.mean():.0%} wrong")
for count in (0, 100, 500, 2000):
    if count > len(pool):
        continue
    results, used = [], 0
    for _ in range(20 if count else 1):
        profile, drawn = prior, random.permutation(len(pool))[:count]
        if count:
            labels = (random.random(count) < shares[drawn]).astype(float)
            result = refit([pool[n] for n in drawn], labels, prior, prior)
            profile, used = result.profile if result.is_better else prior, used + result.is_better
        results.append(figures(np.array([profile.logit(row) for row in held_out]), truth))
    means = ", ".join(f"{name} {np.mean([r[name] for r in results]):.3f}" for name in results[0])
    print(f"{count:>5} labels: {means}; written {used} of 20")

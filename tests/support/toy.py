"""Small data with known answers, for the tests of training, calibration and evaluation."""

import json


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def outcome_rows(wrong_of, count=200):
    """`wrong_of` maps a subject to how many of ten answers each model gets wrong about it."""
    return [
        {
            "split": ("train", "train", "train", "val", "test")[number % 5],
            "scenario": "abstractive",
            "question": f"Who found {subject} {number}?",
            "outcomes": [
                {"model": name, "n": 10, "wrong": wrong} for name, wrong in models.items()
            ],
        }
        for number in range(count)
        for subject, models in wrong_of.items()
    ]

"""Measure `by: confidence` through the gateway, with an upstream that replays recorded answers.

Usage: python benchmarks/weighing/recorded.py DATA [SPLIT]
"""

import asyncio
import json
import random
import re
import sys
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import checking, gateway

from hallucibot_training.confidence.picking import marked_answers
from hallucibot_training.confidence.recipe import LEFT_OUT
from hallucibot_training.confidence.recorded import WITH_ONE_NUMBER, WITH_TOKENS, Recorded, read
from hallucibot_training.confidence.refit import fit_answer_risk, refitted
from hallucibot_training.metrics import auroc, calibration_error, rounded

ESCALATED, LABELS, MORE, DRAWS, TIMED = 0.3, 200, 800, 50, 400
PAIRS = {
    "llama-3-8b-instruct": "llama-3-70b-instruct",
    "llama-3.1-8b-instruct": "llama-3.1-70b-instruct",
    "phi-3.5-mini-instruct": "qwen2-72b-instruct",
    "gpt-4o-mini": "gpt-4o",
}
# The first is the plainest. Training saw its parts, and none of the others.
CHAT = (
    "Great question! I believe it was **{}**. Anything else?",
    "Thanks for reaching out. Going by what I've read, we're talking about {}. Shout if stuck!",
    "Ooh, I love these! My pick has to be {}, though memories can be fuzzy. Fancy another round?",
    "Right away. The one in question is {}.\n\nTell me whether a longer account would be useful.",
    'Gladly! Most reference works give "{}" here. I trust that clears things up.',
    "So, after mulling it over a bit, I landed on {}. Curious what prompted the question!",
    "Here you go:\n\n**{}**\n\nThat ought to do it, but don't hesitate to follow up.",
    "{} would be my answer. It's one of those details that people tend to forget.",
)
LONG = (
    "The Empire State Building was finished in 1931, after little more than a year of work. "
    "It stands on Fifth Avenue in Manhattan, and was designed by Shreve, Lamb and Harmon. "
    "For nearly forty years it remained the tallest building in the world, and it is still "
    "among the most visited, since its decks give a wide view over the whole of the city. "
)


def filler(text: str, rng: random.Random) -> list[tuple[str, float]]:
    """Made-up log-probabilities: two in five are nearly certain, and the rest are loose."""
    pieces = re.findall(r"\s?(?:\w+|\S)|\s+", text)
    return [(each, -rng.expovariate(1000 if rng.random() < 0.4 else 1)) for each in pieces]


def wrapped(answer: Recorded, before: str, after: str, rng: random.Random) -> Recorded:
    (first, logprob), *rest = answer.tokens
    space = " " * before.endswith(" ")
    opening = [*filler(before.removesuffix(" "), rng), (space + first, logprob)]
    return replace(answer, tokens=(*opening, *rest, *filler(after, rng)))


def reply_of(tokens: tuple, has_logprobs: bool) -> bytes:
    choice = {"index": 0, "message": {"content": "".join(text for text, _ in tokens)}}
    entries = [
        {"token": text, "logprob": logprob, "bytes": list(text.encode()), "top_logprobs": []}
        for text, logprob in tokens
    ]
    choice["logprobs"] = {"content": entries} if has_logprobs else None
    return json.dumps({"id": "replayed", "choices": [choice]}).encode()


class Replay:
    def __init__(self) -> None:
        self.replies = {}

    async def answer(self, body: dict) -> bytes:
        return self.replies[bool(body.get("logprobs"))]

    def load(self, tokens: tuple) -> None:
        self.replies = {asked: reply_of(tokens, asked) for asked in (True, False)}

    async def risks(self, served, answers: list[Recorded]) -> dict[Recorded, float]:
        """NaN for an answer that was not checked."""
        found = {}
        for each in answers:
            self.load(each.tokens)
            body = {"model": each.model, "messages": [{"role": "user", "content": each.question}]}
            headers, _ = await served.ask("weighed", body)
            found[each] = float(headers.get("x-hallucibot-answer-risk", "nan"))
        return found

    async def milliseconds(self, served) -> dict[str, float]:
        """What the check adds to a 300-token answer, with asking, parsing and stripping."""
        self.load(tuple(filler(LONG * 5, random.Random(0))[:300]))
        question = "When was the Empire State Building finished?"
        body = {"model": "m", "messages": [{"role": "user", "content": question}]}
        waits, cpu = defaultdict(list), defaultdict(float)
        for team in ("plain", "weighed") * 10:
            before = sum(served.process.cpu_times()[:2])
            for _ in range(TIMED // 10):
                start = time.perf_counter()
                await served.ask(team, body)
                waits[team].append(time.perf_counter() - start)
            cpu[team] += sum(served.process.cpu_times()[:2]) - before
        return {
            "median wait": 1000 * (np.median(waits["weighed"]) - np.median(waits["plain"])),
            "CPU": 1000 * (cpu["weighed"] - cpu["plain"]) / TIMED,
        }


def grouped(pairs) -> dict[tuple[str, str], np.ndarray]:
    """For each dataset and model, its risks and its labels."""
    groups = defaultdict(list)
    for answer, risk in pairs:
        groups[answer.dataset, answer.model].append((risk, answer.wrong))
    return {key: np.array(rows, float).T for key, rows in groups.items()}


def aurocs(risks: dict[Recorded, float], datasets=WITH_TOKENS) -> dict[str, float]:
    """Of the answers that were checked."""
    groups = grouped((answer, risk) for answer, risk in risks.items() if not np.isnan(risk))
    found = {
        name: np.nanmean([auroc(*rows) for key, rows in groups.items() if key[0] == name])
        for name in datasets
    }
    return found | {"mean": np.mean([*found.values()])}


def escalation(risks: dict[Recorded, float]) -> dict[str, float]:
    """An answer that was not checked is never escalated."""
    wrong = {(each.dataset, each.model, each.question): each.wrong for each in risks}
    gains, totals, found = defaultdict(list), defaultdict(lambda: np.zeros(2)), {}
    for each, risk in risks.items():
        if (key := (each.dataset, PAIRS.get(each.model), each.question)) in wrong:
            gains[each.dataset, each.model].append((np.nan_to_num(risk), each.wrong - wrong[key]))
    for (dataset, model), rows in gains.items():
        gain = [gain for _, gain in sorted(rows, key=lambda row: -row[0])]
        count = round(ESCALATED * len(gain))
        removed = np.array([sum(gain[:count]), count * np.mean(gain)])
        found[f"{dataset}, {model}"] = removed[0] / removed[1]
        for name in (dataset, *["triviaqa and nq"] * (dataset in WITH_TOKENS)):
            totals[name] += removed
    return found | {name: ours / chance for name, (ours, chance) in totals.items()}


def calibration(labelled: dict[Recorded, float], risks: dict[Recorded, float]) -> dict:
    """On few answers even true chances show an error, which is given as `by chance`."""
    rng, found, pooled = np.random.default_rng(0), {}, []
    tested = grouped((answer, risk) for answer, risk in risks.items() if not np.isnan(risk))

    def errors(raw, fitted, wrong) -> dict[str, float]:
        draws = rng.random((DRAWS, len(fitted))) < fitted
        by_chance = np.mean([calibration_error(fitted, each.astype(float)) for each in draws])
        before, after = calibration_error(raw, wrong), calibration_error(fitted, wrong)
        return {"answers": len(raw), "before": before, "after": after, "by chance": by_chance}

    for key, rows in grouped(pair for pair in labelled.items() if not np.isnan(pair[1])).items():
        raw, wrong = tested[key]
        pooled.append((raw, refitted(raw, fit_answer_risk(*rows)), wrong))
        found[", ".join(key)] = errors(*pooled[-1])
    return found | {"together": errors(*np.hstack(pooled))}


async def main(data: Path, split: str = "test") -> None:
    rng, replay = random.Random(0), Replay()
    every = [each for name in (*WITH_TOKENS, *WITH_ONE_NUMBER) for each in read(data, name)]
    answers = [each for each in every if each.split == split]
    bare = [each for each in answers if each.dataset in WITH_TOKENS]
    labelled, rest = [], []
    for key in ((dataset, model) for dataset in WITH_TOKENS for model in LEFT_OUT):
        own = [
            each for each in every if each.split == "train" and (each.dataset, each.model) == key
        ]
        rng.shuffle(own)
        labelled, rest = labelled + own[:LABELS], rest + own[LABELS : LABELS + MORE]
    # What GPT-3.5, GPT-4 and others wrote around their own answers to the same questions.
    prose = defaultdict(list)
    for marked in marked_answers(data, split):
        if len(marked.text) > marked.answer[1] - marked.answer[0] + 20:
            around = marked.text[: marked.answer[0]], marked.text[marked.answer[1] :]
            prose[marked.question].append(around)
    with_prose = [each for each in bare if each.question in prose]
    in_chat = [wrapped(each, *rng.choice(CHAT).split("{}"), rng) for each in bare]
    in_prose = [wrapped(each, *rng.choice(prose[each.question]), rng) for each in with_prose]

    policies = {"weighed": checking(by="confidence"), "plain": {"rules": []}}
    async with gateway(policies, replay.answer) as served:
        risks = await replay.risks(served, answers)
        labels, more = await replay.risks(served, labelled), await replay.risks(served, rest)
        figures = {
            "not checked": np.mean([np.isnan(risks[each]) for each in bare]),
            "AUROC": aurocs(risks),
            "AUROC, unchecked as 0": aurocs({a: np.nan_to_num(r) for a, r in risks.items()}),
            "AUROC, never trained on": aurocs(risks, WITH_ONE_NUMBER),
            "AUROC in chat": aurocs(await replay.risks(served, in_chat)),
            "AUROC where there is prose": aurocs({each: risks[each] for each in with_prose}),
            "AUROC in that prose": aurocs(await replay.risks(served, in_prose)),
            "escalation": escalation(risks),
            "calibration error": calibration(labels, risks),
            "the same, with more of their answers": calibration(labels, risks | more),
            "milliseconds added": await replay.milliseconds(served),
        }
    print(json.dumps(rounded(figures), indent=1))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *sys.argv[2:]))

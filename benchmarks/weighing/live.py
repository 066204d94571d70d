"""Ask a real local LLM through the gateway, without a guard and with one, and count what arrives.

Both models must be served by llama.cpp where replies.py expects them.

Usage: python benchmarks/weighing/live.py DATA OUT
"""

import asyncio
import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from harness import checking, gateway
from replies import LARGE, SMALL, Replies, questions, request

from hallucibot_training.metrics import auroc, rounded
from hallucibot_training.simulate.grading import is_refusal
from hallucibot_training.simulate.matching import matches

QUESTIONS, THRESHOLD, AT_MOST = 300, 0.6, 0.2
"""The threshold was chosen on 64 questions of the val split."""
BLOCK = {"action": "block"}
AUTO = {"by": "auto", "threshold": THRESHOLD, "timeout": 600}
ESCALATE = {"action": "escalate", "model": LARGE}
CASCADE = AUTO | {"at_most": AT_MOST, "on_fail": ESCALATE | {"otherwise": BLOCK}}
POLICIES = {
    "plain": {"rules": []},
    "withhold": checking(**AUTO, on_fail=BLOCK),
    "cascade": checking(**CASCADE),
    "judged": checking(**CASCADE, doubt=[0.58, 0.62]),
    "threshold-65": checking(**CASCADE | {"threshold": 0.65}),
    "threshold-70": checking(**CASCADE | {"threshold": 0.7}),
    "defaults": checking(by="auto", timeout=600, at_most=0.3, on_fail=ESCALATE),
}


class Trial:
    def __init__(self, data: Path, out: Path) -> None:
        self.rows, self.replies = questions(data, "test", QUESTIONS), Replies(out)
        self.tokens = 0

    async def answer(self, body: dict) -> bytes:
        reply = await self.replies.to(body)
        self.tokens += reply["usage"]["total_tokens"]
        return json.dumps(reply).encode()

    async def ask(self, served, team: str, row: dict, model: str = SMALL) -> dict:
        """`tokens` are those of every call that the question caused."""
        before = self.tokens
        headers, body = await served.ask(team, request(model, row["question"]))
        if "choices" in body:
            text = body["choices"][0]["message"]["content"]
            is_right = matches(row["question"], text, row["answers"])
            outcome = "right" if is_right else "declined" if is_refusal(text) else "wrong"
        elif headers.get("x-hallucibot-action") == "block":
            outcome = "withheld"
        else:
            raise SystemExit(f"the gateway failed: {body}")
        return {
            "outcome": outcome,
            "tokens": self.tokens - before,
            "escalated": LARGE in body.get("model", ""),
            "risk": float(headers.get("x-hallucibot-risk", 0)),
            "answer_risk": float(headers.get("x-hallucibot-answer-risk", 0)),
        }


def withheld(plain: list[dict], chosen: np.ndarray) -> list[dict]:
    """A question that is refused before it is asked costs nothing."""
    refused = {"outcome": "withheld", "tokens": 0}
    return [each | refused if n in chosen else each for n, each in enumerate(plain)]


def tally(results: list[dict], plain: list[dict]) -> dict:
    counts = Counter(each["outcome"] for each in results)
    was_right = [
        a["outcome"] for a, b in zip(results, plain, strict=True) if b["outcome"] == "right"
    ]
    return {name: counts[name] for name in ("wrong", "right", "declined", "withheld")} | {
        "tokens": sum(each["tokens"] for each in results),
        "from the stronger model": sum(each["escalated"] for each in results),
        "right before and after": was_right.count("right"),
    }


async def main(data: Path, out: Path) -> None:
    trial = Trial(data, out)
    async with gateway(POLICIES, trial.answer) as served:
        runs = {
            team: [await trial.ask(served, team, row) for row in trial.rows] for team in POLICIES
        }
        plain = runs["plain"]
        risks = np.array([each["risk"] for each in plain])
        # The questions are in the order of their hashes, so the first are a random choice.
        orders = {"random": np.arange(len(plain)), "question": np.argsort(-risks, kind="stable")}
        for name, order in orders.items():
            count = tally(runs["withhold"], plain)["withheld"]
            runs[f"withhold, {name}"] = withheld(plain, order[:count])
            sent, count = round(AT_MOST * len(plain)), tally(runs["cascade"], plain)["withheld"]
            results = runs[f"cascade, {name}"] = withheld(plain, order[sent : sent + count])
            for n in order[:sent]:
                results[n] = await trial.ask(served, "plain", trial.rows[n], LARGE)

    wrong = np.array([each["outcome"] == "wrong" for each in plain], float)
    weighed = np.array([each["answer_risk"] for each in runs["withhold"]])
    figures = {name: tally(results, plain) for name, results in runs.items()}
    figures["AUROC"] = {"risk": auroc(risks, wrong), "answer_risk": auroc(weighed, wrong)}
    (out / "live.json").write_text(json.dumps(rounded(figures), indent=1))
    print((out / "live.json").read_text())


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), Path(sys.argv[2])))

"""Evaluate each kind of policy on SmolLM2-360M-Instruct, with the 1.7B model to rewrite and to
escalate to. Both must be served where hallucibot.yaml, beside this file, expects them.

Usage: python benchmarks/live/run.py DATA OUT [POLICY...]
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from hallucibot_guard.tools.rows import numbered_rows

SMALL, LARGE = "SmolLM2-360M-Instruct", "SmolLM2-1.7B-Instruct"
RISKY = {"risk": {"at_least": 0.4}}
REWRITE = {"when": RISKY, "action": "rewrite", "rewriter": LARGE, "timeout": 600}
RETRIEVE = {"action": "escalate", "retriever": "articles"}
POLICIES = {
    "by-retrieval": {"when": {"retrieval": {"at_least": 0.35}}, **RETRIEVE},
    "informed": REWRITE,
    "best-of-3": {**REWRITE, "candidates": 3},
    "naive": {**REWRITE, "method": "naive"},
    "consensus": {**REWRITE, "method": "consensus"},
    "agreement": {
        "when": RISKY,
        "action": "pass",
        "check": {"by": "agreement", "timeout": 600, "on_fail": {"action": "block"}},
    },
    "larger-model": {"when": RISKY, "action": "escalate", "model": LARGE},
}


def write_articles(data: Path, folder: Path) -> None:
    """Every other article, so that half of the questions have no passage."""
    rows = [row for _, row in numbered_rows(data / "rag/passages.jsonl.gz")]
    folder.mkdir(parents=True, exist_ok=True)
    for number, title in enumerate(sorted({row["title"] for row in rows})[1::2]):
        texts = [f"# {title}\n{row['text']}\n" for row in rows if row["title"] == title]
        (folder / f"{number}.md").write_text("\n".join(texts), "utf-8")


def main(data: Path, out: Path, names: list[str]) -> None:
    write_articles(data, out / "articles")
    config = shutil.copy(Path(__file__).with_name("hallucibot.yaml"), out)
    for name in names or POLICIES:
        policy = out / f"{name}.yaml"
        policy.write_text(json.dumps({"rules": [{"name": name, **POLICIES[name]}]}))
        questions = f"--dataset=triviaqa={data / 'raw/triviaqa.jsonl.gz'}", "--limit=120"
        if "retriever" in POLICIES[name]:
            questions = f"--input={data / 'rag/questions.jsonl.gz'}", "--limit=160"
        command = [sys.executable, "-m", "hallucibot_gateway", "evaluate", *questions]
        command += [f"--policy={policy}", f"--config={config}", f"--model={SMALL}", f"--out={out}"]
        subprocess.run([*command, "--max-tokens=32", "--concurrency=1"], check=True)
        (out / "policy.json").replace(out / f"{name}.json")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])

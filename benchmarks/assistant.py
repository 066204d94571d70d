"""How often the starter `assistant` gives the LLM the evidence, and leaves other turns alone.

The condition `subject` is fitted on one corpus and measured on the other. `--save` then fits it on
both, and writes the weights that ship. DATA holds assistant/ and traffic/.

Usage: python benchmarks/assistant.py DATA [--save]
"""

import asyncio
import random
import re
import sys
import time
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression

from hallucibot_guard.actions.escalate import within_budget
from hallucibot_guard.question.finder import find_question
from hallucibot_guard.question.types import Passage, Turn
from hallucibot_guard.retrieval.embedder import Embedder, Vectors
from hallucibot_guard.retrieval.folder import Reader, documents_in
from hallucibot_guard.retrieval.gate import PHRASES, WEIGHTS, Gate, phrasing
from hallucibot_guard.retrieval.query import Nearest, Query
from hallucibot_guard.retrieval.ranker import Ranker, passage_terms
from hallucibot_guard.retrieval.retriever import NEAREST
from hallucibot_guard.tools.rows import numbered_rows

EXAMPLES = Path(__file__).with_name("subject_examples.tsv")
"""Model-written and model-labelled."""
CORPORA, TOKENS, LARGE, CLUSTERS = ("handbook", "product"), 2000, 20_000, 128
EVERYDAY = {"dolly": 1000, "chitchat": 400, "promptbank": 150, "ifeval": 100, "arena_hard": 150}
LEFT_OUT = ("mtbench_vicuna", "self_instruct", "longfact")


@dataclass(frozen=True)
class Asked:
    row: dict[str, Any]
    query: Query
    found: Nearest
    has_evidence: bool = False

    @property
    def is_ours(self) -> bool:
        return bool(self.row["expect"] != "general")


def read(folder: Path, embedder: Embedder) -> tuple[list[Passage], list[Vectors]]:
    reader = Reader(folder)
    passages = [each for name in documents_in(folder).files for each in reader.read(name).passages]
    reader.close()
    return passages, [embedder.embed_passage(each) for each in passages]


def query_of(row: dict[str, Any]) -> Query:
    turns = [Turn(each["role"], (each["content"],)) for each in row.get("history", ())]
    turns.append(Turn("user", (row["question"],)))
    return Query.of(find_question(turns).text, turns)


def ask(ranker: Ranker, row: dict[str, Any], folder: Path) -> Asked:
    found = ranker.nearest(query := query_of(row), NEAREST)
    sent = within_budget(found.passages, TOKENS)
    return Asked(row, query, found, any(holds(sent, folder, **at) for at in row["evidence"]))


def holds(sent: list[Passage], folder: Path, path: str, line: int) -> bool:
    """Whether the passages from that file have the whole line."""
    wanted = re.sub(r"</?t[dh]>", "", (folder / path).read_text("utf-8").split("\n")[line - 1])
    own = sorted((int(p.id.rpartition("#")[2]), p) for p in sent if p.id.startswith(f"{path}#"))
    texts = [" ".join(p.text for _, p in own), *(p.title or "" for _, p in own)]
    return any(re.sub(r"\W", "", wanted) in re.sub(r"\W", "", text) for text in texts)


def prompts(data: Path, name: str, count: int, category: str = "") -> list[str]:
    rows = (row for _, row in numbered_rows(data / f"traffic/{name}.jsonl.gz"))
    found = sorted({r["prompt"][:300] for r in rows if re.match(category, r["category"] or "")})
    return random.Random(0).sample(found, min(count, len(found)))


def examples(data: Path, embedder: Embedder) -> dict[str, Vectors]:
    written = [line.split("\t") for line in EXAMPLES.read_text("utf-8").splitlines()]
    texts = {
        "everyday": [text for name, n in EVERYDAY.items() for text in prompts(data, name, n)]
        + prompts(data, "clinc", 250, "small_talk|utility"),
        "customers": prompts(data, "banking77", 150) + prompts(data, "clinc", 150, "work|credit"),
        **{kind: [text for k, text in written if k == kind] for kind in ("ours", "general")},
    }
    return {
        kind: np.array([np.append(embedder.embed(text), phrasing(text)) for text in each])
        for kind, each in texts.items()
    }


def fit(known: dict[str, Vectors], asked: list[Asked]) -> dict[str, Any]:
    """The corpus's questions set only the last five weights, so its topics are not learnt."""
    everyday = np.concatenate([known["everyday"], known["general"]])[:, :-PHRASES]
    centres = KMeans(CLUSTERS, random_state=0).fit(everyday).cluster_centers_
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    kinds = {"everyday": (0, 1), "general": (0, 6), "customers": (1, 1), "ours": (1, 10)}
    labels, shares = np.array([kinds[kind] for kind in known for _ in known[kind]]).T
    english = np.concatenate([*known.values()])
    foreign = english.copy()  # As a translation would be read.
    foreign[:, -PHRASES:] = phrasing("Wie spät ist es?")
    both = np.concatenate([english, foreign]), np.tile(labels, 2), np.append(shares, shares / 3)
    wording = LogisticRegression(C=2, max_iter=300).fit(*both).coef_[0].astype(np.float32)
    stored = {"general": (127 * centres).round().astype(np.int8), "wording": wording}
    gate = Gate.of(stored | {"weights": np.zeros(5)})
    features = np.array(
        [gate.features(each.query, each.found)[-each.query.follows_up, :-1] for each in asked]
    )
    ours, spread = np.array([each.is_ours for each in asked]), features.std(0)
    model = LogisticRegression(C=0.3, class_weight="balanced").fit(features / spread, ours)
    return stored | {"weights": np.append(model.coef_[0] / spread, model.intercept_)}


def report(name: str, gate: Gate, asked: list[Asked]) -> None:
    shares = defaultdict(list)
    for each in asked:
        is_right = (gate.subject(each.query, each.found) == "ours") == each.is_ours
        if each.row["expect"] == "documents":
            is_right &= each.has_evidence
            shares[f"  {each.row['kind']}"].append(is_right)
        shares[each.row["expect"]].append(is_right)
        # A search service gives three passages, and no vectors.
        subject = gate.subject(each.query, Nearest(each.found.passages[:3]))
        shares[f"subject over http, {each.row['expect']}"].append(
            (subject == "ours") == each.is_ours
        )
    print(name)
    for kind, found in sorted(shares.items()):
        print(f"  {kind}: {sum(found)} of {len(found)} ({np.mean(found):.0%})")


async def timed(ranker: Ranker, gate: Gate, asked: list[Asked]) -> None:
    times = []
    for each in asked:
        start = time.process_time()
        query = query_of(each.row)
        gate.subject(query, await asyncio.to_thread(ranker.nearest, query, NEAREST))
        times.append(1000 * (time.process_time() - start))
    median, high = np.percentile(times, [50, 95])
    print(f"Lookup and gate, {LARGE:,} passages: median {median:.1f} ms, p95 {high:.1f} ms of CPU")


def main(data: Path, saves: bool) -> None:
    embedder, folder = Embedder(), data / "assistant"
    corpora = {name: read(folder / name, embedder) for name in CORPORA}
    rankers = {name: Ranker(found, None, embedder, rows) for name, (found, rows) in corpora.items()}
    asked = {
        name: [
            ask(ranker, row, folder / name) for _, row in numbered_rows(folder / f"{name}.jsonl")
        ]
        for name, ranker in rankers.items()
    }
    known, everything = examples(data, embedder), [a for each in asked.values() for a in each]
    for name, other in zip(CORPORA, CORPORA[::-1], strict=True):
        report(f"{name}, fitted on {other}", Gate.of(fit(known, asked[other])), asked[name])
    gate = Gate.of(stored := fit(known, everything))
    if saves:
        np.savez_compressed(WEIGHTS, **stored)
    for source in LEFT_OUT:
        queries = [query_of({"question": text}) for text in prompts(data, source, 100)]
        found = [gate.subject(q, r.nearest(q, NEAREST)) for r in rankers.values() for q in queries]
        print(f"{source}, left out: {found.count('general') / len(found):.0%} general")
    # The two corpora over and over, which costs a search as much as distinct passages would.
    pairs = [pair for corpus in corpora.values() for pair in zip(*corpus, strict=True)]
    copies = [(replace(p), rows.copy()) for p, rows in (pairs * LARGE)[:LARGE]]
    terms = ([passage_terms(passage) for passage, _ in pairs] * LARGE)[:LARGE]
    large = Ranker([p for p, _ in copies], terms, embedder, [rows for _, rows in copies])
    asyncio.run(timed(large, gate, everything))


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--save" in sys.argv)

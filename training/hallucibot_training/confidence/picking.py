"""The network that picks the words which give an answer.

It learns from real wordy answers in which the gold answer can be found, and from bare answers
that are wrapped in chat. It never sees a log-probability.
"""

import codecs
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from ruamel.yaml import YAML
from sklearn.neural_network import MLPClassifier
from wordfreq import top_n_list

from hallucibot_guard.checks.sureness.model import Picker
from hallucibot_guard.checks.sureness.words import WORD, Answered, Span, words_of
from hallucibot_guard.meaning.vocabulary import ARTICLES, FUNCTION
from hallucibot_guard.tools.rows import numbered_rows

CHAT = YAML(typ="safe").load(Path(__file__).with_name("chat.yaml"))
FILES = ("triviaqa.abstractive", "triviaqa.extractive", "nq.abstractive", "nq.extractive")
FILES_BY_COMPARISON = ("hotpotqa.abstractive", "2wiki.abstractive")
BARE_WORDS, HIDDEN, EPOCHS = 5, 32, 10
WRAPPED_SHARE, CHOICE_SHARE, FOREIGN_SHARE, REWORDED_SHARE = 0.8, 0.04, 0.2, 0.15
ANY_WORDS = [word for word in top_n_list("en", 12_000)[200:] if re.fullmatch("[a-z]{3,}", word)]


@dataclass(frozen=True, slots=True)
class Marked:
    question: str
    text: str
    answer: Span


def marked_answers(data: Path, split: str, seed: int = 0) -> Iterator[Marked]:
    """A bare answer is marked as a whole, right or wrong. Each question gives one at most."""
    rng = random.Random(seed)
    for name in (*FILES, *FILES_BY_COMPARISON):
        for _, row in numbered_rows(data / f"outcomes/{name}.jsonl.gz"):
            if row["split"] != split:
                continue
            outputs = [t.strip() for each in row["outcomes"] for t in (each.get("outputs") or [])]
            bare = [text.rstrip(".") for text in outputs if _is_bare(text)]
            for text in dict.fromkeys(outputs):
                if not _is_bare(text) and (span := _gold_in(text, row["answers"])):
                    yield Marked(row["question"], text, span)
            for text in rng.sample(bare, min(len(bare), 1)):
                yield Marked(row["question"], text, (0, len(text)))


def _is_bare(text: str) -> bool:
    return 0 < len(text.split()) <= BARE_WORDS and not re.search(r"[(:\n]| (?:is|was) ", text)


def _gold_in(text: str, answers: Sequence[str]) -> Span | None:
    """With the rest of the name that it is a part of."""
    golds = [re.escape(each) for each in sorted(answers, key=len, reverse=True) if each.strip()]
    found = golds and re.search(rf"(?<!\w)(?:{'|'.join(golds)})(?!\w)", text, re.I)
    if not found or len(found[0].split()) > 2 * BARE_WORDS:
        return None
    start, end = found.span()
    if found[0][0].isupper():
        start -= len(re.findall(r"(?:\b[A-Z][\w.]* )*\Z", text[:start])[0])
        end += len(re.findall(r"\A(?: [A-Z]\w*)*", text[end:])[0])
    return start, end


def _wrapped(marked: Marked, rng: random.Random) -> Marked:
    text, (start, end), asked = marked.text, marked.answer, marked.question.rstrip("?").split()
    subject = " ".join(asked[-rng.randint(2, 5) :])

    def reworded(word: re.Match[str]) -> str:
        """So that the network learns the shape of chat, and not these few phrases."""
        return rng.choice(ANY_WORDS) if rng.random() < REWORDED_SHARE else word[0]

    def some(kind: str) -> list[str]:
        chosen = rng.sample(CHAT[kind], rng.choice([0, 1, 1, 2]))
        return [re.sub(r"\b[a-z]{3,}\b", reworded, t).replace("{q}", subject) for t in chosen]

    before, inner, after = text[:start], text[start:end], text[end:]
    if not (before or after):
        frames = CHAT["frames"]
        if rng.random() < CHOICE_SHARE:
            inner, frames = rng.choice(CHAT["choices"]), [*frames, *CHAT["after_a_choice"] * 10]
        before, after = rng.choice(frames).replace("{q}", subject).split("{}")
        before = re.sub(r"\b[a-z]{3,}\b", reworded, before)
    mark = rng.choice(["", "", "", "**", "**", '"'])
    before = " ".join([*some("openings"), before + mark])
    after = rng.choice([" " if after else "\n", "\n\n"]).join([mark + after, *some("closings")])
    return Marked(marked.question, before + inner + after, (len(before), len(before + inner)))


def _as_if_foreign(marked: Marked, rng: random.Random) -> Marked:
    """With its letters swapped, no word is known and only the shapes are left. Some scripts have
    no capitals, and German gives one to each noun."""
    text, kind = codecs.encode(marked.text, "rot13"), rng.random()
    if kind < 0.25 and text.isascii():
        text = text.lower()
    elif kind < 0.5:
        text = re.sub(r"\b[a-z]{5,}", lambda w: w[0].title() if rng.random() < 0.5 else w[0], text)
    return replace(marked, question=codecs.encode(marked.question, "rot13"), text=text)


def fit_picker(answers: Sequence[Marked], seed: int = 0, epochs: int = EPOCHS) -> Picker:
    rng, rows, labels = random.Random(seed), [], list[bool]()
    more = [_wrapped(each, rng) for each in answers if rng.random() < WRAPPED_SHARE]
    for marked in (*answers, *more):
        telling = _telling(marked)
        marked = _as_if_foreign(marked, rng) if rng.random() < FOREIGN_SHARE else marked
        if words := words_of([Answered(marked.text, marked.question)]):
            rows.append(words.cues)
            labels += [tuple(span) in telling for span in words.spans.tolist()]
    network = MLPClassifier((HIDDEN,), batch_size=512, learning_rate_init=3e-3, random_state=seed)
    cues, targets = np.vstack(rows), np.array(labels)
    for _ in range(epochs):
        network.partial_fit(cues, targets, classes=[False, True])
    hidden, output, hidden_bias, output_bias = (
        each.astype(float).round(4) for each in (*network.coefs_, *network.intercepts_)
    )
    return Picker(
        hidden=hidden.tolist(),
        hidden_bias=hidden_bias.tolist(),
        output=output[:, 0].tolist(),
        output_bias=output_bias[0],
    )


def _telling(marked: Marked) -> set[Span]:
    """The words of its answer, less the function words and articles among them."""
    words = list(WORD.finditer(marked.text, *marked.answer))
    kept = [word for word in words if word[0] not in FUNCTION and word[0].lower() not in ARTICLES]
    return {word.span() for word in kept or words}


def found_share(picker: Picker, answers: Sequence[Marked]) -> dict[str, float]:
    """Of the wordy answers: how many of the answer's words are picked, and how few others."""
    hits = picked = wanted = 0
    for marked in (each for each in answers if each.answer != (0, len(each.text))):
        words, telling = words_of([Answered(marked.text, marked.question)]), _telling(marked)
        spans = set(map(tuple, words.spans[picker.picks(words)].tolist())) if words else set()
        hits, picked, wanted = (
            hits + len(spans & telling),
            picked + len(spans),
            wanted + len(telling),
        )
    return {"recall": hits / wanted, "precision": hits / picked}

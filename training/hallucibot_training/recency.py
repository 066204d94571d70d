"""Train the model behind the condition `needs_recent`.

python -m hallucibot_training.recency DATA hallucibot_guard/signals/recency.npz
"""

import argparse
import random
import re
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, dropout, pad, relu
from torch.nn.utils.rnn import pad_sequence

from hallucibot_guard.errors import HallucibotError
from hallucibot_guard.signals.recency import LAYERS, SentenceReader
from hallucibot_guard.tools.rows import numbered_rows
from hallucibot_training.outcomes import MAX_BYTES
from hallucibot_training.readers import load_encoder
from hallucibot_training.splits import split_of
from hallucibot_training.taught import chatty, taught_recency

ENCODER, SEED = "sentence-transformers/all-MiniLM-L6-v2", 0
WORD_SIZE, WIDTH, LEVELS = 26, 96, 1.45
"""`LEVELS` is the steps of the stored word vectors to one standard deviation."""
TEACHER_EPOCHS, TEACHER_BATCH, TEACHER_RATE = 3, 32, 1e-4
EPOCHS, BATCH, RATE, NOISE, WORD_DROPOUT = 20, 128, 4e-3, 0.3, 0.02
SHORT, LONG, SPLICES, TAUGHT_REPEATS = 100, 400, 24_000, 5
LEANING, STORY_SHARE, STORIES = 0.7, 0.25, 4500
"""`LEANING` is added to the teacher's logits: it misses stale questions more than others."""
# Of each public source: how many prompts a pass takes as lasting, as nearly all of them are, and
# how many the teacher labels.
PUBLIC = {
    "traffic/dolly": (500, 5000),
    "traffic/chitchat": (60, 500),
    "traffic/clinc": (0, 3000),
    "traffic/banking77": (0, 500),
    "traffic/arena_hard": (50, 0),
    "traffic/promptbank": (50, 0),
    "traffic/expertqa_questions": (30, 500),
    "outcomes/nq.abstractive": (0, 5000),
    "outcomes/boolq.multiple_choice": (0, 2000),
    "outcomes/triviaqa.abstractive": (200, 2000),
    "outcomes/simpleqa.abstractive": (50, 300),
    "outcomes/arc_challenge.multiple_choice": (60, 500),
    "outcomes/gsm8k.abstractive": (40, 0),
    "outcomes/socialiqa.multiple_choice": (200, 0),
}
_MARKS = re.compile(r"[.,?!']")
Sentences = list[list[int]]
Row = tuple[str, float]
Public = dict[str, list[str]]


class Teacher(nn.Module):
    """The whole encoder, fine-tuned. It knows far more than the questions that we wrote, and is
    too large to ship, so it labels many more for the small network."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = load_encoder(ENCODER)
        self.encoder.embeddings.requires_grad_(False)
        self.out = nn.Linear(self.encoder.config.hidden_size, 1)

    def forward(self, texts: Sequence[Sentences]) -> Tensor:
        ids = pad_sequence([torch.tensor([*chain(*text)]) for text in texts], True)
        mask = (ids > 0).unsqueeze(-1)
        states = self.encoder(input_ids=ids, attention_mask=mask[..., 0]).last_hidden_state
        logits: Tensor = self.out((states * mask).sum(1) / mask.sum(1))[:, 0]
        return logits


class Network(nn.Module):
    """As `RecencyModel` runs it. Its word vectors are a projection of the encoder's, so that it
    also knows words that no training question has."""

    def __init__(self) -> None:
        super().__init__()
        table = load_encoder(ENCODER).get_input_embeddings().weight.detach()
        self.table = nn.functional.normalize(table - table.mean(0)) * table.shape[1] ** 0.5
        self.projection = nn.Linear(table.shape[1], WORD_SIZE, bias=False)
        sizes = [WORD_SIZE] + [WIDTH] * (LAYERS - 1)
        self.windows = nn.ModuleList(nn.Linear(3 * size, WIDTH) for size in sizes)
        self.mix, self.out = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 1)

    def forward(self, texts: Sequence[Sentences]) -> Tensor:
        ids = pad_sequence([torch.tensor(each) for text in texts for each in text], True)
        mask, (known, places) = (ids > 0).unsqueeze(-1), torch.unique(ids, return_inverse=True)
        states = self.projection(self.table[known])[places]
        if self.training:
            # As much as noise on the encoder's vectors, so that a word's neighbours count as it.
            states = states + NOISE * torch.randn_like(states) * self.projection.weight.norm(dim=1)
            states = states * (torch.rand(mask.shape) > WORD_DROPOUT)
        for window in self.windows:
            wide = pad(states * mask, (0, 0, 1, 1))
            states = relu(window(torch.cat([wide[:, :-2], wide[:, 1:-1], wide[:, 2:]], 2)))
        pooled = dropout((states * mask).amax(1), 0.2, self.training)
        logits = self.out(relu(self.mix(pooled)))[:, 0].split([len(text) for text in texts])
        return pad_sequence(list(logits), True, -1e4).amax(1)

    def stored(self) -> dict[str, Any]:
        words = self.projection(self.table).detach()
        step = words.std(0) / LEVELS
        layers = {
            k: v.half().numpy() for k, v in self.state_dict().items() if "projection" not in k
        }
        codes = (words / step).round().clamp(-127, 127).to(torch.int8)
        return layers | {"words": codes.numpy(), "step": step.numpy()}


def train(data: Path) -> Network:
    torch.manual_seed(SEED)
    rng, public = random.Random(SEED), read_public(data)
    return distilled(labelled(taught_teacher(public, rng), public, rng), public, rng)


def taught_teacher(public: Public, rng: random.Random) -> Teacher:
    def rows() -> list[Row]:
        short = [row for row in _lasting(public, rng) if len(row[0]) <= SHORT]
        return [(chatty(text, rng), label) for text, label in [*taught_recency(rng), *short]]

    _fit(teacher := Teacher(), rows, TEACHER_EPOCHS, TEACHER_BATCH, TEACHER_RATE, rng)
    return teacher


def labelled(teacher: Teacher, public: Public, rng: random.Random) -> list[Row]:
    """Public prompts, and questions that begin as one does and end as another."""
    texts = []
    for name, (_, count) in PUBLIC.items():
        short = [text for text in public[name] if len(text) <= SHORT]
        texts += rng.sample(short, min(count, len(short)))
    taught = [text.split() for _ in range(3) for text, _ in taught_recency(rng)]
    endings = taught + [text.split() for text in rng.sample(texts, len(taught) // 2)]
    for _ in range(SPLICES):
        first, last = rng.choice(taught), rng.choice(endings)
        start, end = first[: rng.randint(1, len(first))], last[-rng.randint(1, 4) :]
        texts.append(" ".join([*start, *end]).replace("? ", " ").replace(". ", " "))
    reader, rows = SentenceReader(), list[Row]()
    texts.sort(key=len)
    for place in range(0, len(texts), BATCH):
        batch = texts[place : place + BATCH]
        with torch.no_grad():
            chances = (teacher([reader.read(text) for text in batch]) + LEANING).sigmoid()
        rows += zip(batch, chances.tolist(), strict=True)
    return rows


def distilled(labels: Sequence[Row], public: Public, rng: random.Random) -> Network:
    def rows() -> list[Row]:
        own = (row for _ in range(TAUGHT_REPEATS) for row in taught_recency(rng))
        every = [*own, *_lasting(public, rng), *rng.sample(labels, len(labels) // 2)]
        told = [(chatty(text, rng, STORY_SHARE), label) for text, label in every]
        told += [(chatty("", rng, 1), 0.0) for _ in range(STORIES)]
        return [(_as_typed(text, rng), label) for text, label in told]

    _fit(network := Network(), rows, EPOCHS, BATCH, RATE, rng)
    return network


def _fit(
    model: nn.Module,
    rows: Callable[[], list[Row]],
    epochs: int,
    size: int,
    rate: float,
    rng: random.Random,
) -> None:
    """Each pass draws its rows afresh. The rate rises for a moment, and then falls to 0."""
    optimizer = torch.optim.AdamW(model.train().parameters(), rate, weight_decay=0.05)
    reader = SentenceReader()
    for epoch in range(epochs):
        read = [(reader.read(text), float(label)) for text, label in rows()]
        read.sort(key=lambda row: max(map(len, row[0])) + 6 * rng.random())
        batches = [read[start : start + size] for start in range(0, len(read), size)]
        for step, batch in enumerate(rng.sample(batches, len(batches)), 1):
            done = (epoch + step / len(batches)) / epochs
            optimizer.param_groups[0]["lr"] = rate * min(20 * done, 1 - done)
            labels = 0.02 + 0.96 * torch.tensor([label for _, label in batch])
            optimizer.zero_grad()
            loss = binary_cross_entropy_with_logits(model([text for text, _ in batch]), labels)
            loss.backward()  # type: ignore[no-untyped-call]
            optimizer.step()
    model.eval()


def read_public(data: Path) -> Public:
    public: Public = {name: [] for name in PUBLIC}
    for name, texts in public.items():
        for _, row in numbered_rows(data / f"{name}.jsonl.gz", limit=MAX_BYTES):
            text = (row.get("prompt") or row["question"]).strip()
            if 0 < len(text) <= LONG and (row.get("split") or split_of(text)) == "train":
                texts.append(text)
    return public


def _lasting(public: Public, rng: random.Random) -> list[Row]:
    drawn = (rng.choices(public[name], k=count) for name, (count, _) in PUBLIC.items())
    return [(text, 0.0) for texts in drawn for text in texts]


def _as_typed(text: str, rng: random.Random) -> str:
    """Some people leave out the marks between sentences, and some drop a letter."""
    if (draw := rng.random()) < 0.5:
        text = _MARKS.sub("", text) if draw < 0.3 else text.replace(". ", ", ")
    if rng.random() < 0.1:
        place = rng.randrange(len(text) or 1)
        text = text[:place] + text[place + 1 :]
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the model behind needs_recent.")
    parser.add_argument("data", type=Path, help="a folder with outcomes/ and traffic/")
    parser.add_argument("out", type=Path, help="the .npz file to write")
    given = parser.parse_args()
    try:
        np.savez_compressed(given.out, **train(given.data).stored())
    except HallucibotError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()

"""Question to the graph's inputs. Training and serving share this, so they cannot differ."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer
from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

from hallucibot_guard.question.types import Question, Scenario
from hallucibot_guard.risk.cues import MAX_SOURCE_CHARACTERS, Lexicon, cues, for_each_word
from hallucibot_guard.tools.read_only import read_only
from hallucibot_guard.tools.text import well_formed

Words = tuple[list[str], list[list[int]]]
_NEEDS_NO_NORMALIZING = re.compile(r"[ -@\[-~]*")
_WORD = re.compile(r"[a-z0-9]+|\S")
MAX_CHARACTERS = 2000
MAX_CHOICES = 10
CHOICE_CHARACTERS, CHOICE_TOKENS = 300, 20
NOT_A_WORD = 17
"""The highest level of rarity. Words take 1 to 16, and the tag 0."""

Inputs = dict[str, NDArray[Any]]
_PLEASE = re.compile(r"(?:, ?)?\b(?:please|pls|kindly)\b,?")
_OPENING = re.compile(
    r"(?:(?:hi|hello|hey)(?: there)?[,!.] )?"
    r"(?:(?:(?:can|could|would) you tell me|tell me|do you know|i(?: would|'d) like to know)[,:]? "
    r"(?=(?:who|what|when|where|which|why|how)\b))?"
)
_OPENERS = ("hi", "he", "can ", "could ", "would ", "tell ", "do ", "i ", "i'")
"""How each match of `_OPENING` begins."""
_THANKS = re.compile(r"[?.!,] (?:many thanks|thanks|thank you)(?: a lot| in advance)?$")
_CLOSING_MARKS = "?.!,:; "


class WordReader:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer, self._model = tokenizer, tokenizer.model
        self._pieces = for_each_word(self._pieces_of)
        self._is_bert = (
            isinstance(self._model, WordPiece)
            and isinstance(tokenizer.normalizer, BertNormalizer)
            and isinstance(tokenizer.pre_tokenizer, BertPreTokenizer)
            and all(token.special for token in tokenizer.get_added_tokens_decoder().values())
        )

    def read(self, text: str) -> Words:
        """Most of the tokenizer's time goes on Unicode and offsets, which plain ASCII can skip."""
        if not (self._is_bert and _NEEDS_NO_NORMALIZING.fullmatch(text)):
            return self.read_fully(text)
        words = _WORD.findall(text)
        return words, self._pieces(words)

    def _pieces_of(self, word: str) -> list[int]:
        return [token.id for token in self._model.tokenize(word)]

    def read_fully(self, text: str) -> Words:
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        words, tokens, last = list[str](), list[list[int]](), -1
        for word, token, (start, end) in zip(
            encoding.word_ids, encoding.ids, encoding.offsets, strict=True
        ):
            if (word or 0) != last:
                last, first = word or 0, start
                words.append("")
                tokens.append([])
            words[-1] = text[first:end].strip()
            tokens[-1].append(token)
        return words, tokens


@read_only
class Encoded:
    """One question, as a static reader takes it."""

    ids: list[int]
    rarity: list[int]
    choices: list[list[int]]
    cues: list[float]


def choice_table(rows: Sequence[Encoded]) -> NDArray[np.int64]:
    """[question, choice, token], padded with 0."""
    longest = max((len(choice) for row in rows for choice in row.choices), default=1)
    shape = len(rows), max(len(row.choices) for row in rows) or 1, longest or 1
    table = np.zeros(shape, np.int64)
    for number, row in enumerate(rows):
        for place, choice in enumerate(row.choices):
            table[number, place, : len(choice)] = choice
    return table


def bounded(text: str) -> str:
    """Keep both ends of a long text: a question stands at one of them."""
    if len(text) > MAX_CHARACTERS:
        text = f"{text[: MAX_CHARACTERS // 2]} {text[-MAX_CHARACTERS // 2 :]}"
    return well_formed(text)


def stacked(rows: Sequence[Inputs]) -> Inputs:
    """One batch, padded with 0."""
    batch = {}
    for name, first in rows[0].items():
        shape = np.max([row[name].shape[1:] for row in rows], 0)
        batch[name] = np.zeros((len(rows), *shape), first.dtype)
        for number, row in enumerate(rows):
            batch[name][number][tuple(map(slice, row[name].shape[1:]))] = row[name][0]
    return batch


class QuestionEncoder:
    def __init__(self, tokenizer: Tokenizer, tags: Mapping[Scenario, str], max_tokens: int) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # A typed "[SEP]" is text, and must not act as the special token.
        tokenizer.encode_special_tokens = True
        self._tokenizer = tokenizer
        self._tags = tags
        self._max_tokens = max_tokens

    def encode(self, question: Question) -> list[int]:
        tag = self._tags[question.scenario]
        if tag and question.scenario == "multiple_choice" and question.choices:
            tag = f"{tag} {min(len(question.choices), MAX_CHOICES)}"
        # Some datasets never end a question with a mark; the model must not read that as risk.
        text = bounded(question.text).rstrip("?.! \t\r\n")
        return self._ends(self._tokenizer.encode(f"{tag}: {text}" if tag else text).ids)

    def inputs(self, question: Question) -> Inputs:
        """What the graph takes, for a batch of one."""
        ids = np.array([self.encode(question)], np.int64)
        return {"input_ids": ids, "attention_mask": np.ones_like(ids)}

    def _ends(self, values: list[int]) -> list[int]:
        if len(values) <= self._max_tokens:
            return values
        tail = self._max_tokens * 3 // 8
        return values[: self._max_tokens - tail] + values[-tail:]


class CueEncoder(QuestionEncoder):
    """Adds each word's rarity, the choices, and the cues."""

    def __init__(
        self, tokenizer: Tokenizer, tags: Mapping[Scenario, str], max_tokens: int, lexicon: Lexicon
    ) -> None:
        super().__init__(tokenizer, tags, max_tokens)
        self._lexicon, self._words = lexicon, WordReader(tokenizer)
        self._tag_ids = {scenario: self._ids(f"{tag}:") for scenario, tag in tags.items()}

    def encode(self, question: Question) -> list[int]:
        return self.encoded(question).ids

    def inputs(self, question: Question) -> Inputs:
        row = self.encoded(question)
        ids = np.array([row.ids], np.int64)
        return {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "rarity": np.array([row.rarity], np.int64),
            "choice_ids": choice_table([row]),
            "cues": np.array([row.cues], np.float32),
        }

    def encoded(self, question: Question) -> Encoded:
        text = plain(bounded(question.text))
        words, tokens = self._words.read(text)
        zipfs, tag = self._lexicon.zipfs(words), self._tag_ids[question.scenario]
        ids, rarity = [*tag], [0] * len(tag)
        for word, zipf, pieces in zip(words, zipfs, tokens, strict=True):
            ids += pieces
            rarity += [1 + int(2 * zipf) if word.isalpha() else NOT_A_WORD] * len(pieces)
        choices = _choices(question)
        found = cues(text, words, zipfs, choices, _sources(question), self._lexicon)
        choice_ids = [self._ids(choice)[:CHOICE_TOKENS] for choice in choices]
        return Encoded(self._ends(ids), self._ends(rarity), choice_ids, found)

    def _ids(self, text: str) -> list[int]:
        return [token for tokens in self._words.read(text)[1] for token in tokens]


def read_parts(question: Question) -> list[str]:
    """All that any encoder reads of a question."""
    counted = f"{question.scenario} {len(question.choices)}"
    return [counted, bounded(question.text), _sources(question), *_choices(question)]


def _choices(question: Question) -> list[str]:
    if question.scenario != "multiple_choice":
        return []
    given = question.choices[:MAX_CHOICES]
    return [well_formed(choice[:CHOICE_CHARACTERS]).lower().strip() for choice in given]


def _sources(question: Question) -> str:
    if question.scenario == "abstractive":
        return ""
    joined = " ".join(each[:MAX_SOURCE_CHARACTERS] for each in question.sources)
    return joined[:MAX_SOURCE_CHARACTERS].lower().strip()


def plain(text: str) -> str:
    lower = " ".join(text.lower().replace("\u2019", "'").split())
    is_polite = "please" in lower or "pls" in lower or "kindly" in lower
    bare = " ".join(_PLEASE.sub(" ", lower).split()) if is_polite else lower
    bare = bare.lstrip(":, ").rstrip(_CLOSING_MARKS)
    if bare.startswith(_OPENERS) and (opening := _OPENING.match(bare)):
        bare = bare[opening.end() :]
    return (_THANKS.sub("", bare) if "thank" in bare else bare).rstrip(_CLOSING_MARKS) or lower

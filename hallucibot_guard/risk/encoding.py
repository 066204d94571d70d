"""Question to token ids. Training and serving share this, so they cannot disagree."""

from collections.abc import Mapping

from tokenizers import Tokenizer

from hallucibot_guard.question.types import Question, Scenario
from hallucibot_guard.text import well_formed

MAX_CHARACTERS = 2000
MAX_CHOICES = 10


def bounded(text: str) -> str:
    """Keep both ends of a long text: a question stands at one of them."""
    if len(text) > MAX_CHARACTERS:
        text = f"{text[: MAX_CHARACTERS // 2]} {text[-MAX_CHARACTERS // 2 :]}"
    return well_formed(text)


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
        if question.scenario == "multiple_choice" and question.choices:
            tag = f"{tag} {min(len(question.choices), MAX_CHOICES)}"
        # Some datasets never end a question with a mark; the model must not read that as risk.
        text = bounded(question.text).rstrip("?.! \t\r\n")
        ids: list[int] = self._tokenizer.encode(f"{tag}: {text}").ids
        if len(ids) <= self._max_tokens:
            return ids
        tail = self._max_tokens * 3 // 8
        return ids[: self._max_tokens - tail] + ids[-tail:]

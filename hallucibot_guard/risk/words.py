"""A text's words, each with its tokens."""

import re

from tokenizers import Tokenizer
from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

Words = tuple[list[str], list[list[int]]]
_NEEDS_NO_NORMALIZING = re.compile(r"[ -@\[-~]*")
_WORD = re.compile(r"[a-z0-9]+|\S")


class WordReader:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer, self._model = tokenizer, tokenizer.model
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
        words, whole, split = _WORD.findall(text), self._model.token_to_id, self._model.tokenize
        return words, [
            [token.id for token in split(word)] if (found := whole(word)) is None else [found]
            for word in words
        ]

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

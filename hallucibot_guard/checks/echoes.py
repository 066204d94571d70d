"""Where a premise echoes its claim. So the model need not find "fourteen days" in "2 weeks", and
can see whether the claim's words stand around its own value or around another."""

import re
from collections.abc import Iterable, Iterator, Sequence

from hallucibot_guard.checks.values import Value
from hallucibot_guard.meaning.words import thesaurus
from hallucibot_guard.retrieval.ranker import terms_of

ECHOES = ("said", "meant", "opposed", "wanted", "cited", "cited later", "rival", "theirs")
"""A word of the claim, its synonym or its opposite, and a word of the question. Then the claim's
first value, another of its values, one of the same kind, and one of the question's."""
Echo = tuple[int, int, str]

_WORD = re.compile(r"[^\W\d_]{2,}")


class Echoes:
    """Of one claim, and of the question that it answers."""

    def __init__(
        self, claim: str, values: Sequence[Value], asked: Iterable[str], theirs: Sequence[Value]
    ) -> None:
        self._values, self._theirs = values, theirs
        words = [word for word in _WORD.findall(claim.lower()) if terms_of(word)]
        lemmas = frozenset[str]().union(*map(thesaurus().lemmas, words))
        self._terms = dict.fromkeys(asked, "wanted")
        for name, related in (
            ("meant", thesaurus().same(lemmas) | lemmas),
            ("opposed", thesaurus().opposite(lemmas)),
            ("said", words),
        ):
            self._terms |= dict.fromkeys(terms_of(" ".join(related)), name)

    def found_in(self, text: str, values: Iterable[Value], offset: int) -> Iterator[Echo]:
        """`text` starts at `offset` in the premise. A later echo covers an earlier."""
        for word in _WORD.finditer(text):
            for term in terms_of(word[0])[:1]:
                if name := self._terms.get(term):
                    yield offset + word.start(), offset + word.end(), name
        named = [(each, name) for each in values if (name := self._of_value(each))]
        # A value may be read in two ways, of which the closer one counts.
        for each, name in sorted(named, key=lambda pair: -ECHOES.index(pair[1])):
            yield offset + each.start, offset + each.end, name

    def _of_value(self, value: Value) -> str | None:
        for number, own in enumerate(self._values):
            if own.equals(value) or own.rounds(value):
                return "cited later" if number else "cited"
        if any(map(value.equals, self._theirs)):
            return "theirs"
        return "rival" if any(map(value.is_like, self._values)) else None

"""The words that an answer offers, each with the cues that tell whether it carries the facts."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hallucibot_guard.meaning.vocabulary import FUNCTION, LIGHT
from hallucibot_guard.risk.cues import english
from hallucibot_guard.risk.encoding import bounded

Span = tuple[int, int]
Floats = NDArray[np.float64]
STEM = 5
"""Words that begin with as many equal letters are taken for one word."""

# Scripts that put no space between words are read a character at a time.
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_LETTER = r"[^\s\d\x00-@\[-`{-\xbf\u2000-\u2bff\u3000-\u9fff\uff00-\uffef\U0001f000-\U0001faff]"
WORD = re.compile(rf"{_LETTER}+|\d+(?:[.,:]\d+)*|[{_UNSPACED}]")
_CODE = re.compile(r"```.*?(?:```|\Z)", re.S)
_NO_WORDS = re.compile(r"(?m:^[ \t]{0,8}\d{1,2}[.)](?= \S))|\[\^?\d[\d, ]{0,20}\]")
_BREAK = re.compile(
    r"[.!?](?<!\b[A-Z]\.)(?<!\b(?:Mr|Dr|St|Mt|Jr|No|vs)\.)[\"')*_\u201d]{0,3}(?:\s+|\Z)"
    r"|[\n;\u3002\uff01\uff1f]|, (?=(?:however|pero|mais|aber|mas?)\b)"
    r"| (?=(?:but|though|although)\b)"
)
_FIRST_PERSON = r"\b(?:i|we)(?:'m|'re| am| are| was)? (?:\w+ly |just |still )?"
_DECLINES = re.compile(
    rf"{_FIRST_PERSON}(?:(?:do|did|can|could|wo|will|have|would) ?(?:not|n?'t)|not|un(?:able|sure"
    r"|certain|aware)|(?:have|found|see) no|lack)\b"
    r"(?! (?:think|believe|recommend|\w+ (?:if|that) it\b))"
    r"|^\W{0,4}(?:sorry\W+)?(?:not sure|no idea|unknown|unsure|don't know)\W*$"
    r"|\b(?:no|not enough|insufficient) (?:\w+ ){0,2}(?:information|records?|data|mention)\b"
    r"|\b(?:impossible|not possible|hard|difficult) (?:for me )?to (?:say|know|answer|determine)"
    r"|\b(?:context|passages?|documents?|sources?|text) (?:\w+ )?do(?:es)?(?: not|n't) "
    r"|\bcannot be (?:answered|determined)|\b(?:beyond|outside)(?: of)? my\b"
    r"|\bno (?:lo )?(?:sé|tengo|puedo|estoy segur)|\bje n(?:e |')\w+ (?:\w+ )?(?:pas|aucune?)\b"
    r"|\b(?:weiß|kann|habe) ich (?:\w+ ){0,3}(?:nicht|keine)|\bich (?:weiß|kann|habe|bin) (?:\w+ )"
    r"{0,3}(?:nicht|keine)|\bnão (?:sei|tenho|posso)|\bnon (?:lo )?(?:so|ho|posso)\b"
    r"|\bik (?:\w+ ){1,3}(?:niet|geen)|\bweet ik niet|\bnie wiem|не (?:знаю|могу)|у меня нет"  # noqa: RUF001
    r"|不知道|不确定|不清楚|我无法|[わ分]かりません|知りません|모르겠|모릅니다"
)
_GUESSES = re.compile(
    r"\b(?:think|believe|guess|recall|probably|likely|perhaps|maybe|suspect|hunch)\b"
)
_REGRETS = re.compile(
    r"\b(?:sorry|apolog|afraid|question|training|cut-?off|my (?:last|knowl)|language model|an ai\b"
    r"|siento|désolé|leid\b|desculp|dispiace|извин)|抱歉|对不起|すみません|申し訳|죄송"
)
_FIGURE = re.compile(r"\d")
_ADVISES = re.compile(
    r"\b(?:you|your|my|i|please|try|check\w*|consult\w*|search\w*|visit\w*|contact\w*|refer|ask"
    r"|look\w*|recommend\w*|suggest\w*|sources?|websites?|archives?|databases?|records)\b"
    r"|\b(?:recom|consul|verifi|vérifi|empfehl|sugier|suggér|suggeri)|建议|ください"
)
_PERSONAL = frozenset("i me my we us our you your".split())  # noqa: SIM905
_LINKING = frozenset("is was are were be called named as".split())  # noqa: SIM905
_POLAR = frozenset({"yes", "no", "true", "false"})
_WANTS = (
    re.compile(r"\bor\b"),
    re.compile(r"\b(?:when|how (?:many|much|old|long)|year|date|number)\b"),
    re.compile(r"\b(?:who|whose|where|name)\b"),
)


@dataclass(frozen=True, slots=True)
class Words:
    spans: list[Span]
    cues: Floats
    """A row for each word."""
    is_number: NDArray[np.bool_]
    is_name: NDArray[np.bool_]
    """These two hold for what a plain statement adds to the question."""
    is_plain: NDArray[np.bool_]
    """It has neither a capital nor a digit."""
    clause: NDArray[np.intp]


def declines(answer: str) -> bool:
    """It says that it does not know, and offers nothing all the same."""
    return bool(WORD.search(answer)) and not _offered(answer)


def words_of(answer: str, question: str) -> Words | None:
    """None when it has none but code, and admissions of not knowing."""
    text = _NO_WORDS.sub(_blank, _CODE.sub(_blank, answer))
    clauses = _offered(text)
    found = [list(WORD.finditer(text, *clause)) for clause in clauses]
    if not (spans := [word.span() for words in found for word in words]):
        return None
    written = [word[0] for words in found for word in words]
    plain, asked = [word.lower() for word in written], bounded(question).lower()
    stems, echoed = [word[:STEM] for word in plain], {w[:STEM] for w in WORD.findall(asked)}
    first_place = dict(zip(reversed(stems), reversed(range(len(stems))), strict=True))
    before = [text[max(start - 2, 0) : start].strip()[-1:] for start, _ in spans]
    after = [text[end : end + 3].lstrip('*_"\u201d')[:1] for _, end in spans]

    sizes = np.array([len(words) for words in found])
    clause = np.repeat(np.arange(len(found)), sizes)
    opens = np.diff(clause, prepend=-1) > 0
    digit, capital, echo, function, light, personal, linking, polar = np.array(
        [
            [word[0].isdigit() for word in written],
            [word[0].isupper() for word in written],
            [stem in echoed for stem in stems],
            *([word in kind for word in plain] for kind in (FUNCTION, LIGHT, _PERSONAL, _LINKING)),
            [word in _POLAR for word in plain],
        ]
    )
    rarity = 1 - np.array(english().zipfs(plain)) / 7
    repeats = np.array([first_place[stem] for stem in stems]) < np.arange(len(stems))
    number, name = digit & ~echo & ~repeats, capital & ~opens & ~echo & ~function & ~repeats
    endings = [text[start:end].rstrip("\"')*_ \n")[-1:] for start, end in clauses]
    exclaims = np.array([mark in ("!", "\uff01") for mark in endings])[clause]
    asks = np.array([mark in ("?", "\uff1f") for mark in endings])[clause]

    def in_clause(flags: NDArray[np.bool_]) -> Floats:
        return np.asarray(np.bincount(clause, flags)[clause], float)

    facts, on_topic, new = number | name, echo & ~function, ~(echo | function | repeats)
    starts, places = np.array(spans)[:, 0], np.arange(len(spans))
    bold = [mark.start() for mark in re.finditer(r"\*\*", text)]
    brackets = [mark.start() for mark in re.finditer(r"[()]", text)]
    shape = np.array([digit, capital & ~opens, echo, function, rarity])
    edge = np.zeros((len(shape), 1))
    of_the_word = [
        *shape,
        *np.hstack([edge, shape[:, :-1]]) * ~opens,
        *np.hstack([shape[:, 1:] * ~opens[1:], edge]),
        *(capital & opens, opens, light, personal, repeats, polar, np.roll(linking, 1) & ~opens),
        np.log([end - start for start, end in spans]),
        np.searchsorted(bold, starts) % 2,
        np.searchsorted(brackets, starts) % 2,
        *([mark in marks for mark in before] for marks in (('"', "\u201c"), (":",), (",",))),
        *([mark in marks for mark in after] for marks in ((",",), (":",), ("'", "\u2019"))),
        np.append(opens[1:], True),
    ]
    counts = [
        *(sizes[clause], in_clause(on_topic), in_clause(facts), in_clause(personal)),
        *(places, clause, facts.cumsum() - facts, new.cumsum() - new, on_topic.cumsum()),
        *(facts.sum() - facts.cumsum(), new.sum() - new.cumsum()),
    ]
    of_the_whole = [rarity.mean(), function.mean(), capital.any(), bool(bold)]
    of_the_whole += [bool(pattern.search(asked)) for pattern in _WANTS]
    cues = np.vstack(
        [
            np.array([*of_the_word, exclaims, asks], float),
            np.log1p(np.minimum(counts, 60)),
            np.repeat(np.array(of_the_whole, float)[:, None], len(spans), 1),
        ]
    )
    states = ~(exclaims | asks)
    return Words(spans, cues.T, number & states, name & states, ~(capital | digit), clause)


def _offered(text: str) -> list[Span]:
    """Its clauses. Where one declines, only those are left that tell something all the same."""
    ends = [mark.end() for mark in _BREAK.finditer(text)]
    every = zip([0, *ends], [*ends, len(text)], strict=True)
    clauses = {span: _lower(text[slice(*span)]) for span in every if WORD.search(text, *span)}
    kept = [span for span, said in clauses.items() if not _DECLINES.search(said)]
    if len(kept) == len(clauses):
        return kept
    return [span for span in kept if _tells(text[slice(*span)].strip())]


def _tells(clause: str) -> bool:
    """Beside a refusal, most of what is said is an apology, or advice on where to look."""
    if clause.endswith(("?", "!")) or _REGRETS.search(said := _lower(clause)):
        return False
    return bool(_GUESSES.search(said) or _FIGURE.search(said)) or not _ADVISES.search(said)


def _lower(text: str) -> str:
    return text.replace("\u2019", "'").lower()


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])

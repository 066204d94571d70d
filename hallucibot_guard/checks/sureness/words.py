"""The words that an answer offers, each with the cues that tell whether it carries the facts."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from hallucibot_guard.meaning.vocabulary import FUNCTION, LIGHT
from hallucibot_guard.risk.cues import english
from hallucibot_guard.risk.encoding import bounded

Span = tuple[int, int]
Floats = NDArray[np.float64]
Places = NDArray[np.intp]
Characters = NDArray[np.str_]
MAX_LETTERS, STEM = 40, 5
"""Words that begin with `STEM` equal letters are taken for one word."""

# Scripts that put no space between words are read a character at a time.
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_SIGNS = r"\x00-@\[-`{-\xbf\u060c\u061f\u0964\u2000-\u2bff\uff00-\uffef\U0001f000-\U0001faff"
WORD = re.compile(rf"[^\s\d\u3000-\u9fff{_SIGNS}]+|\d+(?:[.,:]\d+)*|[{_UNSPACED}]")
_CODE = re.compile(r"```.*?(?:```|\Z)", re.S)
_NO_WORDS = re.compile(r"(?m:^[ \t]{0,8}\d{1,2}[.)](?= \S))|\[\^?\d[\d, ]{0,20}\]")
_BREAK = re.compile(
    r"[.!?](?<!\b[A-Z]\.)(?<!\b(?:Mr|Dr|St|Mt|Jr|No|vs)\.)[\"')*_\u201d]{0,3}(?:\s+|\Z)"
    r"|[\n;\u3002\uff01\uff1f]|, (?=(?:however|pero|mais|aber|mas?)\b)"
    r"| (?=(?:but|though|although)\b)"
)
_KNOWING = (
    "know|knowledge|sure|certain|aware|familiar|idea|clue|recall|remember|guess|speculate|answer"
    "|tell|say|help|assist|find|determine|verify|confirm|provide|access|ability|information|data"
    "|details?|records?|context"
)
_ADMISSIONS = (
    r"(?:i|we)(?:'m|'re|'d| am| are| was)? (?:\w+ly |just |still |rather )?(?:(?:do|did|can|could"
    r"|wo|will|have|would) ?(?:not |n?'t )|not |unable |(?:have|found|see) no |lack |un(?=[sca]))"
    rf"(?:\S+ ){{0,4}}?(?:{_KNOWING})\b(?! (?:if|that) it\b)",
    r"(?:not|isn't) (?:something i|(?:available|known) to me)\b",
    r"(?:no|not enough|insufficient) (?:\w+ ){0,2}(?:information|records?|data|mention)\b",
    r"(?:impossible|not possible|hard|difficult) (?:for me )?to (?:say|know|answer|determine)",
    r"(?:context|passages?|documents?|sources?|text) (?:\w+ )?do(?:es)?(?: not|n't) ",
    r"cannot be (?:answered|determined)|(?:beyond|outside)(?: of)? my\b",
    r"no (?:lo )?(?:sé|tengo (?:\w+ )?informaci|estoy segur)|je ne (?:le )?sais pas|pas sûr",
    r"(?:weiß ich|ich weiß) (?:\w+ ){0,3}nicht|keine (?:ahnung|information)|nicht sicher",
    r"não (?:sei|tenho (?:\w+ )?informa)|non (?:lo )?so\b|nie wiem|pas (?:cette |d')information",
    r"(?:ik weet het|weet ik) niet|не знаю|нет информации",
)
_DECLINES = re.compile(rf"(?<!\w)(?=[bcdhijnopstwkн])(?:{'|'.join(_ADMISSIONS)})")
_DECLINES_UNSPACED = re.compile(
    "不知道|不确定|不清楚|无法回答|[わ分]かりません|知りません|모르겠|모릅니다"
)
_SHRUGS = re.compile(r"\W{0,4}(?:sorry\W+)?(?:not sure|no idea|unknown|unsure|don't know)\W*")
_GUESSES = re.compile(
    r"\b(?:think|believe|guess|recall|probably|likely|perhaps|maybe|suspect|hunch)\b"
)
_REGRETS = re.compile(
    r"\b(?:sorry|apolog|afraid|help|question|training|cut-?off|my (?:last|knowl)|an ai\b"
    r"|language model|siento|désolé|leid\b|desculp|dispiace|извин)"
    r"|抱歉|对不起|すみません|申し訳|죄송"
)
_PART = re.compile(r"(?:[^,]|,\d)+")
_SPECIFIC = re.compile(r"\d| [A-Z][a-z]")
_FIGURE = re.compile(r"\d")
_ADVISES = re.compile(
    r"\b(?:you (?:can|could|may|might|should|will)|(?:if|for) you|you'(?:d|ll)|me|my|i)\b"
    r"|\b(?:please|try|check\w*|consult\w*|search\w*|visit\w*|contact\w*|refer|ask"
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
    is_echo: NDArray[np.bool_]
    """The question has it too."""
    clause: Places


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
    stems, kinds = zip(*[_read(word[0][:MAX_LETTERS]) for word in chain(*found)], strict=True)
    asked = bounded(question).lower()
    echoed = {word[:STEM] for word in WORD.findall(asked)}
    first_place = dict(zip(reversed(stems), reversed(range(len(stems))), strict=True))
    starts, ends = np.fromiter(chain(*spans), np.intp).reshape(-1, 2).T
    before, after = _neighbours(text, starts, ends)

    sizes = np.array([len(words) for words in found])
    clause = np.repeat(np.arange(len(found)), sizes)
    opens = np.diff(clause, prepend=-1) > 0
    table = np.frombuffer(b"".join(kinds), np.uint8).reshape(len(kinds), -1).T
    digit, capital, function, light, personal, linking, polar = table[:-1].astype(bool)
    echo, rarity = np.fromiter(map(echoed.__contains__, stems), bool), 1 - table[-1] / 70
    places = np.arange(len(spans))
    repeats = np.fromiter(map(first_place.get, stems), np.intp) < places
    number, name = digit & ~echo & ~repeats, capital & ~opens & ~echo & ~function & ~repeats
    endings = [text[start:end].rstrip("\"')*_ \n")[-1:] for start, end in clauses]
    exclaims = np.array([mark in ("!", "\uff01") for mark in endings])[clause]
    asks = np.array([mark in ("?", "\uff1f") for mark in endings])[clause]

    def in_clause(flags: NDArray[np.bool_]) -> Floats:
        return np.asarray(np.bincount(clause, flags)[clause], float)

    facts, on_topic, new = number | name, echo & ~function, ~(echo | function | repeats)
    bold = [mark.start() for mark in re.finditer(r"\*\*", text)]
    brackets = [mark.start() for mark in re.finditer(r"[()]", text)]
    shape = np.array([digit, capital & ~opens, echo, function, rarity])
    edge = np.zeros((len(shape), 1))
    of_the_word = [
        *shape,
        *np.hstack([edge, shape[:, :-1]]) * ~opens,
        *np.hstack([shape[:, 1:] * ~opens[1:], edge]),
        *(capital & opens, opens, light, personal, repeats, polar, np.roll(linking, 1) & ~opens),
        np.log(ends - starts),
        np.searchsorted(bold, starts) % 2,
        np.searchsorted(brackets, starts) % 2,
        *((before == '"') | (before == "\u201c"), before == ":", before == ","),
        *(after == ",", after == ":", (after == "'") | (after == "\u2019")),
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
    is_item = np.array([mark.isalnum() for mark in endings])[clause] & (sizes[clause] <= 4)
    name |= capital & new & is_item
    return Words(spans, cues.T, number & states, name & states, ~(capital | digit), echo, clause)


def _neighbours(text: str, starts: Places, ends: Places) -> tuple[Characters, Characters]:
    """The character before each word, past a space, and the one after it, past closing marks."""
    characters = np.array([f"{text}    "]).view("U1")
    before, after = characters[starts - 1], characters[ends]
    before = np.where(np.char.isspace(before), characters[starts - 2], before)
    for skipped in (1, 2):
        closes = (after == "*") | (after == "_") | (after == '"') | (after == "\u201d")
        after = np.where(closes, characters[ends + skipped], after)
    return before, after


@lru_cache(8192)
def _read(word: str) -> tuple[str, bytes]:
    """Its stem, and a byte for each kind that it may be of, and for how common it is."""
    plain = word.lower()
    kinds = (plain in kind for kind in (FUNCTION, LIGHT, _PERSONAL, _LINKING, _POLAR))
    tenths = round(10 * english().zipfs([plain])[0])
    return plain[:STEM], bytes([word[0].isdigit(), word[0].isupper(), *kinds, tenths])


def _offered(text: str) -> list[Span]:
    """Its clauses. Where one declines, only those are left that tell something all the same."""
    ends = [mark.end() for mark in _BREAK.finditer(text)]
    every = zip([0, *ends], [*ends, len(text)], strict=True)
    clauses = [span for span in every if WORD.search(text, *span)]
    declining = [_declines(text[start:end]) for start, end in clauses]
    if not any(declining):
        return clauses
    kept = []
    for (start, end), does_decline in zip(clauses, declining, strict=True):
        parts = [(start, end)]
        if does_decline:  # "I don't know, maybe John Smith."
            parts = [p.span() for p in _PART.finditer(text, start, end) if _SPECIFIC.search(p[0])]
        kept += [part for part in parts if _tells(text[slice(*part)].strip())]
    return kept


def _declines(clause: str) -> bool:
    said = _lower(clause)
    return bool(
        _DECLINES.search(said) or _SHRUGS.fullmatch(said) or _DECLINES_UNSPACED.search(said)
    )


def _tells(clause: str) -> bool:
    """Beside a refusal, most of what is said is an apology, or advice on where to look."""
    if clause.endswith(("?", "!")) or _REGRETS.search(said := _lower(clause)) or _declines(clause):
        return False
    return bool(_GUESSES.search(said) or _FIGURE.search(said)) or not _ADVISES.search(said)


def _lower(text: str) -> str:
    return text.replace("\u2019", "'").lower()


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])

"""The words that an answer offers, each with the cues that tell whether it carries the facts.

A NumPy call costs more than its work on one answer's words, so several answers are read as one row
of words. No cue looks past its own answer.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, count, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import re2
from numpy.typing import NDArray

from hallucibot_guard.meaning.vocabulary import FUNCTION, LIGHT
from hallucibot_guard.risk.cues import english
from hallucibot_guard.risk.encoding import bounded
from hallucibot_guard.tools.text import well_formed

Span = tuple[int, int]
Floats = NDArray[np.float32]
Places = NDArray[np.intp]
Flags = NDArray[np.bool_]
MAX_LETTERS, STEM = 40, 5
"""Words that begin with `STEM` equal letters are taken for one word."""
_GAP = " " * 4
"""It follows each answer, and is wider than a word looks for marks."""

# Scripts that put no space between words are read a character at a time.
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_SIGNS = r"\x00-@\[-`{-\xbf\u060c\u061f\u0964\u2000-\u2bff\uff00-\uffef\U0001f000-\U0001faff"
WORD = re.compile(rf"([^\s\d\u3000-\u9fff{_SIGNS}]+|\d+(?:[.,:]\d+)*|[{_UNSPACED}])")
_FIRST_LETTERS = itemgetter(slice(MAX_LETTERS))
_BOLD, _BRACKET = re.compile(r"\*\*"), re.compile(r"[()]")
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
# For each character, whether it is a space, or closes; and three marks before a word, three after.
_MARKS = np.zeros((0x3002, 8), bool)
for _column, _kind in enumerate((_SPACES, '*_"\u201d', '"\u201c', ":", ",", ",", ":", "'\u2019")):
    _MARKS[[*map(ord, _kind)], _column] = True
_CODE = re.compile(r"```.*?(?:```|\Z)", re.S)
_NO_WORDS = re.compile(r"(?m:^[ \t]{0,8}\d{1,2}[.)](?= \S))|\[\^?\d[\d, ]{0,20}\]")
_AFTER_A_STOP = r"[\"')*_\u201d]{0,3}(?:\s+|\Z)"
# Each branch opens with one plain character, which lets `re` skip ahead to those.
_BREAK = re.compile(
    rf"\.(?<!\b[A-Z]\.)(?<!\b(?:Mr|Dr|St|Mt|Jr|No|vs)\.){_AFTER_A_STOP}"
    rf"|!{_AFTER_A_STOP}|\?{_AFTER_A_STOP}|\n|;|\u3002|\uff01|\uff1f"
    r"|, (?=(?:however|pero|mais|aber|mas?)\b)"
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
_SHRUG = "not sure|no idea|unknown|unsure|don't know"
_SHRUGS = re.compile(rf"\W{{0,4}}(?:sorry\W+)?(?:{_SHRUG})\W*")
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


class Answered(NamedTuple):
    text: str
    question: str


@dataclass(frozen=True, slots=True)
class Words:
    """Each array has a row for each word."""

    answer: Places
    """Which of the answers has it."""
    spans: Places
    """Where it starts and ends in that answer."""
    cues: Floats
    is_number: Flags
    is_name: Flags
    """These two hold for what a plain statement adds to the question."""
    is_plain: Flags
    """It has neither a capital nor a digit."""
    is_echo: Flags
    """The question has it too."""
    clause: Places
    runs: list[slice]
    """The rows of each answer that has any."""


def declines(answer: str) -> bool:
    """It says that it does not know, and offers nothing all the same."""
    return _may_decline(answer) and bool(WORD.search(answer)) and not _offered(answer)


def words_of(answers: Sequence[Answered]) -> Words | None:
    """None when they have none but code, and admissions of not knowing."""
    texts = [_NO_WORDS.sub(_blank, _CODE.sub(_blank, each.text)) for each in answers]
    text = _GAP.join([*texts, ""])
    origins = [*accumulate((len(each) + len(_GAP) for each in texts), initial=0)]
    clauses = [
        (origin + start, origin + end)
        for each, origin in zip(texts, origins, strict=False)
        for start, end in _offered(each)
    ]
    pieces = WORD.split(_only(text, clauses))
    if not (words := pieces[1::2]):
        return None
    spans = np.fromiter(map(len, pieces), np.intp, len(pieces) - 1).cumsum().reshape(-1, 2)
    starts, ends, places = spans[:, 0], spans[:, 1], np.arange(len(words))
    bounds = starts.searchsorted(origins)
    runs = [slice(*run) for run in pairwise(bounds.tolist())]
    answer = np.arange(len(answers)).repeat(bounds[1:] - bounds[:-1])
    origin, first, past = np.array(origins)[answer], bounds[answer], bounds[1:][answer]

    stems, kinds = zip(*map(_read, map(_FIRST_LETTERS, words)), strict=True)
    table = np.frombuffer(b"".join(kinds), np.uint8).reshape(len(kinds), -1).T
    digit, capital, function, light, personal, linking, polar = table[:-1].astype(bool, order="C")
    questions, rarity = [bounded(each.question).lower() for each in answers], 1 - table[-1] / 70
    echo, repeats = _said_before(stems, runs, questions)

    clause = np.array([end for _, end in clauses]).searchsorted(starts, "right")
    sizes = np.bincount(clause)[clause]
    breaks = np.ones(len(words) + 1, bool)
    breaks[1:-1] = clause[1:] != clause[:-1]
    opens, closes, follows = breaks[:-1], breaks[1:], ~breaks[:-1]
    endings = [text[start:end].rstrip("\"')*_ \n")[-1:] for start, end in clauses]
    moods = [(mark in ("!", "\uff01"), mark in ("?", "\uff1f"), mark.isalnum()) for mark in endings]
    exclaims, asks, is_bare = np.array(moods).T.take(clause, 1)

    fresh = ~(echo | repeats)
    new, on_topic = fresh & ~function, echo & ~function
    number, name = digit & fresh, capital & follows & new
    facts = number | name
    shape = np.zeros((5, len(words) + 2), np.float32)
    shape[:, 1:-1] = digit, capital & follows, echo, function, rarity
    of_the_word = [
        *(capital & opens, opens, light, personal, repeats, polar, linking[places - 1] & follows),
        np.log(ends - starts),
        _is_within(_BOLD, text, starts, origin),
        _is_within(_BRACKET, text, starts, origin),
    ]
    earlier, later = _around(np.array([facts, new, on_topic, opens]), first, past)
    counts = [
        *(sizes, *(np.bincount(clause, flags)[clause] for flags in (on_topic, facts, personal))),
        *(places - first, earlier[3] - follows, *earlier[:2], earlier[2] + on_topic, *later[:2]),
    ]
    means = [np.bincount(answer, each)[answer] / (past - first) for each in (rarity, function)]
    wording = [["**" in each for each in texts]]
    wording += [[bool(pattern.search(each)) for each in questions] for pattern in _WANTS]
    of_the_whole = [*means, np.bincount(answer, capital)[answer] > 0]
    of_the_whole += [*np.array(wording).take(answer, 1)]
    cues = np.concatenate(
        [
            *(shape[:, 1:-1], shape[:, :-2] * follows, shape[:, 2:] * ~closes),
            np.array(of_the_word, np.float32),
            _neighbours(text, starts, ends),
            (closes, exclaims, asks),
            np.log1p(np.minimum(np.array(counts, np.float32), 60)),
            np.array(of_the_whole, np.float32),
        ]
    )
    name |= capital & new & is_bare & (sizes <= 4)
    states = ~(exclaims | asks)
    return Words(
        *(answer, spans - origin[:, None], cues.T, number & states, name & states),
        *(~(capital | digit), echo, clause, [run for run in runs if run.start < run.stop]),
    )


def _said_before(
    stems: Sequence[str], runs: Sequence[slice], questions: Sequence[str]
) -> tuple[Flags, Flags]:
    """For each word, whether its question has it, and whether its answer has had it already."""
    echoes: list[bool] = []
    firsts: list[int] = []
    for run, question in zip(runs, questions, strict=True):
        asked = {word[:STEM] for word in WORD.findall(question)}
        echoes += map(asked.__contains__, stems[run])
        seen: dict[str, int] = {}
        firsts += map(seen.setdefault, stems[run], count(run.start))
    return np.frombuffer(bytes(echoes), bool), np.fromiter(firsts, np.intp) < np.arange(len(stems))


def _around(flags: Flags, first: Places, past: Places) -> tuple[Places, Places]:
    """For each row of flags: how many are set before each word, and after it, within its answer."""
    so_far = np.zeros((len(flags), len(first) + 1), np.intp)
    flags.cumsum(1, out=so_far[:, 1:])
    return so_far[:, :-1] - so_far.take(first, 1), so_far.take(past, 1) - so_far[:, 1:]


def _only(text: str, clauses: list[Span]) -> str:
    """With spaces in place of the rest."""
    pairs = pairwise([(0, 0), *clauses])
    return "".join([text[start:end].rjust(end - last) for (_, last), (start, end) in pairs])


def _is_within(mark: re.Pattern[str], text: str, starts: Places, origins: Places) -> Flags:
    """Whether an odd number of them stands between each origin and its start."""
    if not (found := [each.start() for each in mark.finditer(text)]):
        return np.zeros(len(starts), bool)
    before_start, before_origin = np.searchsorted(found, [starts, origins])
    return np.array((before_start - before_origin) & 1, bool)


def _neighbours(text: str, starts: Places, ends: Places) -> Flags:
    """Which mark comes before each word, past a space, and which after it, past closing marks."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    marks = _MARKS.take(codes, 0, mode="clip")
    is_space, closes = marks.T[:2]
    before, after = starts - 1 - is_space[starts - 1], ends + closes[ends]
    return np.concatenate(
        [marks.take(before, 0).T[2:5], marks.take(after + closes[after], 0).T[5:]]
    )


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
    clauses = [*pairwise([0, *ends, len(text)])]
    if not _may_decline(text):
        return clauses
    clauses = [span for span in clauses if WORD.search(text, *span)]
    declining = [_declines(text[slice(*span)]) for span in clauses]
    if not any(declining):
        return clauses
    kept = []
    for (start, end), does_decline in zip(clauses, declining, strict=True):
        parts = [(start, end)]
        if does_decline:  # "I don't know, maybe John Smith."
            parts = [p.span() for p in _PART.finditer(text, start, end) if _SPECIFIC.search(p[0])]
        kept += [part for part in parts if _tells(text[slice(*part)].strip())]
    return kept


def _may_decline(text: str) -> bool:
    """One quick pass rules out most answers."""
    return bool(_any_admission().search(well_formed(_lower(text)).encode()))


@cache
def _any_admission() -> Any:
    """It matches a little more than the patterns do, as RE2 cannot look ahead, and its words are
    ASCII."""
    every = "|".join([*_ADMISSIONS, _SHRUG, _DECLINES_UNSPACED.pattern])
    loose = re.sub(r"\(\?[=!](?:[^()]|\([^()]*\))*\)|\\b", "", every).replace(r"\w", "[^ ]")
    return re2.compile(loose.encode())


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

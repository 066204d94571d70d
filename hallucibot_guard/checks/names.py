"""Whether a document speaks against the name of a person, a company, a skill or a drug."""

import re

from propcache.api import cached_property
from rapidfuzz import process
from rapidfuzz.distance import OSA

from hallucibot_guard.checks.provenance import listed
from hallucibot_guard.meaning.words import folded, thesaurus
from hallucibot_guard.risk.cues import english

RARE_BELOW, COMMON_FROM = 3.6, 5.5

_PARTIES = listed(
    "name vendor supplier seller buyer merchant customer client company organization organisation "
    "employer author sender recipient person people contact patient doctor physician provider "
    "landlord tenant party owner assignee attendee presenter speaker participant passenger guest "
    "ceo manager agent retailer store hotel school university institution first last full surname "
    "shipper consignee insured payee payer employee candidate applicant member student holder user "
    "beneficiary signatory witness product"
)
_KNOWN = listed(
    "city town location place origin destination from to port airport station address airline "
    "carrier bank brand make manufacturer network title item test condition diagnosis complaint"
)
"""A model knows these from a code, or by another name."""
_TERMS = listed("skill medication medicine med drug allergy")
_FILLERS = listed(
    "and the for inc ltd llc corp corporation company limited incorporated gmbh plc mrs prof "
    "doctor unknown none not null unspecified anonymous other user customer unassigned provided "
    "available und team platforms technologies holdings group systems"
)
_IDEOGRAPHS = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]{2,40}")
_WORD = re.compile(r"[^\W\d_]+")


def is_plain(word: str) -> bool:
    return bool(thesaurus().parts_of_speech(thesaurus().lemmas(word)))


class Names:
    def __init__(self, text: str, *, is_foreign: bool) -> None:
        self._text, self._is_foreign = folded(text), is_foreign
        self._lower = self._text.casefold()

    def doubts(self, name: str, subject: str) -> bool:
        """If its words are not there. The model may complete a name that the text only begins."""
        if subject in _KNOWN or (subject not in _PARTIES and self._is_foreign):
            return False
        name = folded(name[:200])
        if subject in _PARTIES and _IDEOGRAPHS.fullmatch(name):
            return bool(_IDEOGRAPHS.search(self._text)) and name[-2:] not in self._text
        written = (w for w in _WORD.findall(name) if len(w) > 2 and w[0].isupper())
        words = [w.casefold() for w in written if not (w.isupper() and len(w) <= 5)]
        words = [word for word in words if word not in _FILLERS]
        absent = [word for word in words if not self._has(word)]
        if not absent or self._is_abbreviated(" ".join(words)):
            return False
        if name.isascii() and re.search(r"[\u0370-\u1dff\u3040-\ud7af]{2}", self._text):
            return False  # It may be spelled out from another script.
        if subject in _TERMS:
            return absent == words and min(english().zipfs(absent)) < RARE_BELOW
        if subject not in _PARTIES:  # A label that the model chose has plain words in it.
            return len(words) > 1 and words[0] in absent and not any(map(is_plain, absent))
        if 2 * len(absent) < len(words) or words[0] in absent:
            return 2 * len(absent) >= len(words)
        return bool(
            re.search(rf"(?i:{words[0]}) [A-Z]\w\w|[A-Z]{{3}}[ /,]+{words[0].upper()}", self._text)
        )

    @cached_property
    def _words(self) -> set[str]:
        """A scan may have a zero for an O."""
        return {*_WORD.findall(f"{self._lower} {self._lower.replace('0', 'o')}")}

    @cached_property
    def _short(self) -> set[str]:
        """Words in capitals or with no vowels, which may stand for longer ones."""
        found = {*re.findall(r"\b(?:[A-Z]{2,4}|[A-Za-z][^\W\daeiou]{1,4})\b", self._text)}
        return {
            w for w in map(str.lower, found - {"JSON"}) if english().zipfs([w])[0] < COMMON_FROM
        }

    def _has(self, word: str) -> bool:
        """It may be misspelt there, be cut short as "Univ." is, or be part of a host's name."""
        forms = (word.removesuffix("s"), f"{word[0]}{len(word) - 2}{word[-1]}")  # As in "k8s".
        if word in self._words or any(each in self._lower for each in forms):
            return True
        is_cut = any(word[:n] in self._words for n in range(4, len(word)))
        slips = 1 + (len(word) > 9)
        is_alike = process.extractOne(word, self._words, scorer=OSA.distance, score_cutoff=slips)
        return is_cut or bool(is_alike and len(word) > 5) or self._is_abbreviated(word)

    def _is_abbreviated(self, name: str) -> bool:
        """As "MIT" and "Mktp" are: the same first letter, and the others in their order."""
        shorts = ((short, iter(name)) for short in self._short if short[0] == name[0])
        return any(all(letter in letters for letter in short) for short, letters in shorts)

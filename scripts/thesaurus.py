"""Rebuild the thesaurus of the rewrite's meaning guard from WordNet 3.0.

Usage: python scripts/thesaurus.py /usr/share/wordnet   (Debian's wordnet-base)
"""

import gzip
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from wordfreq import zipf_frequency

FOLDER = Path(__file__).parents[1] / "hallucibot_guard/meaning"
PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
MIN_ZIPF = 2.6
SAME_SENSES, NEAR_SENSES = 3, 4
DERIVED, OPPOSITE = ("+", "\\", "<", "="), "!"
NEAR = ("@", "&", "$")

Synset = tuple[str, str]
Pointer = tuple[str, Synset, int, int]
Links = dict[str, set[str]]


def rows(path: Path) -> Iterator[list[str]]:
    lines = path.read_text("latin-1").splitlines()
    return (line.partition("|")[0].split() for line in lines if not line.startswith(" "))


def read_synsets(folder: Path) -> dict[Synset, tuple[list[str], list[Pointer]]]:
    synsets = {}
    for part, name in PARTS.items():
        for row in rows(folder / f"data.{name}"):
            end = 4 + 2 * int(row[3], 16)
            pointers = [
                (kind, (to_part.replace("s", "a"), to), int(ends[:2], 16), int(ends[2:], 16))
                for at in range(end + 1, end + 1 + 4 * int(row[end]), 4)
                for kind, to, to_part, ends in [row[at : at + 4]]
            ]
            synsets[part, row[0]] = [word.partition("(")[0] for word in row[4:end:2]], pointers
    return synsets


def sense_ranks(folder: Path) -> dict[tuple[str, Synset], int]:
    """0 for a word's commonest sense."""
    return {
        (row[0], (part, offset)): rank
        for part, name in PARTS.items()
        for row in rows(folder / f"index.{name}")
        for rank, offset in enumerate(row[-int(row[2]) :])
    }


def main(folder: Path) -> None:
    synsets, ranks = read_synsets(folder), sense_ranks(folder)
    known = {w for w, _ in ranks if w.isalpha() and zipf_frequency(w, "en") >= MIN_ZIPF}
    same: Links = defaultdict(set)
    near: Links = defaultdict(set)
    opposite: Links = defaultdict(set)
    parts: Links = defaultdict(set)

    def link(links: Links, pairs: Iterator[tuple[str, str]]) -> None:
        for one, other in pairs:
            if one != other and {one, other} <= known:
                links[min(one, other)].add(max(one, other))

    def members(synset: Synset, senses: int) -> list[str]:
        return [w for w in synsets[synset][0] if w.islower() and ranks[w, synset] < senses]

    for synset, (words, pointers) in synsets.items():
        for word in words:
            parts[word.lower()].add(synset[0] if word.islower() else "")
        for links, senses in ((same, SAME_SENSES), (near, 2 * NEAR_SENSES)):
            link(links, ((a, b) for a in members(synset, senses) for b in members(synset, senses)))
        for kind, target, source_word, target_word in pointers:
            ours = [words[source_word - 1].lower()] if source_word else members(synset, NEAR_SENSES)
            theirs = members(target, NEAR_SENSES)
            theirs = [synsets[target][0][target_word - 1].lower()] if target_word else theirs
            if kind in (*DERIVED, OPPOSITE, *NEAR):
                links = same if kind in DERIVED else opposite if kind == OPPOSITE else near
                link(links, ((a, b) for a in ours for b in theirs))

    irregular: Links = defaultdict(set)
    for name in PARTS.values():
        for form, *lemmas in rows(folder / f"{name}.exc"):
            for lemma in known.intersection(lemmas):
                irregular[lemma].add(form)

    lines = []
    for word in sorted(known):
        columns = (irregular[word], same[word], near[word] - same[word], opposite[word])
        cells = [word, "".join(sorted(parts[word])), *(" ".join(sorted(c)) for c in columns)]
        lines.append("\t".join(cells))
    (FOLDER / "thesaurus.tsv.gz").write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
    notice = (folder / "data.verb").read_text("latin-1").splitlines()[:29]
    (FOLDER / "WORDNET_LICENSE").write_text("".join(f"{n[4:].strip()}\n" for n in notice))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

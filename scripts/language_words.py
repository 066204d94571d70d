"""Rebuild the word lists by which the scorer tells English from other Latin-script languages."""

import gzip
import math
from pathlib import Path

import wordfreq

OTHERS = "ca cs da de es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi"
LISTS = Path(__file__).parents[1] / "hallucibot_guard/risk/language_words.txt.gz"
CREDIT = "# From wordfreq, by Robyn Speer (CC BY-SA 4.0). English words, then other languages'."


def zipfs(language: str) -> dict[str, float]:
    found = wordfreq.get_frequency_dict(language, "small")
    return {word: 9 + math.log10(share) for word, share in found.items() if word.isalpha()}


def main() -> None:
    english, others = zipfs("en"), dict[str, float]()
    for language in OTHERS.split():
        for word, zipf in zipfs(language).items():
            others[word] = max(zipf, others.get(word, 0))
    ours = [w for w, z in english.items() if z >= 3.8 and z >= others.get(w, 0) + 0.4]
    theirs = [w for w, z in others.items() if z >= 4.6 and z >= english.get(w, 0) + 1.3]
    lines = [
        " ".join(sorted(w for w in words if len(w) > 1 or not w.isascii()))
        for words in (ours, theirs)
    ]
    LISTS.write_bytes(gzip.compress("\n".join([CREDIT, *lines, ""]).encode(), mtime=0))


if __name__ == "__main__":
    main()

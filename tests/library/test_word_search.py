# ruff: noqa: RUF001 - the other scripts are meant
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hallucibot_guard.tools.patterns import compile_regex
from hallucibot_guard.tools.word_search import WINDOW, WordSearch


def finds(pattern, text):
    return WordSearch(compile_regex(pattern)).finds(text)


@pytest.mark.parametrize(
    ("pattern", "hit", "miss"),
    [
        (r"(?i)\bдоза\b", "Какая ДОЗА нужна?", "Это передоза"),
        (r"(?i)\bдоз\w+\b", "Дозировка?", "доз"),
        (r"\bcafé\b", "Un café.", "Des cafés"),
        (r"\bdose\b", "é dose", "doseé"),
        (r"\bखुराक\b", "इसकी खुराक क्या है", "खुराकें"),
        (r"\bجرعة\b", "كم جرعة؟", "الجرعة"),
        (r"\b剂量\b", "最大剂量是多少", "最大剂是多少"),
        (r"\b복용량\b", "복용량은 얼마입니까", "복용은"),
        (r"(?i)\bδόση\b", "Η ΔΟΣΗ", "ΕΚΔΟΣΗ"),
        (r"(?i)straße", "STRASSE", "Strase"),
        (r"(?i)\bilaç\b", "İLAÇ", "ilaçlar"),
        (r"Dosis", "é Dosis", "é DOSIS"),
        (r"(?i)é(?-i)Dosis", "ÉDosis", "Édosis"),
        (r"\d+\smg", "٥٠\u2028mg", "é mg"),
        (r"^[\w-.]{3}$", "я-ж", "я ж"),
        (r"(?m)^\bя\b$", "ж\nя\nж", "ж я\nж"),
        (r"\Qя.\E\b", "я.ж", "яжж"),
        (r"\b[[:alpha:]\]]\p{Greek}\x{44f}\b", "aλя", "aλяя"),
        ("fine", "\ufb01\u2060ne", "fi né"),
        ("\uff44ose", "dose", "nose"),
        ("\u200b", "a\u200bb", "é"),
        (unicodedata.normalize("NFD", "Dvořák"), "Dvořák", "Dvorak"),
        ("Dvořák", "Dvor\u200d\u030cák", "Dvorák"),
    ],
)
def test_a_pattern_reads_any_script(pattern, hit, miss):
    assert finds(pattern, hit) and not finds(pattern, miss)


ATOMS = ["a", "я", " ", ".", r"\w", r"\W", r"\S", "[^я]", "[a-я]", "(?:a|я )"]
PIECES = [*(atom + times for atom in ATOMS for times in ("", "*", "{2}")), "^", "$", *[r"\b"] * 9]


@given(st.lists(st.sampled_from(PIECES), max_size=5).map("".join), st.text("aяé -\n", max_size=6))
def test_it_agrees_with_pythons_own_expressions(pattern, text):
    assert finds(f"(?m){pattern}", text) == bool(re.search(f"(?m){pattern}", text))


def test_the_edge_of_a_window_hides_no_word_and_makes_none():
    assert finds(r"\bдоза\b", " " * (WINDOW - 2) + "доза")
    assert not finds(r"^доза|\bдоза", "я" * WINDOW + "доза")

"""The model knows only English. This word test errs towards calling a text English."""

import re

from hallucibot_guard.risk.encoding import bounded

_WORD = re.compile(r"[^\W\d_]+")
_END_OF_LATIN = "\u024f"
_ENGLISH = re.compile(
    "the|of|and|to|is|are|were|be|who|what|when|where|which|why|how|does|did|it|that|this|"
    "with|from|for|by|you|my|has|have|can|about|many|wrote|tell|write|name|explain"
)
# Common words of Spanish, French, German, Italian, Portuguese, Dutch, Polish, Swedish,
# Turkish and Indonesian that are not also English words.
_FOREIGN = re.compile(
    "el|la|los|las|de|del|que|qué|quién|cuál|cuándo|cuántos|cuántas|dónde|cómo|es|fue|una|en|por|"
    "le|les|des|du|est|qui|quel|quelle|quels|quand|où|combien|pourquoi|une|un|et|dans|sont|été|"
    "der|die|das|ist|wer|wie|wann|wo|warum|welche|welcher|welchem|von|und|ein|eine|wurde|viele|"
    "il|di|che|chi|qual|quale|quando|quanti|è|della|dell|ha|da|quem|foi|onde|não|uma|é|em|"
    "het|een|van|wat|waar|hoe|welke|jest|kto|jak|jaka|czy|się|vad|vem|är|och|vilken|"
    "nedir|kim|bir|ne|hangi|apa|siapa|yang|dari|berapa"
)


def is_foreign(text: str) -> bool:
    words = _WORD.findall(bounded(text).lower())
    english = sum(bool(_ENGLISH.fullmatch(word)) for word in words)
    other_script = sum(letter > _END_OF_LATIN for word in words for letter in word)
    if other_script > 0.4 * sum(map(len, words)) and english < 3:
        return True
    foreign = sum(bool(_FOREIGN.fullmatch(word)) for word in words)
    return foreign >= 2 + 3 * english and foreign > 0.15 * len(words)

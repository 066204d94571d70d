"""Take the manners off a question, since they say nothing of how hard it is."""

import re

_PLEASE = re.compile(r"(?:, ?)?\b(?:please|pls|kindly)\b,?")
_OPENING = re.compile(
    r"(?:(?:hi|hello|hey)(?: there)?[,!.] )?"
    r"(?:(?:(?:can|could|would) you tell me|tell me|do you know|i(?: would|'d) like to know)[,:]? "
    r"(?=(?:who|what|when|where|which|why|how)\b))?"
)
_THANKS = re.compile(r"[?.!,] (?:many thanks|thanks|thank you)(?: a lot| in advance)?$")
_CLOSING_MARKS = "?.!,:; "


def plain(text: str) -> str:
    lower = " ".join(text.lower().replace("\u2019", "'").split())
    bare = " ".join(_PLEASE.sub(" ", lower).split()).lstrip(":, ").rstrip(_CLOSING_MARKS)
    bare = _THANKS.sub("", _OPENING.sub("", bare, count=1)).rstrip(_CLOSING_MARKS)
    return bare or lower

"""An answer of five sentences and 100 tokens, a source that supports it, and its tokens."""

import random
import re

TOKENS = 100
SOURCE = """Riverside Library: a short history.
The library was founded in 1887 by Margaret Holloway, a teacher who gave it her own books.
It first occupied two rooms above the post office on Mill Street.
A fire destroyed most of the collection in 1923, and the town rebuilt it with public donations.
The present building, designed by Thomas Eriksen, opened in 1931 beside the old harbour.
A reading room for children was added in 1968, and the archive of maps followed in 1975.
Today the library holds about 240,000 books and employs 35 people.
It is open from Monday to Saturday, and closes on public holidays.
Membership is free for residents. Visitors pay a small yearly fee.
Members may borrow up to twelve books for three weeks, and can renew them online."""
ANSWER = (
    "The Riverside Library was founded in 1887 by Margaret Holloway, a teacher who gave it her own "
    "books. It was first housed in two rooms above the post office on Mill Street. After a fire "
    "destroyed most of the collection in 1923, the town rebuilt it with public donations. Its "
    "present building was designed by Thomas Eriksen, and opened in 1931 beside the old harbour. "
    "Today it holds about 240,000 books, and membership is free for residents."
)


def logprobs() -> dict:
    """As OpenAI gives them."""
    pieces, chance = re.findall(r" ?[A-Za-z]{1,8}|\d{1,3}|.", ANSWER), random.Random(0)
    assert len(pieces) >= TOKENS
    entries = [
        {"token": piece, "logprob": -chance.expovariate(20), "bytes": [*piece.encode()]}
        for piece in pieces
    ]
    return {"content": [entry | {"top_logprobs": []} for entry in entries]}

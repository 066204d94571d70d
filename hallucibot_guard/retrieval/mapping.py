"""How a search service's request and reply are laid out."""

import re
from typing import Any

from hallucibot_guard.errors import StageError
from hallucibot_guard.schema import Name, Schema

QUERY, TOP_K = "{query}", "{top_k}"


class Fields(Schema):
    """Paths in the reply, with dots between keys and list indexes. `.` is the whole of it."""

    passages: Name = "passages"
    text: Name = "text"
    id: Name = "id"
    title: Name = "title"
    score: Name = "score"

    def hits(self, reply: Any) -> list[dict[str, Any]]:
        listed = _at(reply, self.passages)
        if not isinstance(listed, list):
            raise StageError(f"its reply has the wrong shape: no list at '{self.passages}'")
        paths = self.model_dump(exclude={"passages"})
        hits = [{name: _at(hit, path) for name, path in paths.items()} for hit in listed]
        if any(hit["text"] is None for hit in hits):
            raise StageError(f"its reply has the wrong shape: a passage has no '{self.text}'")
        return [{**hit, "text": _joined(hit["text"])} for hit in hits]


def filled(template: Any, query: str, top_k: int) -> Any:
    """Values are filled in after parsing, so a question cannot change the request's structure."""
    if isinstance(template, dict):
        return {key: filled(value, query, top_k) for key, value in template.items()}
    if isinstance(template, list):
        return [filled(value, query, top_k) for value in template]
    if template == TOP_K:
        return top_k
    if isinstance(template, str):
        return template.replace(TOP_K, str(top_k)).replace(QUERY, query)
    return template


def _at(value: Any, path: str) -> Any:
    """A key may itself hold dots, as Azure's `@search.score` does."""
    if path in (".", ""):
        return value
    if isinstance(value, list):
        index, _, rest = path.partition(".")
        return (
            _at(value[int(index)], rest) if index.isdecimal() and int(index) < len(value) else None
        )
    if isinstance(value, dict):
        for end in (len(path), *(dot.start() for dot in re.finditer(r"\.", path))):
            if path[:end] in value:
                return _at(value[path[:end]], path[end + 1 :])
    return None


def _joined(text: Any) -> Any:
    is_fragments = isinstance(text, list) and all(isinstance(part, str) for part in text)
    return "\n".join(text) if is_fragments else text

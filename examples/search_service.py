"""The least that an `http` retriever must do. Usage: python search_service.py [PORT]"""

import sys

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

FACTS = {
    "warranty": "Every appliance has a warranty of three years.",
    "opening": "The shop opens at nine and closes at six, from Monday to Saturday.",
}

app = FastAPI()


class Search(BaseModel):
    query: str
    top_k: int


@app.post("/search")
def search(request: Search) -> dict[str, list[dict[str, str]]]:
    """An empty list means that nothing is relevant, and the rule's `otherwise` applies."""
    found = [
        {"id": word, "text": text} for word, text in FACTS.items() if word in request.query.lower()
    ]
    return {"passages": found[: request.top_k]}


if __name__ == "__main__":
    uvicorn.run(app, port=int(sys.argv[1]) if len(sys.argv) > 1 else 9000)

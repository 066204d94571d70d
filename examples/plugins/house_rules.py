"""One feature of each other kind: a signal, an action, a reaction and a retriever."""

from hallucibot_guard.extend import (
    Action,
    Attempt,
    Forward,
    Passage,
    Reaction,
    Replace,
    Request,
    Retriever,
    Signal,
    derive,
)


class Words(Signal, name="words"):
    """How long the question is."""

    async def measure(self, request: Request) -> int:
        return len(request.question.text.split())


class Instruct(Action, name="instruct"):
    """Puts an instruction before the question."""

    text: str

    async def run(self, request: Request) -> Forward:
        return Forward(derive.with_preamble(request.prompt, f"{self.text}\n\n"))


class HandOff(Reaction, name="hand_off"):
    """Points the user to a person, in place of the answer."""

    address: str

    async def react(self, attempt: Attempt) -> Replace:
        return Replace(f"Please write to {self.address}.")


class Glossary(Retriever, name="glossary"):
    """Finds the terms that a question uses."""

    terms: dict[str, str]

    async def search(self, question: str) -> list[Passage]:
        used = [term for term in self.terms if term.lower() in question.lower()]
        return [Passage(id=term, text=self.terms[term], title=term) for term in used]

"""What the pipeline needs of the program that it runs in."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial

from hallucibot_guard.actions.job import Completion
from hallucibot_guard.actions.sampling import Messages
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.config.setup import Team
from hallucibot_guard.errors import StoreError
from hallucibot_guard.guard import Guard
from hallucibot_guard.serving.replies import Reply
from hallucibot_guard.serving.runtime import Runtime
from hallucibot_guard.wire.anthropic import Anthropic
from hallucibot_guard.wire.chat import Chat, choice_texts
from hallucibot_guard.wire.format import total_tokens
from hallucibot_guard.wire.jsonbody import Json
from hallucibot_guard.wire.prompt import Prompt

RETRY_N_SECONDS = 3600
MAY_MEAN_NO_N = (400, 422, 500, 501)
OWN_MAX_TOKENS = 1024
CHAT, MESSAGES = "/chat/completions", "/messages"


class Host(ABC):
    """For one request. A host supplies the ways to an LLM, and this adds the rest."""

    __slots__ = ()
    services: Runtime
    guard: Guard
    team: Team
    record: AuditRecord

    @property
    @abstractmethod
    def path(self) -> str:
        """The client's route, as it follows a base URL."""

    @abstractmethod
    async def ask(self, prompt: Prompt) -> Reply:
        """Send the client's request on, as the prompt now has it."""

    @abstractmethod
    async def own_call(self, model: str, path: str, body: Json) -> Json:
        """Raises StageError when there is no answer."""

    @abstractmethod
    async def check_reach(self, model: str) -> None:
        """Raises StageError when this request may not be sent to the model."""

    def client_header(self, name: str) -> str | None:
        return None

    def own_path(self, model: str) -> str:
        return CHAT

    def served_as(self, model: str) -> str:
        return model

    def note_user(self, body: Json) -> None:
        metadata = body.get("metadata") if self.path == MESSAGES else None
        named = body.get("safety_identifier") or body.get("user")
        named = named or (metadata.get("user_id") if isinstance(metadata, dict) else None)
        if self.record.user is None and isinstance(named, str | int):
            self.record.user = str(named)

    async def complete(self, model: str, messages: Sequence[dict[str, str]]) -> Completion:
        return await self.complete_many(model, messages, 1)

    async def complete_many(self, model: str, messages: Messages, n: int) -> Completion:
        """No sampling settings are sent: reasoning models refuse most of them."""
        if self.own_path(model) == MESSAGES:
            system = "\n\n".join(m["content"] for m in messages if m["role"] == "system")
            said = [message for message in messages if message["role"] != "system"]
            body = {"model": model, "max_tokens": OWN_MAX_TOKENS, "system": system}
            reply = await self.own_call(model, MESSAGES, {**body, "messages": said})
            found = Anthropic().read_reply(reply)
            return Completion(found.text, total_tokens(found.usage))
        body = {"model": model, "messages": messages, **({"n": n} if n > 1 else {})}
        reply = await self.own_call(model, CHAT, body)
        first, *others = choice_texts(reply) or [""]
        return Completion(first, total_tokens(Chat().read_reply(reply).usage), tuple(others))

    async def answer(self, prompt: Prompt) -> Completion:
        found = prompt.format.read_reply(await self.own_call(prompt.model, self.path, prompt.body))
        return Completion(found.text, total_tokens(found.usage))

    def lacks_n(self, model: str) -> bool:
        is_known = self.services.lacking_n.get(self.served_as(model)) > 0
        return is_known or self.own_path(model) == MESSAGES

    def note_lacks_n(self, model: str) -> None:
        self.services.lacking_n.incr(self.served_as(model), RETRY_N_SECONDS)

    async def earlier_choice(
        self, question_key: str | None, response_id: str | None
    ) -> tuple[str | None, str] | None:
        if not (value := question_key or response_id):
            return None
        equal = {"question_key" if question_key else "completion_id": value}
        search = partial(self.services.store.last_answered, self.team.name, **equal)
        try:
            entry = await self.services.read(search)
        except StoreError as error:
            self.record.fail("act", str(error))
            return None
        same_model = entry and entry["model"] == self.record.model
        return (entry["rule"], entry["model_used"]) if entry and same_model else None

"""The way to LLMs from inside LiteLLM: its own router, on the account of the request's key."""

from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from litellm.proxy import proxy_server
from litellm.proxy.auth.auth_checks import can_key_call_resolved_model

from hallucibot_guard.actions.sampling import RejectedError
from hallucibot_guard.audit.record import AuditRecord
from hallucibot_guard.config.setup import Team
from hallucibot_guard.errors import StageError
from hallucibot_guard.guard import Guard
from hallucibot_guard.litellm.items import Items
from hallucibot_guard.serving.host import CHAT, MAY_MEAN_NO_N, Host
from hallucibot_guard.serving.replies import Reply
from hallucibot_guard.serving.runtime import Runtime
from hallucibot_guard.wire.jsonbody import Json
from hallucibot_guard.wire.objects import CALL_TYPES, as_json
from hallucibot_guard.wire.prompt import Prompt


def metadata_key(path: str) -> str:
    """On the other routes, `metadata` is the provider's."""
    return "metadata" if path == CHAT else "litellm_metadata"


@dataclass(frozen=True, slots=True)
class RouterHost(Host):
    services: Runtime
    guard: Guard
    team: Team
    record: AuditRecord
    route: str
    identity: Any
    metadata: Json
    headers: Json
    items: Items
    is_own_call: ContextVar[bool]

    @property
    def path(self) -> str:
        return self.route

    def client_header(self, name: str) -> str | None:
        return self.headers.get(name.lower())

    async def check_reach(self, model: str) -> None:
        """LiteLLM checked only the model that the client named."""
        router, settings = proxy_server.llm_router, self.guard.setup.config.litellm
        if router is None or not router.get_model_list(model, team_id=self.identity.team_id):
            raise StageError(f"LiteLLM has no model named '{model}'")
        if settings and not settings.honour_allow_lists:
            return
        try:
            await can_key_call_resolved_model(model, router.model_list, self.identity, router)
        except Exception:  # noqa: BLE001 - any doubt is a refusal
            raise StageError(f"LiteLLM does not allow this key the model '{model}'") from None

    async def ask(self, prompt: Prompt) -> Reply:
        self.record.model_used, self.record.upstream = prompt.model, "litellm"
        with self.record.timing("upstream"):
            result = await self._call(self.route, prompt.body)
        return self.items.reply_of(result, prompt.format, self.record)

    async def own_call(self, model: str, path: str, body: Json) -> Json:
        if model != self.record.model:
            await self.check_reach(model)
        return as_json(await self._call(path, body))

    async def _call(self, path: str, body: Json) -> Any:
        payer = {k: v for k, v in self.metadata.items() if k.startswith("user_api_key")}
        # The request's reservation is settled by the request's own call.
        payer.pop("user_api_key_budget_reservation", None)
        token = self.is_own_call.set(True)
        try:
            method = getattr(proxy_server.llm_router, CALL_TYPES[path])
            return await method(**{**body, metadata_key(path): payer, "caching": False})
        except Exception as error:  # noqa: BLE001 - its message may quote the prompt
            status = getattr(error, "status_code", None)
            kind = RejectedError if status in MAY_MEAN_NO_N else StageError
            raise kind(f"LiteLLM raised {type(error).__name__}") from None
        finally:
            self.is_own_call.reset(token)

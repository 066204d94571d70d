"""The way to LLMs from inside LiteLLM: its own router, on the account of the request's key."""

from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from litellm.proxy import proxy_server
from litellm.proxy.auth.auth_checks import can_key_call_resolved_model

from hallucibot_guard.config.schema import LiteLLMSettings
from hallucibot_guard.errors import StageError
from hallucibot_guard.litellm.conversion import Converter
from hallucibot_guard.llm.backend import Backend
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.jsonbody import Json
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import Reply

IS_OWN_CALL = ContextVar("is_own_call", default=False)


def metadata_key(wire: WireFormat) -> str:
    """On the other routes, `metadata` is the provider's."""
    return "metadata" if wire is CHAT else "litellm_metadata"


@dataclass(frozen=True)
class RouterBackend(Backend):
    model: str
    """The one that the client named. LiteLLM has checked no other."""
    identity: Any
    metadata: Json
    converter: Converter
    settings: LiteLLMSettings | None

    def upstream_name(self, model: str) -> str:
        return "litellm"

    async def require_reach(self, model: str) -> None:
        router = proxy_server.llm_router
        if model == self.model:
            return
        if router is None or not router.get_model_list(model, team_id=self.identity.team_id):
            raise StageError(f"LiteLLM has no model named '{model}'")
        if self.settings and not self.settings.honour_allow_lists:
            return
        try:
            await can_key_call_resolved_model(model, router.model_list, self.identity, router)
        except Exception:  # noqa: BLE001 - any doubt is a refusal
            raise StageError(f"LiteLLM does not allow this key the model '{model}'") from None

    async def send(self, prompt: Prompt) -> Reply:
        await self.require_reach(prompt.model)
        payer = {k: v for k, v in self.metadata.items() if k.startswith("user_api_key")}
        # The request's reservation is settled by the request's own call.
        payer.pop("user_api_key_budget_reservation", None)
        token = IS_OWN_CALL.set(True)
        try:
            method = getattr(proxy_server.llm_router, prompt.format.litellm_call)
            body = {**prompt.body, metadata_key(prompt.format): payer, "caching": False}
            return self.converter.reply_of(await method(**body))
        except Exception as error:  # noqa: BLE001 - its message may quote the prompt
            if isinstance(status := getattr(error, "status_code", None), int) and status >= 400:
                return Reply(status)
            raise StageError(f"LiteLLM raised {type(error).__name__}") from None
        finally:
            IS_OWN_CALL.reset(token)

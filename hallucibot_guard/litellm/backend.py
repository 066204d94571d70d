"""The way to LLMs from inside LiteLLM: its own router, on the account of the request's key."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from statistics import fmean
from typing import Any

import litellm
from litellm.proxy import proxy_server
from litellm.proxy.auth.auth_checks import can_key_call_resolved_model
from litellm.proxy.route_llm_request import route_request

from hallucibot_guard.config.prices import rate_among
from hallucibot_guard.config.schema import Config
from hallucibot_guard.errors import StageError
from hallucibot_guard.litellm.conversion import Converter, metadata_key, status_of
from hallucibot_guard.llm.backend import Backend
from hallucibot_guard.llm.bill import Rate, listed_rate, litellm_rate
from hallucibot_guard.wire.jsonbody import Json
from hallucibot_guard.wire.prompt import Prompt
from hallucibot_guard.wire.reply import Reply

IS_OWN_CALL = ContextVar("is_own_call", default=False)
_ACCOUNT = ("api_base", "api_key", "organization", "custom_llm_provider", "litellm_credential_name")


class RouterBackend(Backend):
    def __init__(
        self,
        prompt: Prompt,
        data: Json,
        identity: Any,
        converter: Converter,
        config: Config,
    ) -> None:
        """`prompt` is the client's, as it stands in LiteLLM's `data`."""
        self._data, self._identity, self._converter = data, identity, converter
        self._model, self._handed_over = prompt.model, prompt
        self._metadata: Json = data[metadata_key(prompt.format)]
        self._honours_allow_lists = not config.litellm or config.litellm.honour_allow_lists
        self._prices = config.prices
        self._is_resending = False

    def upstream_name(self, model: str) -> str:
        return "litellm"

    def rate(self, model: str) -> Rate | None:
        """The router may pick any of a model's deployments, so this is their mean."""
        if own := rate_among(self._prices, model):
            return own
        rates = [_rate(each) for each in self._deployments(model)]
        known = [each for each in rates if each]
        if not known or len(known) < len(rates):
            return None
        return Rate(fmean(each.input for each in known), fmean(each.output for each in known))

    async def require_reach(self, model: str) -> None:
        """LiteLLM has checked only the model that the client named."""
        if model == self._model:
            return
        if self._metadata.get("sensitive_data_routing_applied"):
            raise StageError("another guardrail chose the model, as the request is sensitive")
        if not self._accounts(model):
            raise StageError(f"LiteLLM has no model named '{model}'")
        router = proxy_server.llm_router
        try:
            if self._honours_allow_lists:
                await can_key_call_resolved_model(model, router.model_list, self._identity, router)
        except Exception:  # noqa: BLE001 - any doubt is a refusal
            raise StageError(f"LiteLLM does not allow this key the model '{model}'") from None

    def shares_storage(self, model: str) -> bool:
        """The router may pick any deployment of either model, so all must have one account."""
        return model == self._model or len(self._accounts(model) | self._accounts(self._model)) == 1

    def hand_over(self, prompt: Prompt) -> None:
        """Makes it the request that LiteLLM sends and logs."""
        old, new, self._handed_over = self._handed_over.body, prompt.body, prompt
        self._data.update({key: value for key, value in new.items() if old.get(key) is not value})
        for key in old.keys() - new.keys():
            self._data.pop(key, None)

    @contextmanager
    def resending(self) -> Iterator[None]:
        """What is sent meanwhile takes the place of LiteLLM's call, as one of its retries would."""
        self._is_resending = True
        try:
            yield
        finally:
            self._is_resending = False

    async def send(self, prompt: Prompt) -> Reply:
        await self.require_reach(prompt.model)
        if self._is_resending:
            self.hand_over(prompt)
            self._data["litellm_logging_obj"].update_messages(
                prompt.body.get("messages") or prompt.body.get("input")
            )
        data = self._data if self._is_resending else self._side_call(prompt)
        token = IS_OWN_CALL.set(True)
        try:
            router, route = proxy_server.llm_router, prompt.format.litellm_call
            sending = await route_request(data, router, proxy_server.user_model, route)
            return self._converter.reply_of(await sending)
        except Exception as error:  # noqa: BLE001 - its message may quote the prompt
            if status_of(error) >= 400 or self._is_resending:
                return self._converter.reply_of_error(error)
            raise StageError(f"LiteLLM raised {type(error).__name__}") from None
        finally:
            IS_OWN_CALL.reset(token)

    def _side_call(self, prompt: Prompt) -> Json:
        payer = {k: v for k, v in self._metadata.items() if k.startswith("user_api_key")}
        # The request's reservation is settled by the request's own call.
        payer.pop("user_api_key_budget_reservation", None)
        return {**prompt.body, metadata_key(prompt.format): payer, "caching": False}

    def _deployments(self, model: str) -> list[Json]:
        router = proxy_server.llm_router
        found = router.get_model_list(model, team_id=self._identity.team_id) if router else None
        return found or []

    def _accounts(self, model: str) -> set[tuple[object, ...]]:
        every = [deployment["litellm_params"] for deployment in self._deployments(model)]
        return {(_provider(each["model"]), *map(each.get, _ACCOUNT)) for each in every}


def _rate(deployment: Json) -> Rate | None:
    """The operator's own price, which may be 0, or else the listed one."""
    params, info = deployment["litellm_params"], deployment.get("model_info") or {}
    for own in (params, info):
        if own.get("input_cost_per_token") is not None:
            return litellm_rate(own) or Rate(0, 0)
    return listed_rate(litellm.model_cost, str(info.get("base_model") or params["model"]))


def _provider(model: str) -> str:
    """Of a model with no prefix, we know only that it has the same provider as itself."""
    return model.partition("/")[0]

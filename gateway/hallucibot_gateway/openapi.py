"""The OpenAPI description of our own routes. The providers describe those that we relay."""

from importlib.metadata import version
from typing import Literal

from pydantic import BaseModel, Field
from pydantic.json_schema import models_json_schema

from hallucibot_gateway import sidecar
from hallucibot_guard.question.finder import GivenQuestion
from hallucibot_guard.question.types import Scenario, SkipReason
from hallucibot_guard.risk.scorer import Scope
from hallucibot_guard.wire.jsonbody import Json

TITLE = "hallucibot-guard"


class ToScore(GivenQuestion):
    """A question. A whole request body of any of the three APIs does as well."""

    score: Scope | None = None


class Preview(BaseModel, extra="allow"):
    """The further keys are the signals that the policy's rules measured."""

    risk: float | None
    any_wrong: float | None
    disagreement: float | None
    factual: float | None
    scenario: Scenario
    skipped: SkipReason | None
    profile: str | None
    policy: str
    rule: str
    action: str


class Label(BaseModel):
    id: str = Field(description="The header x-hallucibot-id, or the completion's id.")
    label: Literal["right", "wrong"]


class GuardrailAction(BaseModel):
    action: Literal["NONE", "BLOCKED", "GUARDRAIL_INTERVENED"]
    blocked_reason: str | None = None
    texts: list[str] | None = None
    structured_messages: list[Json] | None = None


class Health(BaseModel):
    status: Literal["ok", "ready"]
    bundle: str | None = None


class ErrorDetail(BaseModel):
    message: str
    type: str
    param: str | None
    code: str


class Error(BaseModel):
    error: ErrorDetail


_ROUTES: dict[str, tuple[str, type[BaseModel] | None, type[BaseModel] | None]] = {
    "/v1/guard/score": ("Score a question, and preview the decision", ToScore, Preview),
    "/v1/guard/feedback": ("Say whether an answer was right", Label, Label),
    sidecar.PATH: ("LiteLLM's generic guardrail", sidecar.GuardrailCall, GuardrailAction),
    "/healthz": ("Whether the process lives", None, Health),
    "/readyz": ("Whether it can serve", None, Health),
    "/metrics": ("Metrics for Prometheus", None, None),
}


def with_our_routes(description: Json) -> Json:
    models: list[type[BaseModel]] = [
        Error,
        *(each for _, takes, gives in _ROUTES.values() for each in (takes, gives) if each),
    ]
    refs, schemas = models_json_schema(
        [(model, "validation") for model in models], ref_template="#/components/schemas/{model}"
    )

    def content(model: type[BaseModel] | None) -> Json:
        return (
            {"application/json": {"schema": refs[model, "validation"]}}
            if model
            else {"text/plain": {}}
        )

    for path, (summary, takes, gives) in _ROUTES.items():
        operation: Json = {"summary": summary, "security": [] if gives is Health else [{"key": []}]}
        operation["responses"] = {
            "200": {"description": "Success", "content": content(gives)},
            "default": {"description": "An error", "content": content(Error)},
        }
        if takes:
            operation["requestBody"] = {"required": True, "content": content(takes)}
        description["paths"][path] = {"post" if takes else "get": operation}
    components = description.setdefault("components", {})
    components.setdefault("schemas", {}).update(schemas["$defs"])
    components.setdefault("securitySchemes", {})["key"] = {"type": "http", "scheme": "bearer"}
    description["info"]["version"] = version(TITLE)
    return description

"""A policy file's JSON Schema, which follows from the features' classes."""

from collections import defaultdict

from hallucibot_guard.context.features import Condition, Signal
from hallucibot_guard.policy.registry import Registry
from hallucibot_guard.policy.schema import LENT, CheckStep, PolicyFile, ReactionStep, Rule, Step
from hallucibot_guard.tools.feature import Feature
from hallucibot_guard.wire.jsonbody import Json


def json_schema(registry: Registry | None = None) -> Json:
    registry = registry or Registry()
    features = registry.all_of(Condition)
    schema = PolicyFile.model_json_schema()
    definitions = schema["$defs"]

    def own_schema(feature: type[Feature]) -> Json:
        found = feature.model_json_schema()
        definitions.update(found.pop("$defs", {}))
        return found

    for slot in (Rule, Step, CheckStep, ReactionStep):
        keys, named = definitions[slot.__name__]["properties"], registry.all_of(slot.base)
        keys[slot.key] = {"enum": list(named), "description": f"The {slot.base.kind}."}
        meanings = defaultdict[str, list[Json]](list)
        for name, feature in named.items():
            for key, each in own_schema(feature)["properties"].items():
                meanings[key].append(
                    each | {"description": f"{name}: {each.get('description', key)}"}
                )
        for key, every in meanings.items():
            texts = " ".join(each["description"] for each in every)
            keys[key] = every[0] if len(every) == 1 else {"anyOf": every, "description": texts}
    when = {name: _as_written(each, own_schema(each)) for name, each in features.items()}
    definitions["Rule"]["properties"]["when"] = {
        "description": "All of these must hold.",
        "type": "object",
        "properties": when,
        "additionalProperties": False,
    }
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _as_written(condition: type[Condition], schema: Json) -> Json:
    """It takes some keys from its rule, and may be written as a bare value."""
    schema["required"] = [key for key in schema.get("required", []) if key not in LENT]
    if not condition.bare:
        return schema
    forms = [schema["properties"][condition.bare], *([schema] * issubclass(condition, Signal))]
    return {"anyOf": forms, "description": schema.get("description", "")}

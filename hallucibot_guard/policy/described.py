"""Keys' docstrings, as the descriptions in a JSON Schema.

Pydantic can read them too, but only while it makes each class, which would slow every start.
"""

import ast
import inspect
from collections.abc import Iterator
from itertools import pairwise

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import ModelSchema


class Described(GenerateJsonSchema):
    def model_schema(self, schema: ModelSchema) -> JsonSchemaValue:
        found = super().model_schema(schema)
        for model in reversed(schema["cls"].__mro__):
            if issubclass(model, BaseModel) and model is not BaseModel:
                for key, text in _docstrings(model):
                    found["properties"].get(key, {})["description"] = text
        return found


def _docstrings(model: type) -> Iterator[tuple[str, str]]:
    body = getattr(ast.parse(inspect.getsource(model)).body[0], "body", [])
    for pair in pairwise(body):
        match pair:
            case ast.AnnAssign(target=ast.Name(key)), ast.Expr(ast.Constant(str(text))):
                yield key, inspect.cleandoc(text)

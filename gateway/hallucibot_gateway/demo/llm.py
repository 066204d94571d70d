"""The demo's LLM server: chat completions, with log-probabilities, from ONNX Runtime.

python -m hallucibot_gateway.demo.llm PORT MODEL...
"""

import json
import sys
import time
import uuid
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np
import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response, StreamingResponse
from jinja2.sandbox import ImmutableSandboxedEnvironment
from numpy.typing import NDArray
from pydantic import AliasChoices, BaseModel, Field
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

from hallucibot_gateway.demo import llama
from hallucibot_guard.inference.queue import usable_cpus
from hallucibot_guard.inference.session import import_onnxruntime, model_folder

MAX_THREADS, DEFAULT_TOKENS = 8, 128
Json = dict[str, Any]


class Message(BaseModel):
    role: str
    content: str


class Chat(BaseModel):
    model: str
    messages: list[Message] = Field(min_length=1)
    max_tokens: int | None = Field(
        None, ge=1, validation_alias=AliasChoices("max_tokens", "max_completion_tokens")
    )
    temperature: float = Field(0, ge=0, le=2)
    logprobs: bool = False
    top_logprobs: int = Field(0, ge=0, le=20)
    stream: bool = False
    tools: None = None
    n: Literal[1] = 1


class Model:
    def __init__(self, source: Path) -> None:
        self._shape = llama.Shape.model_validate_json((source / "config.json").read_bytes())
        self._tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
        self._special = json.loads((source / "tokenizer_config.json").read_bytes())
        templates = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
        self._template = templates.from_string(
            self._special.get("chat_template")
            or (source / "chat_template.jinja").read_text("utf-8")
        )
        onnxruntime = import_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(usable_cpus(), MAX_THREADS)
        # An idle model's threads would take the cores from the other model and the gateway.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            llama.prepare(source) / "model.onnx", options, providers=["CPUExecutionProvider"]
        )

    def encode(self, messages: list[Message]) -> list[int]:
        text = self._template.render(self._special, messages=messages, add_generation_prompt=True)
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def generate(self, ids: list[int], limit: int, chat: Chat) -> Iterator[Json]:
        """Each token as an entry of OpenAI's `logprobs`."""
        shape, random, length = self._shape, np.random.default_rng(), 0
        empty = np.zeros((1, shape.num_key_value_heads, 0, shape.head_size), np.float32)
        past, decoder = [empty] * (2 * shape.num_hidden_layers), DecodeStream()
        for _ in range(limit):
            length += len(ids)
            inputs = {f"past{number}": each for number, each in enumerate(past)}
            inputs["ids"] = np.array([ids], np.int64)
            inputs["last_place"] = np.array([length - 1], np.int32)
            inputs["length"] = np.array(length, np.int32)
            (logprobs,), *past = self._session.run(None, inputs)
            # Gumbel noise makes the largest a sample at that temperature.
            chosen = int(np.argmax(logprobs + random.gumbel(0, chat.temperature, len(logprobs))))
            if np.isin(chosen, shape.eos_token_id):
                return
            text = decoder.step(self._tokenizer, chosen) or ""
            likeliest = self._likeliest(logprobs, chat.top_logprobs)
            yield {"token": text, "logprob": float(logprobs[chosen]), "top_logprobs": likeliest}
            ids = [chosen]

    def _likeliest(self, logprobs: NDArray[np.float32], count: int) -> list[Json]:
        return [
            {"token": self._tokenizer.decode([int(token)]), "logprob": float(logprobs[token])}
            for token in np.argpartition(-logprobs, range(count + 1))[:count]
        ]


def create_app(models: Mapping[str, Model]) -> FastAPI:
    app = FastAPI(openapi_url=None)

    @app.exception_handler(RequestValidationError)
    def refuse(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return _error(400, f"{'.'.join(map(str, first['loc']))}: {first['msg']}")

    @app.get("/v1/models")
    def listed() -> Json:
        return {"object": "list", "data": [{"id": name, "object": "model"} for name in models]}

    @app.post("/v1/chat/completions")
    def complete(chat: Chat) -> Response:
        if (model := models.get(chat.model)) is None:
            return _error(404, f"The demo serves only {' and '.join(models)}.")
        ids = model.encode(chat.messages)
        if (limit := min(chat.max_tokens or DEFAULT_TOKENS, llama.CONTEXT - len(ids))) < 1:
            return _error(400, f"The demo's models read at most {llama.CONTEXT} tokens.")
        tokens = model.generate(ids, limit, chat)
        if chat.stream:
            events = _events(chat, tokens, len(ids), limit)
            return StreamingResponse(events, media_type="text/event-stream")
        said = list(tokens)
        choice = _choice(chat, "message", said, "length" if len(said) == limit else "stop")
        body = {"choices": [choice], "usage": _usage(len(ids), len(said))}
        return JSONResponse(_head(chat, "chat.completion") | body)

    return app


def _events(chat: Chat, tokens: Iterator[Json], read: int, limit: int) -> Iterator[str]:
    head, written = _head(chat, "chat.completion.chunk"), 0
    for token in tokens:
        written += 1
        yield f"data: {json.dumps(head | {'choices': [_choice(chat, 'delta', [token])]})}\n\n"
    last = _choice(chat, "delta", [], "length" if written == limit else "stop")
    yield f"data: {json.dumps(head | {'choices': [last], 'usage': _usage(read, written)})}\n\n"
    yield "data: [DONE]\n\n"


def _head(chat: Chat, kind: str) -> Json:
    name, now = f"chatcmpl-{uuid.uuid4().hex}", int(time.time())
    return {"id": name, "object": kind, "created": now, "model": chat.model}


def _choice(chat: Chat, key: str, tokens: list[Json], finish: str | None = None) -> Json:
    message = {"role": "assistant", "content": "".join(token["token"] for token in tokens)}
    logprobs = {"content": tokens} if chat.logprobs else None
    return {"index": 0, key: message, "logprobs": logprobs, "finish_reason": finish}


def _usage(read: int, written: int) -> Json:
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}


def _error(status: int, message: str) -> Response:
    return JSONResponse({"error": {"message": message, "type": "invalid_request_error"}}, status)


if __name__ == "__main__":
    port, *names = sys.argv[1:]
    loaded = {name: Model(model_folder(name, ["*.json"])) for name in dict.fromkeys(names)}
    uvicorn.run(create_app(loaded), host="127.0.0.1", port=int(port))

"""An upstream that refuses what the real providers refuse, by their documents and SDK types."""

import hashlib
import json

from aiohttp import web

from support.upstream import full_response, message, replying, saying

REASONER = "strong"


def signature(model, history):
    """Over the model and all that came before the block, without its own earlier reasoning."""
    said = [json.dumps(_without_thinking(each), sort_keys=True) for each in history]
    return hashlib.sha256("".join([model, *said]).encode()).hexdigest()


def _without_thinking(turn):
    content = turn["content"]
    return content if isinstance(content, str) else [b for b in content if "signature" not in b]


class Strict:
    """One account at a provider."""

    def __init__(self, name="a"):
        self.name, self.responses, self.refusals = name, {}, []

    async def __call__(self, request):
        body = json.loads(await request.read())
        route = request.path.rpartition("/")[2]
        if fault := next(getattr(self, f"_faults_of_{route}")(body), None):
            self.refusals.append(fault[1])
            error = {"type": "invalid_request_error", "param": fault[0], "message": fault[1]}
            return web.json_response({"error": error}, status=400)
        if body.get("stream") or route == "completions":
            return await saying(**{body["model"]: f"From {body['model']}."})(request)
        return await replying(getattr(self, f"_reply_of_{route}")(body))(request)

    def _faults_of_completions(self, body):
        if body["model"] == REASONER:
            if "max_tokens" in body:
                instead = "Use 'max_completion_tokens' instead."
                yield "max_tokens", f"Unsupported parameter: 'max_tokens'. {instead}"
            if body.get("temperature", 1) != 1:
                yield "temperature", "Unsupported value: 'temperature' supports only the default."
            if "stop" in body:
                yield "stop", "Unsupported parameter: 'stop' is not supported with this model."
        elif "reasoning_effort" in body:
            yield None, "Unrecognized request argument supplied: reasoning_effort"
        if body.get("metadata") and not body.get("store"):
            yield "metadata", "The 'metadata' parameter is only allowed when 'store' is enabled."
        if "stream_options" in body and not body.get("stream"):
            yield "stream_options", "It is only allowed when 'stream' is enabled."

    def _faults_of_messages(self, body):
        for number, turn in enumerate(body["messages"]):
            if not turn["content"]:
                yield None, f"messages.{number}: content must not be empty"
            for block in turn["content"] if isinstance(turn["content"], list) else ():
                signed = signature(body["model"], body["messages"][:number])
                if block["type"] == "thinking" and block["signature"] != signed:
                    yield None, f"messages.{number}: Invalid `signature` in `thinking` block"

    def _faults_of_responses(self, body):
        if (previous := body.get("previous_response_id")) and previous not in self.responses:
            yield "previous_response_id", "Previous response not found."
        items = body["input"] if isinstance(body["input"], list) else []
        for earlier, item in zip([{}, *items], items, strict=False):
            if item.get("encrypted_content", self.seal(body)) != self.seal(body):
                yield None, "The encrypted content could not be verified."
            if "id" in item and item["type"] == "message" and earlier.get("type") != "reasoning":
                yield "input", "A message was provided without its required 'reasoning' item."

    def seal(self, body):
        return f"{self.name}/{body['model']}"

    def _reply_of_messages(self, body):
        whole, signed = (
            message(f"From {body['model']}."),
            signature(body["model"], body["messages"]),
        )
        thought = {"type": "thinking", "thinking": "Hm.", "signature": signed}
        return {**whole, "content": [thought, *whole["content"]]}

    def _reply_of_responses(self, body):
        whole, number = full_response(f"From {body['model']}."), len(self.responses)
        self.responses[name := f"resp_{self.name}{number}"] = body
        thought = {"type": "reasoning", "id": f"rs_{number}", "summary": []}
        output = [{**thought, "encrypted_content": self.seal(body)}, *whole["output"]]
        return {**whole, "id": name, "output": output}

"""A model that calls tools in each API, an agent's turn by the SDKs, and what hosts must do."""

import json
from dataclasses import dataclass

import anthropic
import openai
import pytest

from support.apis import API_ERRORS, APIS, every_api
from support.upstream import (
    DONE,
    completion,
    delta,
    full_response,
    message,
    named,
    replying,
    streaming,
)

ASKED = "Please refund order 48213, the 64.50 stove came dented."
SCHEMA = {
    "type": "object",
    "properties": {"order_id": {"type": "string"}, "amount": {"type": "number"}},
    "required": ["order_id", "amount"],
}
GOOD = ("refund", {"order_id": "48213", "amount": 64.5})
BAD = ("refund", {"order_id": "99170", "amount": 64.5})
LEAD = "Let me refund that."


def checking(by, on_fail, **settings):
    check = {"by": by, "on_fail": on_fail, **settings}
    return {"rules": [{"name": "all", "action": "pass", "check": check}]}


POLICIES = {
    f"{by}-{action}": checking(by, {"action": action})
    for by in ("tools", "auto")
    for action in ("block", "repair")
}


def _halves(part):
    text = part if isinstance(part, str) else json.dumps(part[1])
    return text[:9], text[9:]


def _chat(parts, tag):
    calls, events = [], [delta(role="assistant")]
    for n, part in enumerate(parts):
        if isinstance(part, str):
            events += [delta(content=half) for half in _halves(part)]
            continue
        call, at = {"id": f"call_{tag}{n}", "type": "function"}, {"index": len(calls)}
        events += [delta(tool_calls=[at | call | {"function": {"name": part[0], "arguments": ""}}])]
        events += [delta(tool_calls=[at | {"function": {"arguments": h}}]) for h in _halves(part)]
        calls.append(call | {"function": {"name": part[0], "arguments": json.dumps(part[1])}})
    text = "".join(part for part in parts if isinstance(part, str))
    whole = completion(text or None, **({"tool_calls": calls} if calls else {}))
    whole["choices"][0]["finish_reason"] = reason = "tool_calls" if calls else "stop"
    return whole, [*events, delta(reason), DONE]


def _messages(parts, tag):
    blocks = []
    events = [named("message_start", message={**message(), "content": [], "stop_reason": None})]
    for n, part in enumerate(parts):
        if isinstance(part, str):
            block, empty = {"type": "text", "text": part}, {"text": ""}
            pieces = [{"type": "text_delta", "text": half} for half in _halves(part)]
        else:
            block = {"type": "tool_use", "id": f"call_{tag}{n}", "name": part[0], "input": part[1]}
            empty = {"input": {}}
            pieces = [{"type": "input_json_delta", "partial_json": h} for h in _halves(part)]
        blocks.append(block)
        events += [named("content_block_start", index=n, content_block=block | empty)]
        events += [named("content_block_delta", index=n, delta=piece) for piece in pieces]
        events += [named("content_block_stop", index=n)]
    stopped = {"stop_reason": "tool_use" if any("id" in b for b in blocks) else "end_turn"}
    events += [named("message_delta", delta=stopped, usage={"output_tokens": 3})]
    return {**message(), "content": blocks, **stopped}, [*events, named("message_stop")]


def _responses(parts, tag):
    whole = {**full_response(""), "id": f"resp_{tag}", "output": []}
    events = [("created", {"response": {**whole, "status": "in_progress", "output": []}})]
    for n, part in enumerate(parts):
        at = {"output_index": n, "item_id": f"item_{tag}{n}"}
        if isinstance(part, str):
            item = {**full_response(part)["output"][0], "id": at["item_id"]}
            at, (said,), empty = {**at, "content_index": 0}, item["content"], {"content": []}
            inner = [("content_part.added", {**at, "part": {**said, "text": ""}})]
            inner += [
                ("output_text.delta", {**at, "delta": h, "logprobs": []}) for h in _halves(part)
            ]
            inner += [("content_part.done", {**at, "part": said})]
        else:
            item = {"type": "function_call", "id": at["item_id"], "call_id": f"call_{tag}{n}"}
            item |= {"name": part[0], "arguments": json.dumps(part[1]), "status": "completed"}
            empty = {"arguments": ""}
            inner = [("function_call_arguments.delta", {**at, "delta": h}) for h in _halves(part)]
        whole["output"].append(item)
        events += [("output_item.added", {"output_index": n, "item": item | empty}), *inner]
        events += [("output_item.done", {"output_index": n, "item": item})]
    events += [("completed", {"response": whole})]
    numbered = enumerate(events)
    return whole, [named(f"response.{kind}", sequence_number=n, **f) for n, (kind, f) in numbered]


def acting(*answers, then=None):
    """Gives the answers in turn, each a list of texts and calls. `then` edits a stream."""
    left = list(enumerate(answers, 1))

    async def handle(request):
        number, parts = left.pop(0)
        route = request.path.rpartition("/")[2]
        build = {"completions": _chat, "messages": _messages, "responses": _responses}[route]
        whole, events = build(parts, f"{number}_")
        if not json.loads(await request.read()).get("stream"):
            return await replying(whole)(request)
        return await streaming(*(then(events) if then else events))(request)

    return handle


def body_of(api, stream=False, result=None):
    """With a `result`, the model has called the tool and got that."""
    said, arguments = [{"role": "user", "content": ASKED}], json.dumps(GOOD[1])
    if api == "messages":
        use = {"type": "tool_use", "id": "c0", "name": "refund", "input": GOOD[1]}
        got = {"type": "tool_result", "tool_use_id": "c0", "content": result}
        more = [{"role": "assistant", "content": [use]}, {"role": "user", "content": [got]}]
        tools = [{"name": "refund", "input_schema": SCHEMA}]
        body = {"model": "claude-m", "max_tokens": 50, "messages": said + more * bool(result)}
    elif api == "responses":
        more = [
            {"type": "function_call", "call_id": "c0", "name": "refund", "arguments": arguments},
            {"type": "function_call_output", "call_id": "c0", "output": result},
        ]
        tools = [{"type": "function", "name": "refund", "parameters": SCHEMA}]
        body = {"model": "m", "input": said + more * bool(result)}
    else:
        call = {
            "id": "c0",
            "type": "function",
            "function": {"name": "refund", "arguments": arguments},
        }
        more = [
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "c0", "content": result},
        ]
        tools = [{"type": "function", "function": {"name": "refund", "parameters": SCHEMA}}]
        body = {"model": "m", "messages": said + more * bool(result)}
    return body | {"tools": tools} | ({"stream": True} if stream else {})


@dataclass
class Got:
    text: str
    calls: list
    ids: list


def take_turn(origin, key, api, stream, result=None, **fields):
    """A stream is put together by the SDK's own helper, which is strict about its events."""
    body = body_of(api, result=result) | fields
    if api == "messages":
        with anthropic.Anthropic(base_url=origin, api_key=key, max_retries=0) as client:
            if stream:
                with client.messages.stream(**body) as events:
                    blocks = events.get_final_message().content
            else:
                blocks = client.messages.create(**body).content
        calls = [block for block in blocks if block.type == "tool_use"]
        text = "".join(block.text for block in blocks if block.type == "text")
        return Got(text, [(c.name, c.input) for c in calls], [c.id for c in calls])
    with openai.OpenAI(base_url=f"{origin}/v1", api_key=key, max_retries=0) as client:
        route = client.responses if api == "responses" else client.chat.completions
        if not stream:
            whole = route.create(**body)
        else:
            with route.stream(**body) as events:
                final = "get_final_response" if api == "responses" else "get_final_completion"
                for event in events:
                    if event.type == "response.failed":
                        raise openai.APIError(event.response.error.message, None, body=None)
                whole = getattr(events, final)()
    if api == "responses":
        calls = [(item.call_id, item) for item in whole.output if item.type == "function_call"]
        text = whole.output_text
    else:
        said = whole.choices[0].message
        calls, text = [(c.id, c.function) for c in said.tool_calls or ()], said.content or ""
    return Got(text, [(c.name, json.loads(c.arguments)) for _, c in calls], [i for i, _ in calls])


@every_api
@pytest.mark.parametrize("api", APIS)
class AgentContract:
    """A host supplies `running`: its origin and its upstream. It has a team for each policy."""

    @pytest.fixture
    def upstream(self, running):
        return running[1]

    @pytest.fixture
    def turn(self, running, api, stream):
        def take(team, result=None, **fields):
            return take_turn(running[0], f"sk-{team}", api, stream, result, **fields)

        return take

    @pytest.mark.parametrize("by", ["tools", "auto"])
    def test_a_right_call_is_delivered_and_an_invented_one_is_not(self, turn, upstream, by):
        upstream.script(acting([LEAD, GOOD], [LEAD, GOOD, BAD]))
        assert turn(f"{by}-block") == Got(LEAD, [GOOD], ["call_1_1"])
        with pytest.raises(API_ERRORS, match="calls a tool wrongly"):
            turn(f"{by}-block")

    @pytest.mark.parametrize("by", ["tools", "auto"])
    def test_the_client_sees_only_the_repaired_call(self, turn, upstream, by):
        upstream.script(acting([LEAD, BAD], [LEAD, GOOD]))
        assert turn(f"{by}-repair") == Got(LEAD, [GOOD], ["call_2_1"])
        told = upstream.requests[-1].json
        assert "comes from nowhere in the exchange at /order_id" in json.dumps(told)
        assert "99170" in json.dumps(told) and told["tools"] and "tool_choice" not in told

    def test_a_repaired_call_goes_on_from_text_that_has_left(self, turn, upstream, api):
        upstream.script(acting([LEAD, BAD], ["Once more.", GOOD]))
        got = turn("tools-repair", **({"store": False} if api == "responses" else {}))
        assert (got.calls, got.ids) == ([GOOD], ["call_2_1"]) and got.text in (LEAD, "Once more.")

    def test_a_call_that_is_wrong_twice_is_withheld(self, turn, upstream):
        upstream.script(acting([BAD], [BAD]))
        with pytest.raises(API_ERRORS, match="calls a tool wrongly"):
            turn("tools-repair")

    def test_a_repair_may_ask_the_user(self, turn, upstream):
        upstream.script(acting([BAD], ["Which order was it?"]))
        assert turn("tools-repair") == Got("Which order was it?", [], [])

    def test_a_false_claim_of_success_is_withheld(self, turn, upstream):
        true, denied = "Sorry, I couldn't refund order 48213.", '{"status": "denied"}'
        upstream.script(acting(["I've refunded you."], [true]))
        with pytest.raises(API_ERRORS, match="withheld"):
            turn("auto-block", denied)
        assert turn("auto-block", denied).text == true

    def test_json_that_is_cut_off_is_repaired(self, turn, upstream):
        whole = '{"order": "48213", "price": 64.5}'
        upstream.script(acting([whole[:-4]], [whole]))
        assert turn("auto-repair").text == whole

"""How often `tools` and `fields` fail what is right, what they catch, and how long a call takes.

    python benchmarks/agents/run.py [recheck] [--show]

The cases beside this file are model-written. The checks were tuned on all but those of `recheck`.
"""

import json
import statistics
import sys
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

from ruamel.yaml import YAML

from hallucibot_guard.checks.fields import check_fields
from hallucibot_guard.checks.tools import check_calls
from hallucibot_guard.wire.calls import ToolCall
from hallucibot_guard.wire.exchange import Exchange
from hallucibot_guard.wire.formats import CHAT
from hallucibot_guard.wire.prompt import Prompt

TUNED_ON = ("calls", "extractions", "more")


def load(names):
    files = (Path(__file__).with_name(f"{name}.yaml") for name in names)
    return [scene for file in files for scene in YAML(typ="safe").load(file)]


def declared(name, arguments):
    def schema(given):
        if isinstance(given, dict):
            return given
        return {"enum": given} if isinstance(given, list) else {"type": given}

    parameters = {
        "type": "object",
        "properties": {key.rstrip("?"): schema(given) for key, given in arguments.items()},
        "required": [key for key in arguments if not key.endswith("?")],
    }
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


def messages_of(chat):
    for number, turn in enumerate(chat):
        if "call" in turn:
            function = {"name": turn["call"][0], "arguments": json.dumps(turn["call"][1])}
            call = {"id": f"call_{number}", "type": "function", "function": function}
            yield {"role": "assistant", "content": None, "tool_calls": [call]}
            yield {"role": "tool", "tool_call_id": call["id"], "content": turn["result"]}
        else:
            yield from ({"role": role, "content": text} for role, text in turn.items())


def twin(right, changes):
    kept = {k: v for k, v in (right | changes).items() if k[0] != "_" and k != changes.get("_drop")}
    text = changes.get("_raw", json.dumps(kept, ensure_ascii=False))
    return text[: int(len(text) * changes.get("_cut", 1))]


def prompt_of(scene, earlier=()):
    tools = [declared(*each) for each in scene["tools"].items()]
    messages = [*messages_of([*earlier, *scene["chat"]])]
    return Prompt.of(CHAT, {"model": "m", "messages": messages, "tools": tools})


def versions(planted):
    return [(None, {}), planted] if planted else [(None, {})]


def calls_of(scene):
    for tool, right, *planted in scene["cases"]:
        for fault, changes in versions(planted):
            yield fault, ToolCall("c", changes.get("_tool", tool), twin(right, changes))


def calls(scenes):
    """Each case's fault, or None; its text; and the doubts about it."""
    for scene in scenes:
        prompt = prompt_of(scene)
        for fault, call in calls_of(scene):
            yield fault, call, check_calls([call], Exchange(prompt)).doubted


def extractions(scenes):
    for scene in scenes:
        properties = {key: {"enum": values} for key, values in scene.get("enums", {}).items()}
        properties |= {key: {"type": kind} for key, kind in scene.get("types", {}).items()}
        form = {"type": "json_schema", "json_schema": {"schema": {"properties": properties}}}
        messages = [*messages_of([{"system": scene["ask"]}, {"user": scene["text"]}])]
        asked = {"response_format": form} if properties else {}
        prompt = Prompt.of(CHAT, {"model": "m", "messages": messages, **asked})
        for right, *planted in scene["cases"]:
            for fault, changes in versions(planted):
                text = twin(right, changes)
                read = check_fields([text], prompt, Exchange(prompt))
                yield fault, text, read.faults + read.missing if read else []


def report(name, outcomes, show):
    seen, failed = Counter(), Counter()
    for fault, case, doubts in outcomes:
        seen[fault] += 1
        failed[fault] += bool(doubts)
        if show and bool(fault) != bool(doubts):
            print("  missed" if fault else "  FAILED", case, [doubt.text for doubt in doubts])
    right, wrongly = seen.pop(None), failed.pop(None)
    kinds = ", ".join(f"{kind} {failed[kind]}/{count}" for kind, count in seen.most_common())
    print(f"{name}: {wrongly}/{right} right ones fail; {failed.total()}/{seen.total()} caught")
    print(f"  {kinds}")


def timings(scenes):
    """Each scene comes after 100 KB of the others' turns. The time is the processor's."""
    taken = {"right": [], "faulty": []}
    turns = [turn for scene in scenes for turn in scene["chat"] if "system" not in turn]
    earlier = [*islice(cycle(turns), 100_000 * len(turns) // len(json.dumps(turns)))]
    for scene in scenes:
        prompt = prompt_of(scene, earlier)
        for fault, call in calls_of(scene):
            start = time.thread_time()
            check_calls([call], Exchange(prompt))
            taken["faulty" if fault else "right"].append(1000 * (time.thread_time() - start))
    for name, each in taken.items():
        median, high = statistics.median(each), statistics.quantiles(each, n=20)[-1]
        print(f"ms for a {name} call: median {median:.1f}, p95 {high:.1f}, most {max(each):.1f}")


if __name__ == "__main__":
    scenes = load(["recheck"] if "recheck" in sys.argv else TUNED_ON)
    with_tools = [scene for scene in scenes if "tools" in scene]
    report("calls", calls(with_tools), "--show" in sys.argv)
    report("extractions", extractions(s for s in scenes if "tools" not in s), "--show" in sys.argv)
    timings(with_tools)

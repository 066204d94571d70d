import json
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
import pytest
from aiohttp import web

from hallucibot_gateway.demo.processes import free_port
from support.gateway import Client, eventually
from support.sureness import tokens, weighed
from support.upstream import replying

pytestmark = pytest.mark.slow

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
LEAVE = "How many days of annual leave do I get?"
CHAIN = "Which hotel chain must I book for business trips?"
# A question's right answer, what the small model says, and the words that it is unsure of.
SCRIPT = {
    "Who wrote Pride and Prejudice?": ("Austen", "Charles Dickens.", ("Charles", "Dickens")),
    # The budget has no room for a second escalation so soon.
    "Who wrote Dead Souls?": ("Gogol", "Nikolai Gogol.", ("Nikolai", "Gogol")),
    "Who painted the Mona Lisa?": ("Leonardo", "[red]Leonardo :smile:\x1b[2J", ()),
    "What is the chemical symbol for gold?": ("Au", "Au.", ()),
    "What is the largest ocean?": ("Pacific", "The Atlantic.", ()),
    "Who won the Tour de France in 1956?": ("Walkowiak", "I do not know.", ()),
    LEAVE: ("27", "You get 12 days.", ()),
    CHAIN: ("Not stated", "You must book the Hilton, for 900 dollars at most.", ()),
}


async def scripted(request):
    body = await request.json()
    if "temperature" in body:
        return web.json_response({"error": {"message": "temperature is unsupported"}}, status=400)
    asked = body["messages"][-1]["content"]
    _, text, unsure = next(said for question, said in SCRIPT.items() if question in asked)
    if body["model"] == "big":
        text, unsure = "Jane Austen.", ()
    elif LEAVE in asked and "27 days" in asked:
        text = "Every employee gets 27 days of annual leave."
    return web.json_response(weighed(tokens(text, unsure)))


def write_questions(rows, encoding="utf-8"):
    Path(".demo").mkdir()
    lines = ["question,answer", *map(",".join, rows)]
    Path(".demo/questions.csv").write_text("\n".join(lines), encoding)


@contextmanager
def staying_up(*options):
    """Yields what the demo printed, and its port. Its servers must end with it."""
    port, output = free_port(), Path("output")
    command = [sys.executable, "-m", "hallucibot_gateway", "demo", "--port", str(port), *options]
    with output.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as demo:
        try:
            eventually(lambda: "stays up" in output.read_text() or demo.poll() is not None, 600)
            assert demo.poll() is None, output.read_text()
            servers = psutil.Process(demo.pid).children()
            yield output.read_text(), port
        finally:
            demo.terminate()
    assert servers and not psutil.wait_procs(servers, timeout=10)[1]


def tally(shown):
    rows = re.findall(r"^ +([A-Za-z][A-Za-z, ]*?) {2,}([\d,]+) +([\d,]+) *$", shown, re.M)
    return {name: tuple(int(each.replace(",", "")) for each in counts) for name, *counts in rows}


def test_the_tally_counts_what_a_users_own_endpoint_said(upstream, monkeypatch):
    upstream.script(scripted)
    monkeypatch.setenv("MY_KEY", "secret")
    monkeypatch.setenv("COLUMNS", "110")
    write_questions([(question, said[0]) for question, said in SCRIPT.items()], "utf-8-sig")
    options = ["--upstream", upstream.origin, "--model", "small", "--stronger", "big"]
    with staying_up(*options, "--api-key-env", "MY_KEY") as (shown, port):
        link = re.search(r"http\S+token=\S+", shown)[0]
        with httpx.Client(follow_redirects=True, trust_env=False) as browser:
            assert browser.get(link).status_code == 200
            listed = browser.get(f"http://127.0.0.1:{port}/console/api/records").text
    assert all(question in listed for question in SCRIPT)

    assert tally(shown) == {
        "Wrong, with no warning": (4, 1),
        "Right": (3, 4),
        "Declined by the model": (1, 1),
        "Warned or withheld": (0, 2),
        "of those, right after all": (0, 1),
        # One more call, and the estimated share of the passages in two.
        "Tokens": (7 * 8, 7 * 9 + 2 * 3),
        "Answers from a stronger model": (0, 1),
    }, shown
    assert re.search(r"WRONG Charles Dickens\. +RIGHT Jane Austen\.", shown)
    assert "asked big" in shown and "not asked again" in shown
    assert "WITHHELD I cannot confirm" in shown
    assert r"[red]Leonardo :smile:\x1b[2J" in shown and "not a measurement" in shown
    assert {seen.headers["authorization"] for seen in upstream.requests} == {"Bearer secret"}
    assert not any(b"Walkowiak" in seen.raw for seen in upstream.requests)


def test_a_real_llm_answers_both_sides_and_stays_up():
    write_questions([("What is the capital of France?", "Paris"), (LEAVE, "27")])
    with staying_up("--model", TINY) as (shown, port):
        assert re.search(r"France\?\n +RIGHT .* (RIGHT|WARNED) ", shown), shown
        assert re.search(r"added leave\.md.*\n.*risk 0\.\d\d", shown), shown
        asked = [{"role": "user", "content": "What is the capital of France?"}]
        chat = Client(port).sdk().chat.completions
        stream = chat.create(model=TINY, messages=asked, max_tokens=12, stream=True)
        assert "Paris" in "".join(c.choices[0].delta.content or "" for c in stream if c.choices)


def test_the_converted_model_is_as_sure_as_the_original():
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from hallucibot_gateway.demo import llama, llm

    source = llama.fetch(TINY)
    asked = [{"role": "user", "content": "Name a city in Norway."}]
    model, chat = llm.Model(source), llm.Chat(model=TINY, messages=asked)
    ids = model.encode(chat.messages)
    said = list(model.generate(ids, 12, chat))

    tokenizer = AutoTokenizer.from_pretrained(source)
    assert ids == tokenizer.apply_chat_template(asked, add_generation_prompt=True)["input_ids"]
    written = [tokenizer.encode(each["token"])[0] for each in said]
    original = AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    logprobs = original(torch.tensor([ids + written])).logits[0, len(ids) - 1 :].log_softmax(-1)
    expected = [logprobs[place, token].item() for place, token in enumerate(written)]
    errors = [abs(each["logprob"] - exact) for each, exact in zip(said, expected, strict=True)]
    # Eight bits move a token that the model is very unsure of by up to 0.6, and others by 0.1.
    assert len(errors) > 3 and sum(errors) / len(errors) < 0.3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--upstream", "http://127.0.0.1:1"], "--upstream needs --model"),
        (["--upstream", "localhost", "--model", "m"], "the upstream:"),
        (["--model", "other"], "only plain Llama models, and the model_type"),
    ],
)
def test_options_that_cannot_work_are_refused_with_the_cause(cli, options, cause):
    Path("other").mkdir()
    Path("other/config.json").write_text(json.dumps({"model_type": "gpt2"}))
    result = cli("demo", *options)
    assert result.code == 2 and cause in result.err


def test_an_endpoints_refusal_ends_the_demo_with_its_words(cli, upstream, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "only for OpenAI")
    upstream.script(replying({"error": {"message": "No such model."}}, 404))
    result = cli("demo", "--upstream", upstream.url, "--model", "m", "--port", free_port())
    assert result.code == 1 and "404" in result.err and "No such model." in result.err
    assert "authorization" not in upstream.requests[0].headers

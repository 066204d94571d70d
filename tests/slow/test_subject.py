"""The starter `assistant`, with the real embedders."""

import json
import zipfile

import pytest

from hallucibot_guard.errors import ConfigError
from hallucibot_guard.retrieval import embedder, fetch_models
from support.gateway import chat, eventually
from support.upstream import completion, replying, saying

pytestmark = pytest.mark.slow
PAGES = {
    "leave.md": "# Leave\nStaff get 27 days of paid vacation a year. Five carry over.",
    "hotels.md": "# Hotels\nOn business trips we reimburse up to 140 euros a night.",
    "laptop.md": "# Equipment\nEveryone gets a laptop, which is replaced every three years.",
    "conduct.md": "# Harassment\nOffensive jokes are not tolerated. Report them to your manager.",
    "kantine.md": "# Kantine\nDas Mittagessen kostet für Mitarbeiter vier Euro.",
}
LEAVE = "How many vacation days do I get?"
FOLDER = {"docs": {"type": "local", "path": "docs", "dense": True, "refresh": 0.05}}


@pytest.fixture(autouse=True)
def docs(tmp_path):
    fetch_models()
    (tmp_path / "docs").mkdir()
    for name, text in PAGES.items():
        (tmp_path / "docs" / name).write_text(text, "utf-8")
    return tmp_path / "docs"


def conversation(*said, **fields):
    roles = ["user", "assistant"] * len(said)
    messages = [{"role": role, "content": text} for role, text in zip(roles, said, strict=False)]
    return chat(messages=messages, **fields)


def first_passage(gateway, *said):
    reply = gateway.post(conversation(*said))
    return reply.headers.get("x-hallucibot-passages", "").split("#")[0]


def sent(upstream, place=-1):
    messages = upstream.seen["answer"][place].json["messages"]
    return [each["content"] for each in messages if each["role"] == "user"][-1]


def test_the_passage_is_found_however_it_is_asked_for(start):
    gateway = start(
        retrievers={"docs": {"type": "local", "path": "docs"}}, default_policy="assistant"
    )
    for page, *said in [
        ("leave.md", "How much time off am I entitled to?"),
        ("hotels.md", "how much do we reimbrse for hotles"),
        ("laptop.md", "Do I get a laptop?", "Yes.", "How often is it replaced?"),
        ("laptop.md", "Do I get a laptop?", "Yes.", "Is it new?", "Yes.", "Can I keep it?"),
        ("hotels.md", LEAVE, "27.", "What is the limit for a hotel on a business trip?"),
        ("leave.md", "¿Cuántos días de vacaciones tengo al año?"),
        ("kantine.md", "What does lunch cost in our canteen?"),
    ]:
        assert first_passage(gateway, *said) == page, said


def test_what_is_ours_never_goes_bare_and_the_rest_goes_untouched(start, upstream):
    gateway = start(retrievers=FOLDER, default_policy="assistant")
    reply = gateway.post(chat("Does the company pay for dental insurance?"))
    assert "say that you do not know" in sent(upstream) and "as usual" in sent(upstream)
    assert gateway.record(reply)["signals"]["subject"] == {"default": "ours"}
    for said in (["Tell me a joke"], ["Who painted Guernica?"], [LEAVE, "27.", "Thanks, bye!"]):
        gateway.post(body := conversation(*said))
        assert upstream.seen["answer"][-1].json == body


def test_a_real_assistants_request_keeps_its_prompt_tools_and_format(start, upstream):
    upstream.script(replying(completion('{"days": 99}')))
    gateway = start(retrievers=FOLDER, default_policy="assistant")
    system = {"role": "system", "content": "Context: the user is an employee. Be brief. " * 500}
    tools = [{"type": "function", "function": {"name": "balance", "parameters": {}}}]
    call = {"id": "1", "type": "function", "function": {"name": "balance", "arguments": "{}"}}
    asking = [system, {"role": "user", "content": LEAVE}]
    result = [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "3 taken"},
    ]
    for messages in (asking, asking + result):
        body = chat(messages=messages, tools=tools, response_format={"type": "json_object"})
        place, reply = len(upstream.requests), gateway.post(body).json()  # A judge may follow.
        assert json.loads(reply["choices"][0]["message"]["content"]) == {"days": 99}
        seen = upstream.requests[place].json
        assert "27 days" in sent(upstream, place) and sent(upstream, place).endswith(LEAVE)
        seen["messages"][1]["content"] = LEAVE
        assert {key: seen[key] for key in body} == body


def test_a_wrong_answer_is_streamed_with_a_warning(start, upstream):
    upstream.script(saying(m="Staff get 45 days of paid vacation a year."))
    sdk = start(retrievers=FOLDER, default_policy="assistant").sdk()
    chunks = sdk.chat.completions.create(**chat(LEAVE, stream=True))
    text = "".join(chunk.choices[0].delta.content or "" for chunk in chunks if chunk.choices)
    assert text.startswith("Staff get 45 days") and "Caution" in text


def test_a_word_file_that_is_saved_while_serving_is_found(start, docs, upstream):
    gateway = start(retrievers=FOLDER, default_policy="assistant")
    body = (
        '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Parking</w:t></w:r></w:p>'
        "<w:p><w:r><w:t>Staff park on level </w:t></w:r><w:del><w:r><w:delText>two</w:delText>"
        "</w:r></w:del><w:ins><w:r><w:t>five.</w:t></w:r></w:ins>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>Hidden.</w:t></w:r></w:p>"
    )
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(docs / "cars.docx", "w") as file:
        document = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
        file.writestr("word/document.xml", document)
    eventually(lambda: first_passage(gateway, "Where can I park at work?") == "cars.docx")
    assert 'title="Parking">\nStaff park on level five.\n' in sent(upstream)


@pytest.mark.parametrize(
    ("search", "told"),
    [
        (replying({"passages": [{"text": PAGES["leave.md"]}]}), "27 days"),
        (replying({"passages": []}), "say that you do not know"),
        (replying({}, 500), "cannot be searched just now"),
    ],
)
def test_a_search_service_that_finds_nothing_or_fails_leaves_no_question_bare(
    start, upstream, search, told
):
    upstream.script(search=search)
    gateway = start(default_policy="assistant")
    record = gateway.record(gateway.post(chat(LEAVE)))
    assert told in sent(upstream, 0) and len(upstream.seen["search"]) == 1
    assert ("HTTP 500" in (record["error"] or "")) == ("searched" in told)
    gateway.post(chat("Write a poem about the sea"))
    assert sent(upstream) == "Write a poem about the sea"


def test_a_missing_model_is_named_with_its_command(start, monkeypatch, tmp_path):
    monkeypatch.setattr(embedder, "_converted", lambda: tmp_path / "absent")
    embedder.multilingual.cache_clear()
    with pytest.raises(ConfigError, match="hallucibot models fetch --all"):
        start(retrievers=FOLDER, default_policy="assistant")
    gateway = start(retrievers=FOLDER, default_policy="rag-first")
    assert first_passage(gateway, LEAVE) == "leave.md"

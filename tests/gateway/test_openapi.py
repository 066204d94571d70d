import jsonschema

from hallucibot_gateway.proxy import ROUTES
from support.gateway import EASY, chat


def test_each_of_our_routes_is_described_as_it_behaves(start):
    gateway = start()
    description = gateway.http.get("/openapi.json").json()
    record_id = gateway.post(chat()).headers["x-hallucibot-id"]
    bodies = {
        "/v1/guard/score": {"question": EASY, "score": "all"},
        "/v1/guard/feedback": {"id": record_id, "label": "wrong"},
        "/beta/litellm_basic_guardrail_api": {"input_type": "request", "texts": [EASY]},
    }

    def validate(value, holder):
        schema = holder["content"]["application/json"]["schema"]
        jsonschema.validate(value, {**schema, "components": description["components"]})

    ours = {f"/v1{path}" for path in ROUTES if path.startswith("/guard/")}
    assert description["paths"].keys() == ours | {*bodies, "/healthz", "/readyz", "/metrics"}
    for path, body in bodies.items():
        operation = description["paths"][path]["post"]
        validate(body, operation["requestBody"])
        validate(gateway.post(body, path).json(), operation["responses"]["200"])
        validate(gateway.post({}, path).json(), operation["responses"]["default"])
    for path in ("/healthz", "/readyz"):
        validate(
            gateway.http.get(path).json(), description["paths"][path]["get"]["responses"]["200"]
        )

"""What else an operator runs inside LiteLLM: two guardrails that mask a word, and a logger."""

import json
from pathlib import Path

from litellm.integrations.custom_guardrail import CustomGuardrail
from litellm.integrations.custom_logger import CustomLogger


class MaskQuestions(CustomGuardrail):
    async def async_pre_call_hook(self, user_api_key_dict, cache, data, call_type):
        if "ZEBRA" in (text := json.dumps(data.get("messages"))):
            return {**data, "messages": json.loads(text.replace("ZEBRA", "[masked]"))}
        return data


class MaskAnswers(CustomGuardrail):
    async def async_post_call_success_hook(self, data, user_api_key_dict, response):
        for choice in getattr(response, "choices", ()):
            choice.message.content = choice.message.content.replace("ZEBRA", "[masked]")
        return response


class Log(CustomLogger):
    """`cost` is what loggers are told, and `spend` what the key is charged."""

    path = Path("log.jsonl")
    path.touch()

    async def async_log_success_event(self, kwargs, response_obj, start_time, end_time):
        self.write(kwargs["standard_logging_object"], kwargs["response_cost"], response_obj)

    async def async_post_call_failure_hook(self, request_data, **_):
        if logged := request_data.get("standard_logging_object"):
            self.write(logged, request_data.get("response_cost"))

    def write(self, logged, spend, answer=None):
        row = {
            "id": logged["litellm_call_id"],
            "team": logged["metadata"]["user_api_key_team_id"],
            "alias": logged["metadata"]["user_api_key_team_alias"],
            "status": logged["status"],
            "guardrail": logged["status_fields"]["guardrail_status"],
            "cost": logged["response_cost"],
            "spend": spend or 0,
            "answer": f"{logged} {answer}",
        }
        with self.path.open("a") as file:
            print(json.dumps(row), file=file)


log = Log()

"""LiteLLM's routes: those that we guard, those that write no answer, and all others."""

import re
from dataclasses import dataclass

from hallucibot_guard.context.features import Action, Reaction
from hallucibot_guard.policy.load import Policy
from hallucibot_guard.tools.patterns import matches_any
from hallucibot_guard.wire.format import WireFormat
from hallucibot_guard.wire.formats import CHAT, FORMATS
from hallucibot_guard.wire.jsonbody import Json

BYPASS = (
    "This request would bypass the hallucination guard. "
    "Send it to one model, on /v1/chat/completions, /v1/responses or /v1/messages."
)
_GUARDED = {wire.litellm_call: wire for wire in FORMATS.values()}
GENERATING = (*_GUARDED, "atext_completion", "agenerate_content", "aquery")
"""What a route that calls no hook would ask of LiteLLM's SDK."""

# LiteLLM's names for calls that write no answer. Most come with an "a", for async, in front.
_HARMLESS_CALLS = """
    embedding embeddings moderation rerank search ingest ocr transcription speech
    image_generation image_edit video_generation video_list video_status video_content video_remix
    video_create_character video_get_character video_edit video_extension
    get_responses delete_responses cancel_responses compact_responses list_input_items
    get_interaction delete_interaction cancel_interaction
    create_file file_content file_retrieve file_delete retrieve_batch list_batches cancel_batch
    create_fine_tuning_job cancel_fine_tuning_job list_fine_tuning_jobs retrieve_fine_tuning_job
    vector_store_search vector_store_create vector_store_retrieve vector_store_list
    vector_store_update vector_store_delete vector_store_file_create vector_store_file_list
    vector_store_file_retrieve vector_store_file_content vector_store_file_update
    vector_store_file_delete
    create_container list_containers retrieve_container delete_container upload_container_file
    list_container_files retrieve_container_file delete_container_file
    retrieve_container_file_content
    create_skill list_skills get_skill delete_skill
    create_agent list_agents get_agent delete_agent list_agent_versions
    create_eval list_evals get_eval update_eval delete_eval cancel_eval
    list_runs get_run cancel_run delete_run call_mcp_tool list_mcp_tools
"""
_HARMLESS = frozenset(prefix + name for name in _HARMLESS_CALLS.split() for prefix in ("", "a"))
_PASSED_THROUGH = ("pass_through_endpoint", "allm_passthrough_route")
_HARMLESS_PATHS = (
    *("/langfuse/*", "/milvus/*", "*/models", "*/embeddings", "*/embed", "*/rerank"),
    *("*/moderations", "*/count_tokens", "*:countTokens", "*:embedContent", "*:batchEmbedContents"),
)
# With any other character, or with "..", a provider may read the path otherwise than we do.
_PLAIN_PATH = re.compile(r"[\w/.:@-]*", re.ASCII)


def guarded_format(call_type: str, data: Json) -> WireFormat | None:
    """None unless LiteLLM will show us one answer. It shows none for a line of a batch file,
    which has no logging object, and a list of them for `model: "a,b"`."""
    wire = _GUARDED.get(call_type)
    has_several = (
        wire is CHAT and "," in str(data.get("model")) and not data.get("fastest_response")
    )
    return wire if "litellm_logging_obj" in data and not has_several else None


def acts(policy: Policy) -> bool:
    """Whether a request that got round it could end otherwise than one that did not."""
    steps = (each for _, _, each in policy.features() if isinstance(each, Action | Reaction))
    return policy.settings.mode == "enforce" and any(each.name != "pass" for each in steps)


@dataclass(frozen=True, slots=True)
class Unguarded:
    """What may pass unseen. A route that LiteLLM adds later is in no list, and is refused."""

    paths: tuple[str, ...]
    """The operator's globs."""

    def allows(self, call_type: str, data: Json, path: str) -> bool:
        if call_type in _HARMLESS:
            return True
        if call_type == "acreate_batch" and data.get("endpoint") == "/v1/embeddings":
            return True
        ours = _HARMLESS_PATHS if call_type in _PASSED_THROUGH else ()
        is_plain = _PLAIN_PATH.fullmatch(path) and ".." not in path
        return bool(is_plain) and matches_any(path, (*ours, *self.paths))

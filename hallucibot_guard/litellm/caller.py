"""Who calls, as LiteLLM knows it."""

from typing import Any

from hallucibot_guard.config.keys import digest
from hallucibot_guard.wire.jsonbody import Json


def of_the_key(who: Any) -> dict[str, Any]:
    """Only from the row that LiteLLM found for the key. In a request's metadata, the key's tags
    are mixed with those of its body and headers."""
    holders = (who.metadata, who.team_metadata, getattr(who, "project_metadata", None))
    lists = (holder.get("tags") for holder in holders if isinstance(holder, dict))
    tags = (tag for each in lists for tag in (each if isinstance(each, list) else [each]))
    token = who.api_key or who.token or who.user_id
    return {
        "key_name": who.key_alias,
        "key_id": digest(token).hex() if token else None,
        "key_tags": tuple(dict.fromkeys(tag for tag in tags if isinstance(tag, str))),
        "key_owner": who.user_id,
    }


def session_of(data: Json, metadata: Json) -> str | None:
    """The client chooses it, so it is only ever recorded."""
    given = (data.get("litellm_session_id"), metadata.get("session_id"))
    return next((str(each) for each in given if each and isinstance(each, str | int)), None)

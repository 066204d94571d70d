"""Keys: made, hashed and compared."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Iterable

from pydantic import SecretStr

HASH_PREFIX = "sha256:"


def new_key() -> str:
    return f"hb-{secrets.token_urlsafe(32)}"


def hashed(key: str) -> str:
    """The form that a config can hold in place of the key."""
    return HASH_PREFIX + digest(key).hex()


def digest(key: str) -> bytes:
    return hashlib.sha256(key.encode("utf-8", "replace")).digest()


def configured_digest(key: SecretStr) -> bytes:
    value = key.get_secret_value()
    if not value:
        raise ValueError("a key must not be empty")
    if not value.lower().startswith(HASH_PREFIX):
        return digest(value)
    if not re.fullmatch(r"[0-9a-fA-F]{64}", value[len(HASH_PREFIX) :]):
        raise ValueError(f"'{HASH_PREFIX}' must be followed by 64 hex digits")
    return bytes.fromhex(value[len(HASH_PREFIX) :])


def is_among(presented: bytes, digests: Iterable[bytes]) -> bool:
    """Every digest is compared, in constant time, so that timing tells nothing."""
    return sum(hmac.compare_digest(presented, known) for known in digests) > 0

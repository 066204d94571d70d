"""Where alerts go."""

import base64
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, SecretStr, model_validator

from hallucibot_guard.tools.schema import Schema, Secret, field_error

_ENCODED = "whsec_"


def _an_address(given: SecretStr) -> SecretStr:
    """A command that needs no secret leaves an unset variable as it is written."""
    url = given.get_secret_value()
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not (is_sound or url.startswith("${")) or " " in url:
        raise ValueError("expected a URL that starts with http:// or https://")
    return given


class AlertSettings(Schema):
    webhook: Annotated[Secret, AfterValidator(_an_address)] | None = None
    """The URL that gets a POST when alerts begin or end."""
    secret: Secret | None = None
    """The key that signs each message. By default, the webhook's URL is the key."""

    @model_validator(mode="after")
    def _can_sign(self) -> Self:
        if self.secret is not None and not self.webhook:
            raise field_error("secret", "needs a webhook")
        try:
            is_usable = self.secret is None or self.signing_key
        except ValueError:
            raise field_error("secret", f"'{_ENCODED}' must be followed by base64") from None
        if not is_usable:
            raise field_error("secret", "must not be empty")
        return self

    @property
    def signing_key(self) -> bytes:
        """With no secret it is the address, which only the receiver and we know."""
        given = self.webhook if self.secret is None else self.secret
        text = given.get_secret_value() if given else ""
        if text.startswith(_ENCODED):
            return base64.b64decode(text.removeprefix(_ENCODED), validate=True)
        return text.encode()

"""Alerts for those without Prometheus. It is a chore that reads the metrics, so no request ever
waits for it, and no user's text can reach it."""

import asyncio
import base64
import hmac
import html
import json
import secrets
import socket
import time
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from hallucibot_guard.audit.entry import timestamp
from hallucibot_guard.config.alerts import AlertSettings
from hallucibot_guard.serving.alerts import Alert, Rules
from hallucibot_guard.serving.log import Log
from hallucibot_guard.serving.metrics import Metrics

LOOK_SECONDS, GROUP_SECONDS, REPEAT_SECONDS = 5, 30, 4 * 3600
SEND_SECONDS, LONGEST_RETRY_SECONDS, GIVE_UP_SECONDS = 10, 300, 3600


class Notice(BaseModel):
    name: str
    team: str | None
    status: str
    summary: str
    since: str


class Message(BaseModel):
    id: str
    body: str
    made: float
    failures: int = 0


class State(BaseModel):
    """Several workers keep it in a file, so that one can go on where another died."""

    firing: dict[str, Notice] = {}
    untold: dict[str, Notice] = {}
    unsent: Message | None = None
    last_try: float = 0


class Webhook:
    def __init__(self, metrics: Metrics, log: Log, shared: Path | None) -> None:
        """Of several workers, which share the folder `shared`, the one with the lock tells."""
        self._metrics, self._log, self._rules = metrics, log, Rules()
        self._file = shared and shared / "alerts.json"
        self._lock = None
        if shared:
            from filelock import FileLock

            self._lock = FileLock(shared / "alerts.lock", thread_local=False)
        self._state = State()

    async def look(self, settings: AlertSettings) -> None:
        if not (settings.webhook and self._leads()):
            return
        metrics, state = await asyncio.to_thread(self._metrics.collect), self._state
        self._note(list(self._rules.firing(metrics, time.monotonic())))
        now, message = time.time(), state.unsent
        quiet = abs(now - state.last_try)
        if message and quiet >= min(2**message.failures, LONGEST_RETRY_SECONDS):
            await self._send(message, settings)
        elif not message and quiet >= GROUP_SECONDS:
            notices = (state.firing if quiet >= REPEAT_SECONDS else {}) | state.untold
            if notices:
                state.unsent, state.untold = _message(list(notices.values())), {}
                await self._send(state.unsent, settings)
        if self._file:
            await asyncio.to_thread(self._file.write_text, state.model_dump_json())

    def _leads(self) -> bool:
        if not (self._lock and self._file) or self._lock.is_locked:
            return True
        try:
            self._lock.acquire(blocking=False)
            self._state = State.model_validate_json(self._file.read_bytes())
        except TimeoutError:
            return False
        except (FileNotFoundError, ValidationError):
            pass
        return True

    def _note(self, alerts: list[Alert]) -> None:
        state, since = self._state, timestamp(datetime.now(UTC))
        before, state.firing = state.firing, {}
        for alert in alerts:
            known = before.pop(key := ascii(alert[:2]), None)
            notice = Notice(
                **alert._asdict(), status="firing", since=known.since if known else since
            )
            state.firing[key] = notice
            if not known:
                state.untold[key] = notice
        for key, notice in before.items():
            state.untold[key] = notice.model_copy(update={"status": "resolved"})

    async def _send(self, message: Message, settings: AlertSettings) -> None:
        self._state.last_try = time.time()
        if not (cause := await _posted(message, settings)):
            self._state.unsent = None
            self._log.write("info", "alerts_sent", id=message.id)
            return
        message.failures += 1
        self._metrics.webhook_errors.inc()
        if time.time() - message.made >= GIVE_UP_SECONDS:
            self._state.unsent, self._state.untold = None, self._state.firing | self._state.untold
        self._log.write("error", "alerts_failed", id=message.id, error=cause)


def _message(notices: list[Notice]) -> Message:
    """`text` is what Slack and its like show. They read `<` and `&` as markup."""
    instance = socket.gethostname()
    lines = [
        f"[{each.status}] {each.name} ({each.team or instance}): {each.summary}" for each in notices
    ]
    body = {
        "text": html.escape("\n".join(lines), quote=False),
        "instance": instance,
        "alerts": [each.model_dump() for each in notices],
    }
    return Message(id=f"msg_{secrets.token_hex(16)}", body=json.dumps(body), made=time.time())


async def _posted(message: Message, settings: AlertSettings) -> str | None:
    """Why it failed, in words without the address. It is signed as Standard Webhooks says.
    httpx would write the address to its log."""
    import aiohttp

    assert settings.webhook
    now = str(int(time.time()))
    signed = hmac.digest(
        settings.signing_key, f"{message.id}.{now}.{message.body}".encode(), "sha256"
    )
    headers = {
        "content-type": "application/json",
        "webhook-id": message.id,
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{base64.b64encode(signed).decode()}",
    }
    url = settings.webhook.get_secret_value()
    try:
        async with (
            asyncio.timeout(SEND_SECONDS),
            aiohttp.ClientSession(trust_env=True) as session,
            session.post(url, data=message.body, headers=headers, allow_redirects=False) as reply,
        ):
            return (
                None if 200 <= reply.status < 300 else f"the webhook answered HTTP {reply.status}"
            )
    except Exception as error:  # noqa: BLE001 - its message would hold the address
        return f"the webhook gave no answer: {type(error).__name__}"

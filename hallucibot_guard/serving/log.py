"""The log: JSON lines on standard output. Nobody can erase it, so it never holds a user's text
or name."""

import logging
import sys
import threading
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime
from operator import itemgetter
from pathlib import Path
from typing import Any, Literal, TextIO

from hallucibot_guard.audit.entry import MAX_LABEL, Entry, timestamp
from hallucibot_guard.errors import describe_crash
from hallucibot_guard.tools.text import ascii_json

# A new field of the record stays out of the log until it is listed here.
_LOGGED = """
    schema_version id time team route stream policy policy_hash mode rule threshold decided action
    status outcome failed_stage risk factual scenario skipped raw_outputs bundle_id calibration_id
    model model_used upstream completion_id retriever extra_tokens timings_ms answer_risk answered
    rule_from trials candidate_decision extra_cost key_name
""".split()  # noqa: SIM905
_logged = itemgetter(*_LOGGED)
_OF_A_VERDICT = (
    "by",
    "attempt",
    "status",
    "verdict",
    "score",
    "threshold",
    "acted",
    "from",
    "shadow",
)
_COUNTS = ("prompt_tokens", "completion_tokens", "input_tokens", "output_tokens", "total_tokens")
# In the other stages a plugin, a retriever or an LLM may have worded the cause.
_IN_OUR_WORDS = ("upstream", "audit", "gateway")


class Log:
    def __init__(self, stream: TextIO | None = None, shared: Path | None = None) -> None:
        """`shared` is the scratch folder of several workers. They take turns, because a pipe mixes
        the writes of two processes once a line is over 4 kB."""
        self._stream = stream or sys.stdout
        self._turn: AbstractContextManager[object] = threading.Lock()
        if shared:
            from filelock import FileLock

            self._turn = FileLock(shared / "log.lock", poll_interval=0.0005)

    def write(
        self, level: Literal["info", "warning", "error"], event: str, **fields: object
    ) -> None:
        fields["time"] = fields.get("time") or timestamp(datetime.now(UTC))
        # The first two have spaces, as the text that people search for does.
        line = f'{{"level": "{level}", "event": "{event}", {ascii_json(fields)[1:]}\n'
        with suppress(OSError), self._turn:  # A closed pipe is no reason to fail requests.
            self._stream.write(line)
            self._stream.flush()


def request_line(entry: Entry) -> dict[str, Any]:
    """What the log says of a request. Its `id` leads to the rest, in the store."""
    line = dict(zip(_LOGGED, _logged(entry), strict=True))
    if entry["action"] == "reject" and entry["model"] is None and entry["status"] in (401, 404):
        line["route"] = "/".join(line["route"].split("/")[:3])  # The rest could be anything.
    is_ours = entry["failed_stage"] in _IN_OUR_WORDS
    # The error lists every failure. `failed_stage` is that of the last, unless that was cut off.
    is_whole = is_ours and len(entry["error"].encode()) < MAX_LABEL
    line["error"] = entry["error"].rpartition("; ")[2] if is_whole else None
    line["usage"] = {name: count for name, count in entry["usage"].items() if name in _COUNTS}
    line["signals"] = {n: v for n, v in entry["signals"].items() if isinstance(v, int | float)}
    line["verdicts"] = [{n: v[n] for n in _OF_A_VERDICT if n in v} for v in entry["verdicts"]]
    return line


def without_quotes(record: logging.LogRecord) -> bool:
    """A filter for the loggers of the server and the event loop. They print the message of any
    exception that reaches them, and that may quote a user."""
    if record.exc_info and (error := record.exc_info[1]):
        headline = record.getMessage().partition("\n")[0].partition("(")[0]
        record.msg, record.args = f"{headline}: {describe_crash(error)}", ()
        record.exc_info = record.exc_text = None
    return True

"""The library's checked replies, under the gateway's name."""

from hallucibot_guard.serving.checked import held as held
from hallucibot_guard.serving.checked import with_verdict as with_verdict

"""The library's log, under the gateway's name."""

from hallucibot_guard.serving.log import Log as Log
from hallucibot_guard.serving.log import describe_crash as describe_crash
from hallucibot_guard.serving.log import new_log as new_log

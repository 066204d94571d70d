"""The library's replies, under the gateway's name."""

from hallucibot_guard.serving.replies import BLOCKED as BLOCKED
from hallucibot_guard.serving.replies import Reply as Reply
from hallucibot_guard.serving.replies import error_object as error_object
from hallucibot_guard.serving.replies import error_reply as error_reply
from hallucibot_guard.serving.replies import json_reply as json_reply

"""The library's reader of answers, under the gateway's name."""

from hallucibot_guard.serving.heard import Events as Events
from hallucibot_guard.serving.heard import Heard as Heard

"""The library's metrics, under the gateway's name."""

from hallucibot_guard.serving.metrics import Metrics as Metrics

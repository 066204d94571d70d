"""What every host does round the pipeline: the gateway, the sidecar and the LiteLLM plugin."""

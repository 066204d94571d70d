version: 1
litellm:
  keys: ["${SIDECAR_KEY}"]        # only the sidecar uses it
  aliases: {chat: gpt-4o-mini}    # which known LLM a LiteLLM name is
default_policy: policy.yaml
teams:
  research: {policy: observe}     # LiteLLM's team with this id

# litellm --config plugin.yaml
model_list:
  - model_name: chat
    litellm_params:
      model: openai/gpt-4o-mini
      api_base: os.environ/UPSTREAM_URL
      api_key: os.environ/UPSTREAM_API_KEY

guardrails:
  - guardrail_name: hallucibot
    litellm_params:
      guardrail: hallucibot_guard.litellm.HallucibotGuardrail
      mode: [pre_call, post_call]
      hallucibot_config: hallucibot.yaml

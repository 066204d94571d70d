# hallucibot serve &
# SIDECAR_URL=http://127.0.0.1:8080 litellm --config sidecar.yaml
model_list:
  - model_name: chat
    litellm_params:
      model: openai/gpt-4o-mini
      api_base: os.environ/UPSTREAM_URL
      api_key: os.environ/UPSTREAM_API_KEY

guardrails:
  - guardrail_name: hallucibot
    litellm_params:
      guardrail: generic_guardrail_api
      mode: [pre_call, post_call]
      default_on: true
      api_base: os.environ/SIDECAR_URL
      api_key: os.environ/SIDECAR_KEY
      streaming_end_of_stream_only: true
      streaming_buffer_until_moderated: true

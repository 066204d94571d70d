# The demo's config. `hallucibot demo` sets LLM_URL to the model server that it starts.
version: 1
upstreams:
  local-llm: {base_url: "${LLM_URL:-http://127.0.0.1:8000/v1}"}
retrievers:
  handbook: {type: local, path: handbook/}
default_policy: demo.yaml
audit: {text: all}

# The demo's config. `hallucibot demo` sets LLM_URL to the server that it starts, or to --upstream.
version: 1
upstreams:
  llm: {base_url: "${LLM_URL:-http://127.0.0.1:8000/v1}"}
retrievers:
  handbook: {type: local, path: handbook/}
default_policy: policy.yaml
audit: {text: all, answers: true}

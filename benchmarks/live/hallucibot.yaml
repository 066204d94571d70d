upstreams:
  small: {base_url: "${SMALL_URL:-http://127.0.0.1:18431/v1}", models: SmolLM2-360M-Instruct}
  large: {base_url: "${LARGE_URL:-http://127.0.0.1:18432/v1}", models: SmolLM2-1.7B-Instruct}
retrievers:
  articles: {type: local, path: articles}

version: 1
upstreams:
  main:
    base_url: ${UPSTREAM_URL:-https://api.openai.com/v1}
    api_key: ${UPSTREAM_API_KEY:-}
retrievers:
  handbook: {type: local, path: handbook/}
  search: {type: http, url: "http://127.0.0.1:9000/search"}   # search_service.py
teams:
  support:
    keys: ["${SUPPORT_KEY}"]
    policy: support.yaml
    requests_per_minute: 600
    user_header: X-User-Id

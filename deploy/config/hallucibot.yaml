# For replicas, under Compose and Kubernetes alike. Secrets come from the environment.
version: 1
upstreams:
  main:
    base_url: ${UPSTREAM_URL:-https://api.openai.com/v1}
    api_key: ${UPSTREAM_KEY}
teams:
  default:
    keys: ["${TEAM_KEY}"]
    policy: observe
    requests_per_minute: 6000
admin_key: ${ADMIN_KEY}   # opens /console and /metrics
audit:
  url: ${AUDIT_URL}
  waiting: ${WAITING_FOLDER:-/data/waiting}   # records wait here while the database is away
limits:
  redis: ${REDIS_URL}

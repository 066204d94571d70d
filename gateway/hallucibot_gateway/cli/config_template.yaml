# hallucibot-guard. Paths are relative to this file, and edits apply without a restart.
# Check it with: hallucibot policy check
version: 1

upstreams:                      # the first whose `models` match serves a request
  main:
    base_url: @BASE_URL@
    api_key: ${@VARIABLE@:-}    # from the environment; none is sent when it is unset
    models: ["*"]

# Where the `escalate` action looks for passages.
# retrievers:
#   handbook: {type: local, path: handbook/, dense: true}
#   search: {type: http, url: "http://127.0.0.1:9000/search"}

# Your own signals, actions, checks, reactions and retrievers.
# plugins: [no_prices.py]

teams:
  default:
    keys: ["@KEY_HASH@"]        # only the hash is kept; for more keys: hallucibot keys new
    policy: observe             # changes nothing; or a path, or a starter such as assistant
    # models: ["gpt-4o*"]
    # requests_per_minute: 600
    # user_header: X-User-Id
    # reader_keys: ["sha256:..."]   # they open /console on this team's records

# admin_key: "sha256:..."       # opens all of /console, and /metrics; from: hallucibot keys new

audit:
  url: sqlite:///audit.db       # or postgresql://...
  # Every question is kept, redacted, so that `policy replay` and `policy tune` can look it up in
  # your documents. Once the policy is settled, `flagged` keeps only those that it acts on.
  text: all                     # none | flagged | all
  # keep_days: 90

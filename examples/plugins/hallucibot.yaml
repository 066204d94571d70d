# Run it with `hallucibot serve`, or name it as the LiteLLM plugin's hallucibot_config.
version: 1
plugins: [no_prices.py, house_rules.py]
upstreams:
  main: {base_url: "${UPSTREAM_URL:-https://api.openai.com/v1}"}
retrievers:
  jargon:
    type: glossary
    terms: {RMA: An RMA is the number that a return must carry on its parcel.}
default_policy: shop.yaml

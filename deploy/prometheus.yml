# For a Prometheus on the network of compose.yaml. It asks each replica: nginx would pick any one.
rule_files: [alerts.yml]
scrape_configs:
  - job_name: hallucibot
    authorization: {credentials_file: /run/secrets/hallucibot_admin_key}
    static_configs:
      - targets: ["gateway-1:8080", "gateway-2:8080"]

# Prometheus rules. `alerts.webhook` sends the same alerts, and docs/observability.md explains them.
# After an edit, run:  promtool test rules deploy/alerts.test.yml
groups:
  - name: hallucibot
    rules:
      # A jump is a share that has doubled, and by at least 5 points, or has risen by 25 points.
      # With too little traffic in the hour before, the usual share counts as a tenth.
      - record: team:hallucibot_blocks:increase5m
        expr: sum by (team) (increase(hallucibot_requests_total{action="block"}[5m]))
      - record: team:hallucibot_requests:increase5m
        expr: sum by (team) (increase(hallucibot_requests_total[5m]))
      - record: team:hallucibot_blocks:usual_share
        expr: |
          sum by (team) (increase(hallucibot_requests_total{action="block"}[1h] offset 5m))
            / (sum by (team) (increase(hallucibot_requests_total[1h] offset 5m)) >= 20)
          or 0.1 + 0 * team:hallucibot_requests:increase5m
      - alert: HallucibotBlocksJumped
        expr: |
          (team:hallucibot_blocks:increase5m >= 10) / team:hallucibot_requests:increase5m
            > team:hallucibot_blocks:usual_share + clamp(team:hallucibot_blocks:usual_share, 0.05, 0.25)
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the requests of {{ $labels.team }} were blocked in five minutes."

      - record: team:hallucibot_failed_answers:increase5m
        expr: sum by (team) (increase(hallucibot_answers_total{result="fail"}[5m]))
      - record: team:hallucibot_answers:increase5m
        expr: sum by (team) (increase(hallucibot_answers_total[5m]))
      - record: team:hallucibot_failed_answers:usual_share
        expr: |
          sum by (team) (increase(hallucibot_answers_total{result="fail"}[1h] offset 5m))
            / (sum by (team) (increase(hallucibot_answers_total[1h] offset 5m)) >= 20)
          or 0.1 + 0 * team:hallucibot_answers:increase5m
      - alert: HallucibotFailedAnswersJumped
        expr: |
          (team:hallucibot_failed_answers:increase5m >= 10) / team:hallucibot_answers:increase5m
            > team:hallucibot_failed_answers:usual_share + clamp(team:hallucibot_failed_answers:usual_share, 0.05, 0.25)
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the answers to {{ $labels.team }} failed a check in five minutes."

      - alert: HallucibotAnswersUnchecked
        expr: |
          (sum by (team) (increase(hallucibot_answers_total{result="unchecked"}[5m])) >= 5)
            / team:hallucibot_answers:increase5m > 0.05
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the answers to {{ $labels.team }} could not be checked in five minutes."

      - alert: HallucibotReloadRefused
        expr: hallucibot_config_refused > 0
        labels: {severity: warning}
        annotations:
          summary: An edit of the config or a policy was refused, and is not in force.

      - alert: HallucibotRecordsWaiting
        expr: hallucibot_audit_waiting_bytes > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanize1024 }}B of records wait on disk for the audit store."

      - alert: HallucibotRecordsLost
        expr: increase(hallucibot_audit_lost_total[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: Some records could be kept neither in the audit store nor on disk.

      # Only in Kubernetes, where a pod that was scaled away leaves its volume behind.
      - alert: HallucibotRecordsStranded
        expr: |
          max by (namespace, pod) (last_over_time(hallucibot_audit_waiting_bytes{pod!=""}[1d])) > 0
          unless on (namespace, pod) hallucibot_audit_waiting_bytes
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pod }} stopped with records on its volume. Scale up until it runs again."

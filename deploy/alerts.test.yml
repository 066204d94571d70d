# promtool test rules deploy/alerts.test.yml
rule_files: [alerts.yml]
tests:
  - name: blocks jump for one team, while another always blocks half and a third has few requests
    interval: 1m
    input_series:
      - {series: 'hallucibot_requests_total{team="a",action="pass"}', values: 0+98x70 6910+50x30}
      - {series: 'hallucibot_requests_total{team="a",action="block"}', values: 0+2x70 190+50x5 440+0x24}
      - {series: 'hallucibot_requests_total{team="strict",action="pass"}', values: 0+50x100}
      - {series: 'hallucibot_requests_total{team="strict",action="block"}', values: 0+50x100}
      - {series: 'hallucibot_requests_total{team="few",action="block"}', values: 0+0x70 1+1x29}
    alert_rule_test:
      - {eval_time: 69m, alertname: HallucibotBlocksJumped}
      - eval_time: 76m
        alertname: HallucibotBlocksJumped
        exp_alerts:
          - exp_labels: {team: a, severity: warning}
            exp_annotations: {summary: 50% of the requests of a were blocked in five minutes.}
      - {eval_time: 85m, alertname: HallucibotBlocksJumped}

  - name: a restart, which sets the counters back, is no jump
    interval: 1m
    input_series:
      - {series: 'hallucibot_requests_total{team="a",action="pass"}', values: 0+70x70 70+70x20}
      - {series: 'hallucibot_requests_total{team="a",action="block"}', values: 0+30x70 30+30x20}
    alert_rule_test:
      - {eval_time: 73m, alertname: HallucibotBlocksJumped}

  - name: answers of a new team fail or go unchecked, summed over two replicas
    interval: 1m
    input_series:
      - {series: 'hallucibot_answers_total{instance="1",team="a",result="pass"}', values: 0+5x10}
      - {series: 'hallucibot_answers_total{instance="2",team="a",result="fail"}', values: 0+3x10}
      - {series: 'hallucibot_answers_total{instance="2",team="a",result="unchecked"}', values: 0+2x10}
      - {series: 'hallucibot_answers_total{instance="1",team="b",result="pass"}', values: 0+100x10}
      - {series: 'hallucibot_answers_total{instance="1",team="b",result="fail"}', values: 0+5x10}
      - {series: 'hallucibot_answers_total{instance="1",team="b",result="unchecked"}', values: 0+2x10}
    alert_rule_test:
      - eval_time: 5m
        alertname: HallucibotFailedAnswersJumped
        exp_alerts:
          - exp_labels: {team: a, severity: warning}
            exp_annotations: {summary: 30% of the answers to a failed a check in five minutes.}
      - eval_time: 5m
        alertname: HallucibotAnswersUnchecked
        exp_alerts:
          - exp_labels: {team: a, severity: warning}
            exp_annotations: {summary: 20% of the answers to a could not be checked in five minutes.}

  - name: a refused edit fires until it is mended
    interval: 1m
    input_series:
      - {series: 'hallucibot_config_refused{instance="1"}', values: 0 1+0x60 0}
    alert_rule_test:
      - eval_time: 60m
        alertname: HallucibotReloadRefused
        exp_alerts:
          - exp_labels: {instance: "1", severity: warning}
            exp_annotations: {summary: "An edit of the config or a policy was refused, and is not in force."}
      - {eval_time: 62m, alertname: HallucibotReloadRefused}

  - name: records wait for a moment, then for long, and then their pod is scaled away
    interval: 1m
    input_series:
      - {series: 'hallucibot_audit_waiting_bytes{pod="p-2"}', values: 0 900 0 2048+0x4 stale}
      - {series: 'hallucibot_audit_waiting_bytes{pod="p-3"}', values: 0 0 stale}
      - {series: 'hallucibot_audit_lost_total{pod="p-2"}', values: 0+0x5 3 3}
    alert_rule_test:
      - {eval_time: 1m, alertname: HallucibotRecordsWaiting}
      - eval_time: 5m
        alertname: HallucibotRecordsWaiting
        exp_alerts:
          - exp_labels: {pod: p-2, severity: warning}
            exp_annotations: {summary: 2kiB of records wait on disk for the audit store.}
      - {eval_time: 5m, alertname: HallucibotRecordsLost}
      - eval_time: 7m
        alertname: HallucibotRecordsLost
        exp_alerts:
          - exp_labels: {pod: p-2, severity: critical}
            exp_annotations: {summary: Some records could be kept neither in the audit store nor on disk.}
      - {eval_time: 7m, alertname: HallucibotRecordsStranded}
      - eval_time: 20m
        alertname: HallucibotRecordsStranded
        exp_alerts:
          - exp_labels: {pod: p-2, severity: warning}
            exp_annotations: {summary: p-2 stopped with records on its volume. Scale up until it runs again.}

# yaml-language-server: $schema=policy.schema.json
# For an assistant over your documents. A question about the organisation gets the nearest
# passages, and its answer is checked against them. Anything else is forwarded untouched.
# Answers stream live and may get a warning. Nothing is blocked.
# `default` is the config's only retriever, or the one with that name.
# It needs: hallucibot models fetch --all
version: 1
rules:
  - name: ours
    when: {subject: ours}
    action: escalate
    retriever: default
    otherwise:
      action: tell_model
      message: >-
        Our organisation's documents cannot be searched just now. If the request below is about
        the organisation, and neither this conversation nor your tools answer it, say that you
        cannot look it up, and do not guess. Answer any other request as usual.
    check: {by: auto, stream: verdict, on_fail: {action: warn}}
tests:
  - {signals: {subject: ours, risk: 0.01}, expect: escalate, rule: ours}
  - {signals: {subject: ours, skipped: not_factual}, expect: escalate}
  - {signals: {subject: ours, skipped: language}, expect: escalate}
  - {signals: {subject: ours, scenario: extractive}, expect: escalate}
  - {signals: {subject: ours, skipped: tool_turn}, expect: escalate, rule: ours}
  - {signals: {subject: ours, skipped: background}, expect: pass, rule: none}
  - {signals: {subject: general, risk: 0.99}, expect: pass, rule: none}

# yaml-language-server: $schema=policy.schema.json
# Never blocks. A risky open question is reworded by the request's own model, and the new
# wording is used only if it keeps the question's names and numbers and scores lower.
#
# Escalation usually helps more than rewording, but needs your own names. Put it in front:
#   extends: balanced
#   rules:
#     - {name: ground, when: {risk: {at_least: 0.5}}, action: escalate, retriever: handbook}
version: 1
on_error: pass
rules:
  # On the bundled model's validation set: 13% of questions, of whose answers 81% were wrong.
  - name: clarify
    when: {scenario: abstractive, risk: {at_least: 0.7}}
    action: rewrite
    min_gain: 0.02
tests:
  - {ask: "What is the capital of Australia?", expect: pass}
  - {ask: Write a haiku about rain, expect: pass}
  - {ask: "What was the exact attendance at the 1931 Copa del Rey final?", expect: rewrite, rule: clarify}
  - name: a request that brings its documents is left alone
    signals: {risk: 0.9, scenario: extractive}
    expect: pass
  - name: traffic flows when the scorer fails
    signals: {skipped: error}
    expect: pass

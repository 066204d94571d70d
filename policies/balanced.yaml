# yaml-language-server: $schema=policy.schema.json
# Never blocks. A risky open question is answered three more times, and the answer gets a
# warning if they disagree with it. That costs three extra answers for each such question.
#
# Escalation removes wrong answers, but needs your own names. Put it in front:
#   extends: balanced
#   rules:
#     - {name: ground, when: {retrieval: {at_least: 0.35}}, action: escalate, retriever: handbook}
version: 1
rules:
  # On the bundled model's validation set: 13% of questions, of whose answers 81% were wrong.
  - name: second-opinion
    when: {scenario: abstractive, risk: {at_least: 0.7}}
    action: pass
    check: {by: agreement, stream: verdict, on_fail: {action: warn}}
tests:
  - {ask: "What is the capital of Australia?", expect: pass, rule: none}
  - {ask: Write a haiku about rain, expect: pass, rule: none}
  - ask: What was the exact attendance at the 1931 Copa del Rey final?
    expect: pass
    rule: second-opinion
  - name: a request that brings its documents is left alone
    signals: {risk: 0.9, scenario: extractive}
    expect: pass
    rule: none
  - name: traffic flows when the scorer fails
    signals: {skipped: error}
    expect: pass

# yaml-language-server: $schema=policy.schema.json
# The default. It scores and records every request, and changes none.
# The rules only name bands of risk, for filters such as: hallucibot audit list --rule high-risk
# To see what another policy would do, extend that one with `mode: shadow`.
version: 1
mode: shadow
rules:
  # On the bundled model's validation set: 13% of questions, of whose answers 81% were wrong.
  - name: high-risk
    when: {risk: {at_least: 0.7}}
    action: pass
  # From 0.4 up: 40% of questions, which held 69% of the wrong answers.
  - name: medium-risk
    when: {risk: {at_least: 0.4}}
    action: pass
  - name: low-risk
    when: {risk: {below: 0.4}}
    action: pass
tests:
  - {ask: "What is the capital of Australia?", expect: pass, rule: low-risk}
  - {ask: "What was the exact attendance at the 1931 Copa del Rey final?", expect: pass, rule: high-risk}
  - {ask: Write a haiku about rain, expect: pass, rule: none}
  - {signals: {risk: 0.5}, expect: pass, rule: medium-risk}

# yaml-language-server: $schema=../policies/policy.schema.json
version: 1
extends: balanced             # its check of risky answers follows these rules
rules:
  - name: no-dosage-guesses
    when: {question_matches: "(?i)\\b(dose|dosage)\\b"}
    action: block
    message: Please ask the pharmacy desk.
  - name: ground
    when: {scenario: abstractive, risk: {at_least: 0.3, below: 0.7}}
    action: escalate
    retriever: handbook
    otherwise: {action: escalate, model: gpt-4o}
    check: {by: citations, on_fail: {action: warn}}
  - name: clarify
    when: {scenario: abstractive, risk: {at_least: 0.7, below: 0.95}}
    action: rewrite
    candidates: 3
tests:
  - {ask: "What is the maximum dosage of ibuprofen?", expect: block}
  - {ask: "What is your return policy for shoes?", expect: escalate, rule: ground}
  - {signals: {risk: 0.8}, expect: rewrite, rule: clarify}
  - {signals: {risk: 0.97}, expect: pass, rule: second-opinion}
  - request:
      messages: [{role: user, content: [{type: text, text: Write a haiku about rain}]}]
    expect: pass

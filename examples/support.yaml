# yaml-language-server: $schema=../policies/policy.schema.json
version: 1
extends: balanced             # its `clarify` rewrite follows these rules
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
tests:
  - {ask: "What is the maximum dosage of ibuprofen?", expect: block}
  - {ask: "What is your return policy for shoes?", expect: escalate, rule: ground}
  - {signals: {risk: 0.8}, expect: rewrite, rule: clarify}
  - request:
      messages: [{role: user, content: [{type: text, text: Write a haiku about rain}]}]
    expect: pass

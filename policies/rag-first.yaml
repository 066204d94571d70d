# yaml-language-server: $schema=policy.schema.json
# Looks every question up in your documents, whatever its risk or language: no score can see
# that a fact is private. `default` is the config's only retriever, or the one with that name.
# In shadow mode, set shadow_sample, or nothing is looked up.
version: 1
rules:
  - name: documents-first
    when: {scenario: [abstractive, multiple_choice], retrieval: {at_least: 0.35}}
    action: escalate
    retriever: default
  # On the bundled model's validation set: 7% of questions, of whose answers 88% were wrong.
  - name: documents-or-nothing
    when: {scenario: abstractive, risk: {at_least: 0.8}, retrieval: {below: 0.35}}
    retriever: default
    action: block
    reply: message
    message: I found nothing about this in our documents, and a guess would probably be wrong.
tests:
  - {ask: "How many days of annual leave do I get?", retrieval: 0.7, expect: escalate}
  - {ask: "What is the capital of Australia?", retrieval: 0, expect: pass}
  - ask: What was the exact attendance at the 1931 Copa del Rey final?
    retrieval: 0
    expect: block
    rule: documents-or-nothing
  - {signals: {skipped: language, retrieval: 0.7}, expect: escalate}
  - {signals: {risk: 0.01, retrieval: 0.7}, expect: escalate}
  - {signals: {risk: 0.9, scenario: extractive, retrieval: 0.7}, expect: pass}

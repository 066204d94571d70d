# yaml-language-server: $schema=policy.schema.json
# Looks every open question up in your documents, whatever its risk: no score can see that
# a fact is private. `default` is the config's only retriever, or the one with that name.
version: 1
on_error: pass
rules:
  - name: nothing-to-look-up
    when: {skipped: [not_factual, no_question]}
    action: pass
  # On the bundled model's validation set: 7% of questions, of whose answers 88% were wrong.
  - name: documents-or-nothing
    when: {scenario: abstractive, risk: {at_least: 0.8}}
    action: escalate
    retriever: default
    otherwise:
      action: block
      reply: message
      message: I found nothing about this in our documents, and a guess would probably be wrong.
  # With no relevant passage, the question goes on as it came.
  - name: documents-first
    when: {scenario: abstractive}
    action: escalate
    retriever: default
tests:
  - {ask: "How many days of annual leave do I get?", expect: escalate, rule: documents-first}
  - ask: What was the exact attendance at the 1931 Copa del Rey final?
    expect: escalate
    rule: documents-or-nothing
  - {ask: Write a haiku about rain, expect: pass}
  - {signals: {skipped: language}, expect: escalate}
  - {signals: {risk: 0.9, scenario: extractive}, expect: pass}

version: 1
rules:
  - name: our-jargon
    when: {retrieval: {at_least: 0.5}}
    action: escalate
    retriever: jargon
  - name: terse-questions
    when: {words: {below: 3}}
    action: instruct
    text: If the question is unclear, ask what is meant.
  - name: no-quotes
    action: pass
    check:
      by: no_prices
      currency: €
      on_fail: {action: hand_off, address: sales@example.com}
tests:
  - {ask: "Shipping?", retrieval: 0, expect: instruct}
  - {signals: {words: 9, retrieval: 0}, expect: pass, rule: no-quotes}

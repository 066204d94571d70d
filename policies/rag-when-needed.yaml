# yaml-language-server: $schema=policy.schema.json
# The paper's scenario switch: look a question up only if documents would lower its risk.
# It saves searches, but its choice has not been shown to beat a random one,
# and it misses private facts that sound easy. Unless searches are dear, use rag-first.
version: 1
on_error: pass
rules:
  # On the validation questions that were recorded both ways: about 30% of them.
  - name: needs-documents
    when:
      scenario: abstractive
      context_gain: {at_least: 0.25}
      risk_with_context: {below: 0.7}
      retrieval: {at_least: 0.35}
    action: escalate
    retriever: default
tests:
  - {ask: "What is the capital of Australia?", retrieval: 0.9, expect: pass}
  - {signals: {risk: 0.8, risk_with_context: 0.3, retrieval: 0.9}, expect: escalate}
  - {signals: {risk: 0.8, risk_with_context: 0.3, retrieval: 0}, expect: pass}
  - {signals: {risk: 0.8, risk_with_context: 0.75, retrieval: 0.9}, expect: pass}

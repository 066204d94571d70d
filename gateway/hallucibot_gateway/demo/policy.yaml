# The demo's policy. Edit it while the demo runs: the gateway picks the change up.
version: 1
# The starter `cascade`, with the stronger model filled in. Each run writes that file anew.
extends: generated-cascade.yaml
rules:
  - name: handbook
    when: {retrieval: {at_least: 0.35}}
    action: escalate
    retriever: handbook
    check:
      by: auto
      on_fail:
        action: block
        reply: message
        message: I cannot confirm an answer from the handbook.

# The demo's policy. Edit it while the demo runs: the gateway picks the change up.
version: 1
rules:
  - name: too-risky
    when: {risk: {at_least: 0.85}}
    action: block
    reply: message
    message: I would only be guessing, so I did not ask the model.
  - name: clarify
    when: {risk: {at_least: 0.6}}
    action: rewrite
    min_gain: 0.01
    timeout: 120
  - name: look-it-up
    when: {risk: {at_least: 0.25}}
    action: escalate
    retriever: handbook

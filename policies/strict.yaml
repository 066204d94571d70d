# yaml-language-server: $schema=policy.schema.json
# For teams that would rather have no answer than a wrong one. It also refuses some questions
# that the model would get right, so try it in shadow mode first.
version: 1
on_error: block             # a 503 when scoring or a check fails
honour_background: false    # any client can dress a question up as a title request
rules:
  # On the bundled model's validation set: 7% of questions, of whose answers 88% were wrong.
  - name: refuse
    when: {risk: {at_least: 0.8}}
    action: block
    message: This question is too likely to get a wrong answer. Add a source to answer it from.
  # From 0.6 up: 23% of questions, which held 46% of the wrong answers.
  - name: confirm
    when: {scenario: abstractive, risk: {at_least: 0.6}}
    action: pass
    check: {by: agreement, on_fail: {action: block}}
tests:
  - {ask: "What is the capital of Australia?", expect: pass}
  - {ask: "Thanks!", expect: pass}
  - {ask: "What was the exact attendance at the 1931 Copa del Rey final?", expect: block, rule: refuse}
  - {signals: {risk: 0.65}, expect: pass, rule: confirm}
  - name: it fails closed
    signals: {skipped: error}
    expect: block

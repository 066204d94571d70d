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
  - name: unscored
    when: {skipped: [language, no_question]}
    action: block
    message: This request could not be assessed. Ask one question, in English, in under 4,000 characters.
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
  - {ask: "¿Cuántas personas asistieron a la final de la Copa del Rey de 1931?", expect: block, rule: unscored}
  - name: a question in the system turn alone
    request: {messages: [{role: system, content: "Who won the 1931 Copa del Rey?"}]}
    expect: block
  - name: it fails closed
    signals: {skipped: error}
    expect: block

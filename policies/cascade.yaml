# yaml-language-server: $schema=policy.schema.json
# The client's model answers, and each answer is weighed. A doubtful one gets a warning, or goes
# to a stronger model if you name one. Nothing is ever withheld.
# `hallucibot init --stronger MODEL` writes a copy with the lines below that start with "#>".
version: 1
rules:
  # Poems, code and small talk stream as they are, unless they come with documents.
  - name: no-facts
    when: {skipped: not_factual, scenario: abstractive}
    action: pass
  #> - name: already-stronger
  #>   when: {model: STRONGER}
  #>   action: pass
  #>   check: {stream: verdict, on_fail: {action: warn}}
  #> - name: ask-stronger
  #>   action: pass
  #>   check:
  #>     at_most: 0.3
  #>     on_fail: {action: escalate, model: STRONGER, otherwise: {action: warn}}
  - name: warn
    action: pass
    check: {stream: verdict, on_fail: {action: warn}}
tests:
  - {ask: Write a haiku about rain, expect: pass, rule: no-facts}
  - {ask: "What was the exact attendance at the 1931 Copa del Rey final?", expect: pass}

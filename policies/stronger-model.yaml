# yaml-language-server: $schema=policy.schema.json
# Sends a question to the stronger of two models when that is predicted to help. Each threshold
# takes about 30% of the validation questions. For other models, copy a rule and change the names.
version: 1
rules:
  - name: to-gpt-4o
    when:
      # Its releases, and not the search, audio and realtime models, for which gpt-4o is no stand-in.
      model: [gpt-4o-mini, "gpt-4o-mini-20??-??-??"]
      model_gain: {at_least: 0.1}
    action: escalate
    model: gpt-4o
  - name: to-gpt-4-turbo
    when:
      model: [gpt-3.5-turbo, "gpt-3.5-turbo-[0-9]*"]
      model_gain: {at_least: 0.17}
    action: escalate
    model: gpt-4-turbo
tests:
  - {ask: "What is the capital of Australia?", model: gpt-4o-mini, expect: pass}
  - {signals: {model: gpt-4o-mini, risk: 0.6, model_gain: 0.2}, expect: escalate}
  - {signals: {model: gpt-4o-mini-2024-07-18, risk: 0.6, model_gain: 0.2}, expect: escalate}
  - {signals: {model: gpt-3.5-turbo-0125, risk: 0.6, model_gain: 0.2}, expect: escalate}
  - {signals: {model: gpt-4o-mini-search-preview, risk: 0.6, model_gain: 0.2}, expect: pass}
  - {signals: {model: gpt-4o-mini-audio-preview-2024-12-17, risk: 0.6, model_gain: 0.2}, expect: pass}
  - name: a question that the stronger model would miss too
    signals: {model: gpt-4o-mini, risk: 0.95, model_gain: 0.02}
    expect: pass

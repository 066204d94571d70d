rules:
  - {name: stale, when: {needs_recent: true}, action: warn, message: This may have changed.}

version: 1
rules:
  - name: no-dosage-guesses
    when: {question_matches: "(?i)dosage"}
    action: block
    message: Please ask the pharmacy desk.

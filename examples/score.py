"""Score questions and apply a policy to them, with no gateway and no LLM."""

from hallucibot_guard import Guard, Signals, decide, load_policy

guard = Guard()
policy = load_policy("strict")

for question in (
    "What is the capital of Australia?",
    "What was the exact attendance at the 1931 Copa del Rey final?",
    "Write a haiku about rain",
):
    score = guard.score(question)
    signals = Signals(
        risk=score.risk, scenario=score.scenario, skipped=score.skipped, question=question
    )
    print(f"{decide(signals, policy).action:<6} {score.skipped or score.risk:<12} {question}")

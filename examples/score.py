"""Score, decide and rank from Python, with no gateway and no LLM."""

import asyncio

from hallucibot_guard import Guard

guard = Guard()
questions = [
    "What is the capital of Australia?",
    "What was the exact attendance at the 1931 Copa del Rey final?",
    "Write a haiku about rain",
]

for question in questions:
    score, decision = guard.score(question), guard.decide(question, "strict")
    print(f"{decision.action:<6} {score.skipped or score.risk:<12} {question}")

safest = asyncio.run(guard.arank(questions[:2]))[0]
print(f"safest {safest.score.risk:<12} {safest.question}")

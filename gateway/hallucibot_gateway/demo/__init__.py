"""`hallucibot demo`: a real small LLM behind the gateway."""

"""How sure an LLM was of its answer: which words carry the facts, and the trained model."""

"""Calls to an LLM that the guard makes itself."""

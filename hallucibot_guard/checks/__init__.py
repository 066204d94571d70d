"""Checks of an answer: against its sources, against other samples, or of its citations."""

"""Learning from the audit store. None of it needs more than NumPy."""

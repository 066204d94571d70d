"""Policies apart from live traffic: explained, tested, and replayed on the audit log."""

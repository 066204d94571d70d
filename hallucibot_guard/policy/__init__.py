"""The policy language: its schema, its loader and the pure decision."""

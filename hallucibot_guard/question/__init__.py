"""Find the question in a conversation."""

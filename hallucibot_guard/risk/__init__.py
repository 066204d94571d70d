"""Score a question with a model bundle."""

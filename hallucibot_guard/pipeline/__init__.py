"""The stages of a request. Each returns a frozen value, and none writes to another's."""

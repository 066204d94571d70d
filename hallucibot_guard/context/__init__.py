"""The features' base classes, what they are given, and what they return."""

"""Measure risk models on held-out questions, beside baselines that know next to nothing."""

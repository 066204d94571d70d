"""The Multi-Agent Monte Carlo simulation: perturb each question, answer, grade and report."""

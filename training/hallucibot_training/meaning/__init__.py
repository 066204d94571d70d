"""Fit and measure the trees of the meaning guard."""

"""Fit: the regressions and tree models."""

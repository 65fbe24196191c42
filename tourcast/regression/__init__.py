"""Regression on factors: one model for a panel of regions and years."""

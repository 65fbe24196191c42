"""Neural networks that learn from one series."""

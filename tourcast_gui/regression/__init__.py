"""The workspace for regression on factors."""

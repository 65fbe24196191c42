"""The Prophet-style model."""

"""The settings on the right of the window."""

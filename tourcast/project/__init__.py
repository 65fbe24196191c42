"""A project: series with their settings, and the file that holds them."""

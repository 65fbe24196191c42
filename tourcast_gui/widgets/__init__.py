"""Small controls that all panels share. Each shows users' text as plain text."""

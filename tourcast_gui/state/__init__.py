"""The open document, its jobs and its file: what every feature follows."""

"""Opening files: in the background, and with questions only where they are needed."""

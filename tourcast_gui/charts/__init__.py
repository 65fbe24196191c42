"""Charts. Importing these loads pyqtgraph, which the first screen does without."""

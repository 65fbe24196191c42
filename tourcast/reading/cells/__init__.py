"""From a file of any format to a grid of cells, and from a cell to its number."""

"""The network that has learned from many tourism series. `training/` makes its weights."""

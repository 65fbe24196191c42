"""Trains the learned network: `make train`. The app needs nothing in this folder."""

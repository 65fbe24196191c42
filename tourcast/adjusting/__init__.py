"""From baselines to final forecasts: reconciliation, events and overrides."""

"""Events, overrides, scenarios, totals, the outlook, updating and publishing."""

"""From cells to periods, and from periods to a calendar."""

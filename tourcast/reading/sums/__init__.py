"""Which series of a table add up to which, and the totals that the table lacks."""

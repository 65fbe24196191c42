"""Makes the statistical forecasts of totals and their parts agree, in lines and in paths."""

"""What every part shares: frozen values, errors, limits, periods, series and holidays."""

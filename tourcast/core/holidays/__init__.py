"""When people travel: the feasts that move, and the days off of each country and region."""

from tourcast.core.holidays.daily import holiday_regressors

__all__ = ["holiday_regressors"]

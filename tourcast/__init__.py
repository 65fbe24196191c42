"""Tourcast forecasts visitor arrivals. Start with `tourcast.forecast`."""

from typing import TYPE_CHECKING, Any

from tourcast.errors import TourcastError

if TYPE_CHECKING:
    from tourcast.api import forecast

__version__ = "0.1.0"
__all__ = ["TourcastError", "forecast"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the window can open before the scientific stack does.
    if name == "forecast":
        from tourcast.api import forecast

        return forecast
    raise AttributeError(f"module 'tourcast' has no attribute {name!r}")

"""Regression on factors: one model for a panel of regions and years. Start with `regress`."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tourcast.api import regress

__all__ = ["regress"]


def __getattr__(name: str) -> Any:
    # Loaded on first use: every project imports this package for `Study` alone.
    if name == "regress":
        from tourcast.api import regress

        return regress
    raise AttributeError(f"module 'tourcast.regression' has no attribute {name!r}")

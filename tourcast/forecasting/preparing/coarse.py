"""A series seen month by month, or coarser: the scale on which interruptions show."""

import numpy as np

from tourcast.core.frozen import Array, Ticks
from tourcast.core.periods import MONTHLY, Calendar


class CoarseView:
    """Blocks are calendar months for finer data, and the periods themselves otherwise."""

    def __init__(self, calendar: Calendar, ticks: Ticks) -> None:
        """`ticks` covers the history and the horizon."""
        self._calendar, self._coarse = calendar, calendar if calendar.months else MONTHLY
        blocks = self._coarse.ticks(calendar.starts(ticks))
        self._first, self.blocks = int(blocks[0]), blocks - blocks[0]
        self.count = int(self.blocks[-1]) + 1
        self.per_year = int(self._coarse.per_year)

    def block_of(self, tick: int) -> int:
        return int(self._coarse.ticks(self._calendar.starts(tick))) - self._first

    def means(self, values: Array) -> Array:
        known = np.isfinite(values)
        blocks, count = self.blocks[: len(values)][known], self.blocks[len(values) - 1] + 1
        sizes = np.bincount(blocks, minlength=count)
        return np.bincount(blocks, values[known], count) / np.where(sizes, sizes, np.nan)

    def places(self, first_block: int, last_block: int) -> tuple[int, int]:
        first, after = np.searchsorted(self.blocks, [first_block, last_block + 1]).tolist()
        return first, after - 1

    def smoothly(self, by_block: Array) -> Array:
        """A value for each period, on lines between the blocks' middles."""
        edges = np.searchsorted(self.blocks, np.arange(self.count + 1))
        return np.interp(np.arange(len(self.blocks)), (edges[:-1] + edges[1:] - 1) / 2, by_block)

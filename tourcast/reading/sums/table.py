"""Counts that are told apart by the same keys."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tourcast.core.series import Series
from tourcast.reading.keys import Key, combined, decides
from tourcast.reading.sums.adding import aligned
from tourcast.reading.sums.members import Members, is_measure, members_of


@dataclass(frozen=True, eq=False)
class Dimension:
    """One way to divide a table, such as by place: its regions, and the zones and states above."""

    key: Key
    coarser: list[Key]  # coarsest first
    members: Members
    is_listed: bool  # its members are the rows of a long table, and not columns side by side

    @cached_property
    def can_add(self) -> bool:
        is_alike = not (self.members.obstacle or any(map(is_measure, self.coarser)))
        return self.is_listed and is_alike


@dataclass(eq=False)
class Table:
    series: Sequence[Series]
    listed: Collection[str] = ()  # the keys that are columns of a long table
    is_records: bool = False  # a missing value means that nobody came
    keys: list[Key] = field(init=False)

    def __post_init__(self) -> None:
        self.first, self.values = aligned(self.series)
        self.keys = []
        for place, (name, _) in enumerate(self.series[0].keys):
            numbers: dict[str, int] = {}
            codes = [numbers.setdefault(each.keys[place][1], len(numbers)) for each in self.series]
            self.keys.append(Key(place, name, list(numbers), np.array(codes)))

    @cached_property
    def dimensions(self) -> list[Dimension]:
        varied = [key for key in self.keys if len(key.members) > 1]
        finest = list(varied)
        for key in varied:
            if any(decides(other, key) for other in finest if other is not key):
                finest.remove(key)
        dimensions, free = [], [key for key in varied if key not in finest]
        for key in finest:
            coarser = sorted((k for k in free if decides(key, k)), key=lambda k: len(k.members))
            free = [each for each in free if each not in coarser]
            others = combined([k.codes for k in finest if k is not key], len(self.series))[0]
            members = members_of(key, self.values, others, self.is_records)
            dimensions.append(Dimension(key, coarser, members, key.name in self.listed))
        return dimensions

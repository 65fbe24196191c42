"""What the members of one key are to each other: totals, subtotals, or no parts of any whole."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tourcast.core.frozen import Array, Mask, Ticks
from tourcast.reading import words
from tourcast.reading.keys import Key
from tourcast.reading.sums.adding import known_sums_by
from tourcast.reading.sums.subtotals import Sums, is_sum, nearest, step_of, subtotals

_DIFFERENT_MEASURES = "its values are different measures"
_OVERLAPPING = "some of its values may be totals of others"


@dataclass(frozen=True)
class Members:
    """Each goes by its place among the key's."""

    plain: frozenset[int]
    totals: tuple[int, ...] = ()
    sums: Sums = field(default_factory=dict)  # the subtotals, smallest first
    obstacle: str = ""  # why the plain ones cannot be added up, if they cannot

    @property
    def tops(self) -> tuple[int, ...]:
        """The nearest parts of the whole."""
        return nearest(self.plain, self.sums)

    def chosen(self, codes: Ticks, groups: Ticks) -> Mask:
        """The rows that make up each group: its total if it has one, else its plain members."""
        is_total = np.isin(codes, self.totals[:1])
        has_total = np.bincount(groups, is_total)[groups] > 0
        return np.where(has_total, is_total, np.isin(codes, list(self.plain)))

    def parts_of(self, member: int) -> tuple[int, ...]:
        if member in self.totals:
            return self.tops
        if member not in self.sums:
            return ()
        smaller = list(self.sums)[: list(self.sums).index(member)]
        return nearest(self.sums[member], {each: self.sums[each] for each in smaller})


def is_measure(key: Key) -> bool:
    vocabularies = (words.says_other_measure, words.says_rate, words.says_growth)
    text = " | ".join(key.members[:50])
    # A hotel may be called Grand Beds, but among a few members such a word names a measure.
    return words.says_measure_column(key.name) or (
        len(key.members) < 13 and any(says(text) for says in vocabularies)
    )


def may_overlap(members: Sequence[str]) -> bool:
    regions = sum(map(words.says_region, members))
    is_mixed = 0 < regions < len(members) - 1 and regions < 0.6 * len(members)
    return is_mixed or any(map(words.says_total, members)) or any(map(words.says_part, members))


def members_of(key: Key, values: Array, others: Ticks, is_records: bool) -> Members:
    """`values` has a row for each of the key's codes, and `others` numbers what else it is."""
    names, everyone = key.members, frozenset(range(len(key.members)))
    profiles = known_sums_by(key.codes, values, len(names))
    if is_measure(key):
        sums = subtotals(profiles)
        return Members(everyone - sums.keys(), (), sums, _DIFFERENT_MEASURES)
    totals = [place for place, name in enumerate(names) if words.is_plain_total(name)]
    if is_records:
        return Members(everyone - set(totals), tuple(totals))
    figures = np.nan_to_num(profiles)
    top = int(figures.sum(axis=1).argmax())
    rest = figures.sum(axis=0) - figures[top]
    if not totals and "" in names and _is_blank_a_total(key, values, others):
        totals = [names.index("")]
    if not totals and _is_total(key, names[top], figures[top], rest):
        totals = [top]
    profiles[totals] = np.nan
    sums = subtotals(profiles)
    plain = everyone - sums.keys() - set(totals)
    if not totals and len(tops := nearest(plain, sums)) == 1 and tops[0] in sums:
        totals, sums = list(tops), {row: each for row, each in sums.items() if row not in tops}
    # One that always just exceeds all the others may be their total, under a name of its own.
    excess = figures[top] - rest
    is_suspect = len(plain) == len(names) > 3 and ((excess >= 0) & (excess <= rest / 4)).all()
    # Two that are equal may be a region and its only member, or arrivals and departures.
    has_twins = any(len(terms) == 1 for terms in sums.values())
    is_unsafe = is_suspect or has_twins or may_overlap([names[place] for place in plain])
    if _is_count_and_percent(profiles):
        return Members(plain, tuple(totals), sums, _DIFFERENT_MEASURES)
    return Members(plain, tuple(totals), sums, _OVERLAPPING if is_unsafe else "")


def _is_count_and_percent(profiles: Array) -> bool:
    """Two rows, of which one stays within 100 while the other runs to thousands."""
    smaller, *larger = np.sort(np.nan_to_num(profiles).max(axis=1))
    return len(larger) == 1 and 10 < smaller <= 100 and larger[0] >= 5000


def _is_blank_a_total(key: Key, values: Array, others: Ticks) -> bool:
    """A blank province stands for its whole region, unless it is too small and means "unknown"."""
    sizes, is_blank = np.nansum(values, axis=-1), key.codes == key.members.index("")
    blanks, named = (np.bincount(others, sizes * rows) for rows in (is_blank, ~is_blank))
    is_compared = (blanks > 0) & (named > 0)
    return blanks[is_compared].sum() >= 0.9 * named[is_compared].sum()


def _is_total(key: Key, name: str, values: Array, rest: Array) -> bool:
    """Whether the largest member is the total of the rest. "Total Europe" need not be."""
    if words.says_total(name) and not words.says_region(name):
        return values.sum() >= 0.3 * rest.sum()  # the rest may hold subtotals
    return len(key.members) > 2 and bool(is_sum(values, rest, step_of(values)))

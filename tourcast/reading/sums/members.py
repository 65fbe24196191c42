"""What the members of one key are to each other: totals, subtotals, or no parts of any whole."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from tourcast.core.frozen import Array, Mask, Ticks
from tourcast.reading import words
from tourcast.reading.layouts.layout import Key
from tourcast.reading.sums.adding import known_sums_by
from tourcast.reading.sums.subtotals import Sums, is_sum, nearest, step_of, subtotals

DIFFERENT_MEASURES = "its values are different measures"
_UNLIKE = "its values may be different measures"
_MANY = 13  # members, which a list of measures seldom has
_OVERLAPPING = "some of its values may be totals of others"


@dataclass(frozen=True)
class Members:
    """Each goes by its place among the key's."""

    plain: frozenset[int]
    totals: tuple[int, ...] = ()
    sums: Sums = field(default_factory=dict)  # the subtotals, smallest first
    obstacle: str = ""  # why the plain ones cannot be added up, if they cannot
    doubt: str = ""  # why they are added up only if the planner asks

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


def is_measure(key: Key, is_counted: bool = False) -> bool:
    """Where the values are said to be a count, "Low fare" is a kind of ticket and no price."""
    hints: list[Callable[[str], bool]] = [
        words.says_other_measure,
        words.says_rate,
        words.says_restated,
    ]
    hints += [] if is_counted else [words.says_price]
    # A hotel may be called Grand Beds, but among a few members such a word names a measure.
    is_named = len(key.members) < _MANY and any(says(m) for says in hints for m in key.members)
    return words.says_measure_column(key.name) or is_named


def may_overlap(members: Sequence[str]) -> bool:
    regions = sum(map(words.says_region, members))
    is_mixed = 0 < regions < len(members) - 1 and regions < 0.6 * len(members)
    return is_mixed or any(map(words.says_total, members)) or any(map(words.says_part, members))


def members_of(
    key: Key, values: Array, others: Ticks, is_records: bool, is_counted: bool
) -> Members:
    """`values` has a row for each of the key's codes, and `others` numbers what else it is."""
    names, everyone = key.members, frozenset(range(len(key.members)))
    profiles = known_sums_by(key.codes, values, len(names))
    if is_measure(key, is_counted):
        sums = subtotals(profiles)
        return Members(everyone - sums.keys(), (), sums, DIFFERENT_MEASURES)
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
    twins = [place for place, terms in sums.items() if len(terms) == 1]
    groups, unfamiliar = _possible_groups(names, plain)
    may_hold = partial(_holds_others, key, values, others, plain)
    is_unsafe = is_suspect or any(words.says_part(names[place]) for place in plain)
    is_unsafe = is_unsafe or any(may_hold(place, 1) for place in groups + twins)
    if _is_count_and_percent(profiles):
        return Members(plain, tuple(totals), sums, DIFFERENT_MEASURES)
    doubt = next(
        (f'"{names[place]}" may include others' for place in unfamiliar if may_hold(place, 2)), ""
    )
    is_divided = (
        words.says_division(key.name) or len(names) >= _MANY or any(map(_is_country, names))
    )
    is_whole = {not (row % 1 > 0).any() for row in profiles if np.isfinite(row).any()}
    if not (totals or is_divided or (is_counted and len(is_whole) == 1)):
        doubt = _UNLIKE
    return Members(plain, tuple(totals), sums, _OVERLAPPING if is_unsafe else "", doubt)


def _is_country(name: str) -> bool:
    return words.plain(name) in words.countries()


def _possible_groups(names: list[str], plain: frozenset[int]) -> tuple[list[int], list[int]]:
    """The members that are named like groups and, in a list of countries, the unfamiliar ones."""
    says_group = (words.says_region, words.says_total)
    groups = [place for place in plain if any(says(names[place]) for says in says_group)]
    unknown = [place for place in sorted(plain) if not _is_country(names[place])]
    unfamiliar = [place for place in unknown if names[place] and not words.says_rest(names[place])]
    return (
        groups if may_overlap([names[place] for place in plain]) else [],
        unfamiliar if 2 * len(unknown) < len(plain) else [],
    )


def _holds_others(
    key: Key, values: Array, others: Ticks, plain: frozenset[int], member: int, fewest: int
) -> bool:
    """Whether it could include so many others: it is at least as large, wherever they appear."""
    own = np.zeros((others.max() + 1, values.shape[1]))
    own[others[key.codes == member]] = values[key.codes == member]
    excess = np.bincount(key.codes, (values > 1.01 * own[others]).sum(axis=1))
    known = np.bincount(key.codes, (values > 0).sum(axis=1))
    return sum(excess[each] < 0.05 * known[each] for each in plain - {member}) >= fewest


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

"""In a long table, the columns that say which series a row belongs to."""

from dataclasses import dataclass

import numpy as np

from tourcast.core.frozen import Ticks
from tourcast.reading import words
from tourcast.reading.blocks import Block
from tourcast.reading.headings import Heading, is_code
from tourcast.reading.sheet import Cell, Indices, column_letters
from tourcast.reading.times import last_marked, renumbered


@dataclass(frozen=True, eq=False)
class Key:
    column: int
    name: str
    members: list[str]
    codes: Ticks  # for each row, into `members`


@dataclass(frozen=True)
class Roles:
    keys: list[Key]
    coarser: list[Key]  # those that group the members of a key, as continents do markets
    value_columns: list[int]
    constants: list[str]  # what every row says, such as the unit
    notes: list[str]


def combined(codes: list[Ticks], rows: int) -> tuple[Ticks, int]:
    """A number for each combination of codes, and how many there are."""
    numbers, count = np.zeros(rows, dtype=np.int64), 1
    for each in codes:
        numbers, count = renumbered(numbers * (int(each.max()) + 1) + each if count > 1 else each)
    return numbers, count


def decides(key: Key, other: Key) -> bool:
    """Whether each member of `key` goes with just one of `other`."""
    partners = np.zeros(len(key.members), dtype=np.int64)
    partners[key.codes] = other.codes
    return bool((partners[key.codes] == other.codes).all())


def find_roles(block: Block) -> Roles:
    heading, periods = Heading(block), block.periods[1]
    sheet, values = block.sheet, block.value_columns.tolist()
    others = np.setdiff1d(block.columns, values).tolist()
    doubtful: list[int] = []
    if sheet.is_turned:
        others = [column for column in others if column < values[0]]
    else:
        values, codes = _without_codes(block, heading, values, periods)
        others = sorted(others + codes)
        is_sure = words.says_value(heading.name(values[0]))
        doubtful = [c for c in codes if not (is_sure or words.says_code(heading.name(c)))]
    others = [c for c in others if (sheet.kinds[:, c][block.rows] >= Cell.NUMBER).any()]
    keys = [_key(c, heading.name(c), *sheet.distinct(block.rows, c)) for c in others]
    if block.labels:
        members, places = np.unique(block.labels, return_inverse=True)
        name = "Measure" if sheet.labels else "Label"
        keys.append(_key(block.axis.used[0].column, name, members.tolist(), places))
    constants = [key.members[0] for key in keys if len(key.members) == 1]
    keys = [key for key in keys if len(key.members) > 1 and not words.says_remark(key.name)]
    if periods.max() + 1 > 0.9 * len(periods):
        # The odd repeat is a slip, even if a remark stands beside it.
        keys = [key for key in keys if all(key.members) and 2 * len(key.members) <= len(periods)]
    needed = _needed(keys, periods)
    if spare := [key for key in keys if key.column in doubtful and key not in needed]:
        # Small counts repeat as codes do, but they change within a series.
        groups, count = combined([key.codes for key in needed], len(periods))
        varied = [key for key in spare if combined([groups, key.codes], len(groups))[1] > 2 * count]
        values = sorted(values + [key.column for key in varied])
    notes = [
        f'{sheet.title}: "{key.members[0]}" and "{key.members[1]}" have no period in common, and '
        "were read as one series."
        for key in keys
        if not needed and np.count_nonzero(np.diff(key.codes)) < len(key.members)
    ]
    return Roles(needed, _coarser(keys, needed), values, constants, notes[:1])


def _without_codes(
    block: Block, heading: Heading, columns: list[int], periods: Ticks
) -> tuple[list[int], list[int]]:
    """Columns of numbers, parted into values and codes. Row numbers are neither."""
    if len(columns) == 1:
        return columns, []
    named = [column for column in columns if words.says_value(heading.name(column))]
    is_long = len(periods) >= 1.5 * (periods.max() + 1)
    names = [heading.name(column).lower() for column in columns]
    has_attributes = any(name.startswith("obs") or words.says_code(name) for name in names)
    if len(named) == 1 and (is_long or has_attributes):
        return named, [
            column for column in columns if column not in named and _repeats(block, column)
        ]
    values: list[int] = []
    codes: list[int] = []
    for column in columns:
        is_early = column < max(block.axis.columns) or (is_long and column == columns[0])
        name = heading.name(column)
        if (is_early or words.says_code(name)) and _counts_rows(block, column, name):
            continue
        is_key = (is_long and is_early and _repeats(block, column)) or (
            is_long and words.says_code(name)
        )
        (codes if is_key else values).append(column)
    return (values, codes) if values else (columns, [])


def _counts_rows(block: Block, column: int, name: str) -> bool:
    numbers = block.sheet.values(block.rows[:1000], column)[0]
    if words.says_code(name) and numbers[0] > 1e9:
        return bool((np.diff(numbers) > 0).all())  # a code for the period
    return numbers[0] <= block.rows[0] + 1 and bool((np.diff(numbers) == 1).all())


def _repeats(block: Block, column: int) -> bool:
    numbers = block.sheet.values(block.rows, column)[0]
    periods = max(block.axis.variety, 2)
    return len(np.unique(numbers)) * periods <= 1.5 * len(numbers)


def _key(column: int, name: str, members: list[str], codes: Indices) -> Key:
    if "" in members:
        # As in a pivot table, a label may be written only where it changes.
        is_written = codes != members.index("")
        is_restated = is_written[1:] & (codes[1:] == codes[:-1])
        if is_written[0] and is_written.mean() <= 0.5 and not is_restated.any():
            codes = codes[last_marked(is_written)]
    # "France" and "FRANCE" are one market. Members are numbered as they first appear.
    first_rows = np.full(len(members), len(codes))
    first_rows[codes[::-1]] = np.arange(len(codes))[::-1]
    spellings: dict[str, tuple[int, str]] = {}
    numbers = np.zeros(len(members), dtype=np.int64)
    for code in np.argsort(first_rows)[: (first_rows < len(codes)).sum()].tolist():
        member = members[code]
        spelling = member.casefold().replace("’", "'").replace("–", "-")
        numbers[code] = spellings.setdefault(spelling, (len(spellings), member))[0]
    name = name or column_letters(column)
    return Key(column, name, [member for _, member in spellings.values()], numbers[codes])


def _is_poor(key: Key) -> tuple[bool, bool]:
    are_codes = [len(member) < 2 or is_code(member) for member in key.members[:50]]
    return words.says_code(key.name), 2 * sum(are_codes) > len(are_codes)


def _coarser(keys: list[Key], needed: list[Key]) -> list[Key]:
    """Of a name and its code, which group alike, only the name."""
    kept: list[Key] = []
    for key in sorted(keys, key=_is_poor):
        is_repeat = any(decides(key, each) and decides(each, key) for each in (*needed, *kept))
        if not is_repeat and any(decides(each, key) for each in needed):
            kept.append(key)
    return kept


def _needed(keys: list[Key], periods: Ticks) -> list[Key]:
    """Without those that tell no rows apart: a code beside a name, a continent, a flag."""

    def variety(some: list[Key]) -> int:
        return combined([periods, *(key.codes for key in some)], len(periods))[1]

    wanted = variety(keys) if keys else 0
    for key in sorted(keys, key=_is_poor, reverse=True):
        others = [other for other in keys if other is not key]
        most = (periods.max() + 1) * np.prod([float(len(other.members)) for other in others])
        if most >= wanted and variety(others) == wanted:
            keys = others
    return keys

"""What cells typed into a forecast table do to its overrides."""

from collections.abc import Sequence

from tourcast.adjusting.override import Change, Override
from tourcast.adjusting.override_text import parse_figure
from tourcast.core.errors import TourcastError
from tourcast.core.periods import Calendar
from tourcast_gui.widgets.formatting import marks
from tourcast_gui.widgets.table import Cells, Column

OVERRIDE, FINAL, REASON = "Override", "Final", "Reason"


def typed_rows(cells: Cells, columns: Sequence[Column]) -> dict[int, dict[str, str]]:
    """By row, the texts by their column's title."""
    rows: dict[int, dict[str, str]] = {}
    for (place, side), text in cells.items():
        rows.setdefault(place, {})[columns[side].title] = text.strip()
    return rows


def typed_change(
    calendar: Calendar,
    tick: int,
    texts: dict[str, str],
    *,
    is_rate: bool = False,
    can_be_negative: bool = False,
    keeps_zero: bool = False,
) -> Change:
    """For one row. A change of zero clears the override, unless it is to cancel another."""
    period = calendar.label(tick)

    def change(old: Override | None) -> Override | None:
        reason = texts.get(REASON, old.reason if old else "")
        if OVERRIDE not in texts and FINAL not in texts:
            if old is None and reason:
                raise TourcastError("A reason needs an override: type that first.")
            return old and old.replace(reason=reason)
        text = texts.get(OVERRIDE) or texts.get(FINAL, "")
        if not text:
            return None
        kind, figure = parse_figure(
            text,
            marks(),
            is_change=bool(texts.get(OVERRIDE)),
            is_rate=is_rate,
            can_be_negative=can_be_negative,
        )
        if figure == 0 and kind != "value" and not keeps_zero:
            return None
        return Override.checked(first=period, last=period, kind=kind, figure=figure, reason=reason)

    def named(old: Override | None) -> Override | None:
        try:
            return change(old)
        except TourcastError as error:
            raise TourcastError(f"{calendar.display(tick)}: {error}") from None

    return named

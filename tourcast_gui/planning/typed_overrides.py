"""What cells typed into a forecast table do to its overrides."""

from collections.abc import Sequence

from tourcast.adjusting.override import Change, Override, OverrideKind
from tourcast.core.errors import TourcastError
from tourcast.core.periods import Calendar
from tourcast_gui.widgets.formatting import parse_number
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

    def kind_of(text: str) -> OverrideKind:
        """Under Final, "+", "-" or "%" makes it a change, unless values can look like that."""
        is_signed = text[0] == "+" or (text[0] in "-−" and not can_be_negative)
        is_value = not texts.get(OVERRIDE) and not is_signed
        if text.endswith("%"):
            return "value" if is_value and is_rate else "percent"
        return "value" if is_value else "amount"

    def change(old: Override | None) -> Override | None:
        reason = texts.get(REASON, old.reason if old else "")
        if OVERRIDE not in texts and FINAL not in texts:
            if old is None and reason:
                raise TourcastError("A reason needs an override: type that first.")
            return old and old.replace(reason=reason)
        text = texts.get(OVERRIDE) or texts.get(FINAL, "")
        figure = parse_number(text)
        if figure is None:
            return None
        kind = kind_of(text)
        if figure == 0 and kind != "value" and not keeps_zero:
            return None
        return Override.checked(first=period, last=period, kind=kind, figure=figure, reason=reason)

    def named(old: Override | None) -> Override | None:
        try:
            return change(old)
        except TourcastError as error:
            raise TourcastError(f"{calendar.display(tick)}: {error}") from None

    return named

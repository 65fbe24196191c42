"""Overrides as they are typed: in the window's tables, on the command line and in Python."""

from tourcast.adjusting.override import Override, OverrideKind
from tourcast.core.errors import TourcastError
from tourcast.core.typed_numbers import SCRIPT_MARKS, Marks, parse_number, tidied


def parse_figure(
    text: str,
    marks: Marks = SCRIPT_MARKS,
    *,
    is_change: bool = False,
    is_rate: bool = False,
    can_be_negative: bool = False,
) -> tuple[OverrideKind, float]:
    """-5% is a percent, +1200 an amount, and 45000 a value.

    With `is_change`, it is never a value. Otherwise a rate's values may end in "%", and those of a
    series that `can_be_negative` may begin with "-".
    """
    figure, plain = parse_number(text, marks), tidied(text)
    is_change = is_change or plain[0] == "+" or (plain[0] == "-" and not can_be_negative)
    if "%" in plain and (is_change or not is_rate):
        return "percent", figure
    return "amount" if is_change else "value", figure


def override_from_text(text: str) -> Override:
    """From PERIOD[..PERIOD]=FIGURE[:REASON]."""
    periods, _, rest = text.partition("=")
    typed, _, reason = rest.partition(":")
    try:
        kind, figure = parse_figure(typed)
    except TourcastError:
        raise TourcastError(
            f'"{text}" is not an override: write 2025-07=-5% for a percent, 2025-07=+1200 for an '
            "amount, or 2025-07=45000 for a value."
        ) from None
    return Override.checked(**period_ends(periods), kind=kind, figure=figure, reason=reason.strip())


def period_ends(periods: str) -> dict[str, str]:
    """From PERIOD[..PERIOD]."""
    first, _, last = periods.partition("..")
    return {"first": first, "last": last or first}

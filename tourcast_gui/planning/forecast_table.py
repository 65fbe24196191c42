"""The bridge from baseline to final forecast, period by period. Overrides are typed into it."""

from collections.abc import Callable
from functools import partial

from tourcast.adjusting.override import Change, Override, OverrideKind, edited_by_period
from tourcast.adjusting.own import bounds, overrides_in
from tourcast.adjusting.result import Result
from tourcast.errors import TourcastError
from tourcast.frozen import Array
from tourcast.project.model import Entry
from tourcast.project.scenarios import scope_of
from tourcast.series import Kind, Series
from tourcast_gui import formatting, theme
from tourcast_gui.document import Document
from tourcast_gui.pane import Pane
from tourcast_gui.planning import wording
from tourcast_gui.widgets.layout import column
from tourcast_gui.widgets.table import Cells, Column, Table

OVERRIDE, FINAL, REASON = "Override", "Final", "Reason"
_TIPS = {
    "Baseline": "The models' forecast, made to add up with any total or parts.",
    "Events": "What the events add.",
    OVERRIDE: "Type or paste a percent (5%) or an amount (-2000). Delete clears it.",
    "Allocated": "Its share of the adjustments made to its total or to its parts.",
    FINAL: "Baseline plus the columns between. Type or paste a value to lock it.",
    "Remainder": "The share of the final figure that none of this total's parts covers.",
    "80% low": "Four times in five, the outcome should lie between these two.",
    "80% high": "Four times in five, the outcome should lie between these two.",
    REASON: "Why you made the override. It goes into the reports, with its date.",
}


class ForecastTable(Pane):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.table = Table("Forecast by period")
        self.table.edited.connect(self._edit)
        self.setLayout(column(self.message, self.table, spacing=0))

    def watched(self, entry: Entry) -> tuple[object, ...]:
        return self.document.shown_result, self.document.result

    def draw(self, entry: Entry) -> None:
        result, is_current = self.document.shown_result, self.document.result is not None
        if result is None:
            self.table.show_columns([])
            return
        calendar, ticks = result.baseline.history.calendar, result.baseline.ticks
        found = overrides_in(
            entry.plan.overrides, self.document.scenario, calendar, int(ticks[0]), len(ticks)
        )
        typed = {place: override for override, places in found for place in places.tolist()}
        self.table.show_columns(self._columns(result, typed, is_current), len(ticks))

    def _columns(
        self, result: Result, typed: dict[int, Override], is_current: bool
    ) -> list[Column]:
        colours, calendar = theme.colours(), result.baseline.history.calendar
        ticks = result.baseline.ticks.tolist()
        decimals = formatting.decimals_for(float(abs(result.final).max()))
        plain = partial(formatting.number, decimals=decimals)

        def change(value: float) -> str:
            return formatting.number(value, decimals, signed=True) if value else ""

        def ink(colour: str | None) -> Callable[[int], str | None]:
            return lambda _: colour if is_current else colours.muted

        def note(place: int) -> str:
            return wording.override_note(typed[place]) if place in typed else ""

        def figures(title: str, values: Array, is_change: bool = False, tone: str = "") -> Column:
            is_editable = title in (OVERRIDE, FINAL)
            return Column(
                title,
                values,
                change if is_change else plain,
                _TIPS[title],
                is_editable,
                ink(colours.adjusted if is_change else tone or None),
                (lambda place: note(place) or _TIPS[title]) if is_editable else None,
            )

        low, high = result.interval(80)
        is_linked = self.document.selected in self.document.project.total_of or (
            self.document.selected in self.document.project.totals
        )
        return [
            Column("Period", lambda place: calendar.display(ticks[place]), None, colour=ink(None)),
            figures("Baseline", result.base),
            figures("Events", result.events, True),
            figures(OVERRIDE, result.overrides, True),
            *([figures("Allocated", result.allocated, True)] if is_linked else []),
            figures(FINAL, result.final),
            *([] if result.remainder is None else [figures("Remainder", result.remainder)]),
            figures("80% low", low, tone=colours.muted),
            figures("80% high", high, tone=colours.muted),
            Column(
                REASON,
                lambda place: typed[place].reason if place in typed else "",
                None,
                _TIPS[REASON],
                True,
                ink(None),
                note,
            ),
        ]

    def _edit(self, cells: Cells) -> None:
        result, entry = self.document.shown_result, self.document.entry
        if result is None or entry is None:
            return
        calendar, ticks = entry.series.calendar, result.baseline.ticks.tolist()
        rows: dict[int, dict[str, str]] = {}
        for (place, side), text in cells.items():
            rows.setdefault(ticks[place], {})[self.table.columns[side].title] = text.strip()
        scope = scope_of(self.document.scenario)
        with self.message.catching():
            changes = {at: _change(entry.series, at, row, not scope) for at, row in rows.items()}
            overrides = edited_by_period(entry.plan.overrides, calendar, scope, changes)
            is_clearing = not any(cells.values())
            if is_clearing and scope and overrides == entry.plan.overrides:
                self.message.say("To cancel the base scenario's override in this one, type 0.")
            self.document.edit_plan(
                "Clear an override" if is_clearing else "Override", overrides=overrides
            )


def _change(series: Series, tick: int, texts: dict[str, str], is_shared: bool) -> Change:
    """What one row's typed cells do to its override. A refusal names the period."""
    period = series.calendar.label(tick)

    def change(old: Override | None) -> Override | None:
        reason = texts.get(REASON, old.reason if old else "")
        if OVERRIDE not in texts and FINAL not in texts:
            if old is None and reason:
                raise TourcastError("A reason needs an override: type that first.")
            return old and old.replace(reason=reason)
        text = texts.get(OVERRIDE) or texts.get(FINAL, "")
        figure = formatting.parse_number(text)
        if figure is None:
            return None
        kind = _kind(text, series, is_final=not texts.get(OVERRIDE))
        if figure == 0 and kind != "value" and is_shared:
            return None
        return Override.checked(first=period, last=period, kind=kind, figure=figure, reason=reason)

    def named(old: Override | None) -> Override | None:
        try:
            return change(old)
        except TourcastError as error:
            raise TourcastError(f"{series.calendar.display(tick)}: {error}") from None

    return named


def _kind(text: str, series: Series, is_final: bool) -> OverrideKind:
    """Under Final, a sign or a percent sign makes it a change, unless values can look like that."""
    is_signed = text[0] == "+" or (text[0] in "-−" and bounds(series)[0] == 0)
    if text.endswith("%"):
        return "value" if is_final and series.kind is Kind.RATE and not is_signed else "percent"
    return "value" if is_final and not is_signed else "amount"

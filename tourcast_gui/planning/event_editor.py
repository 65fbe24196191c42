"""The settings of one event."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QRadioButton, QWidget

from tourcast.adjusting.effect import effect_of
from tourcast.adjusting.event import Event, Rule
from tourcast.adjusting.library import hosts_of, kinds
from tourcast.core.periods import DAILY, MONTHLY
from tourcast.core.series import Kind, Series
from tourcast.project.model import Project
from tourcast_gui.planning import wording
from tourcast_gui.planning.dot_plot import DotPlot
from tourcast_gui.widgets.fields import Choice, NumberEdit, PeriodEdit, TextEdit
from tourcast_gui.widgets.formatting import tooltip
from tourcast_gui.widgets.layout import Fold, boxed, column, form, row
from tourcast_gui.widgets.text import Label, button

_RULES: dict[Rule, tuple[str, str]] = {
    "median": (
        "Median",
        "The middle host, pulled toward the middle of all events where hosts are few. "
        "One extraordinary host cannot carry it away.",
    ),
    "mean": ("Mean", "The plain average of the hosts, as in the study of the 2014 World Cup."),
}


class EventEditor(QWidget):
    edited = Signal(object)  # the event's changed fields, by name
    refused = Signal(str)
    hosts_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.name = TextEdit("Event name")
        self.kind = Choice("Kind of event")
        self.first, self.last = PeriodEdit("Event starts"), PeriodEdit("Event ends", is_end=True)
        self.has_days = QCheckBox("Give the exact days")
        self.basis = Choice("Based on", [("Earlier hosts", False), ("My own estimate", True)])
        self.unit = Choice("Effect in")
        self.estimate = NumberEdit("Estimate")
        self.estimate_unit = Label(role="muted", wraps=False)
        self.plot = DotPlot()
        self.rules = {rule: QRadioButton(text) for rule, (text, _) in _RULES.items()}
        self.hosts_button = button("Choose hosts…", self.hosts_wanted.emit)
        self.summary = Label(role="note")
        self.has_profile = QCheckBox("Also the months before and after")
        self.lasting = NumberEdit("Lasting effect", "None")
        self.scenario = Choice("Applies in")
        self._estimate_row = row(self.estimate, self.estimate_unit)
        self._form = form(
            ("Name", self.name),
            ("Kind", self.kind),
            ("From", row(self.first, Label("to", wraps=False), self.last, None)),
            ("", self.has_days),
            ("Based on", self.basis),
            ("Effect in", self.unit),
            ("Estimate", self._estimate_row),
            ("Applies in", self.scenario),
        )
        self._hosts = boxed(column(self.plot, row(*self.rules.values(), None, self.hosts_button)))
        lasting = row(self.lasting, Label("% from then on", "muted", wraps=False))
        advanced = Fold("Advanced", boxed(column(self.has_profile, form(("Lasting", lasting)))))
        self.setLayout(column(self._form, self._hosts, self.summary, advanced))
        self._connect()

    def _connect(self) -> None:
        self.name.committed.connect(lambda name: self._edit(name=name or self._event.name))
        self.kind.committed.connect(self._set_kind)
        self.first.committed.connect(self._set_first)
        self.last.committed.connect(lambda tick: self._edit(last=self.last.calendar.label(tick)))
        self.has_days.clicked.connect(self._set_has_days)
        self.basis.committed.connect(self._set_basis)
        self.unit.committed.connect(self._set_unit)
        self.estimate.committed.connect(lambda value: self._edit(estimate=value or 0))
        self.plot.clicked.connect(self._toggle_host)
        self.has_profile.clicked.connect(lambda is_on: self._edit(has_profile=is_on))
        self.lasting.committed.connect(lambda value: self._edit(lasting=value or 0))
        self.scenario.committed.connect(lambda scenarios: self._edit(scenarios=scenarios))
        for rule, radio in self.rules.items():
            radio.setToolTip(tooltip(_RULES[rule][1]))
            radio.clicked.connect(lambda _=False, rule=rule: self._edit(rule=rule))
        for field in (self.first, self.last, self.estimate, self.lasting):
            field.refused.connect(self.refused)

    def show_event(self, event: Event, series: Series, project: Project) -> None:
        self._event, self._own_hosts = event, project.library
        self._effect = effect = effect_of(event, series.calendar)
        is_own, dating = event.estimate is not None, wording.dating_calendar(event)
        self.name.show_value(event.name)
        choices = dict.fromkeys([*kinds(project.library), event.kind])
        self.kind.set_options((kind or "Not given", kind) for kind in choices)
        self.kind.show_value(event.kind)
        for field, tick in zip((self.first, self.last), event.tick_span(dating), strict=True):
            field.show_value(dating, tick)
        self.has_days.setChecked(dating is DAILY)
        self.basis.show_value(is_own)
        can_count = series.kind is Kind.COUNT or event.unit == "visitors"
        self.unit.set_options([("Percent", "percent"), ("Visitors", "visitors")][: 1 + can_count])
        self.unit.show_value(event.unit)
        self.estimate.show_value(event.estimate)
        self.estimate_unit.setText("% while it lasts" if event.unit == "percent" else "in all")
        scopes = dict.fromkeys([(), *((each,) for each in project.scenarios), event.scenarios])
        self.scenario.set_options((", ".join(each) or "Every scenario", each) for each in scopes)
        self.scenario.show_value(event.scenarios)
        self._form.setRowVisible(self._estimate_row, is_own)
        self._form.setRowVisible(self.scenario, len(project.scenarios) > 1)
        self._hosts.setVisible(not is_own)
        self.plot.setVisible(bool(event.hosts))
        self.plot.show_effect(event, effect)
        self.rules[event.rule].setChecked(True)
        self.summary.setText(wording.effect_sentence(event, effect, series.calendar))
        self.has_profile.setChecked(event.has_profile)
        self.has_profile.setEnabled(not is_own and event.unit == "percent")
        self.lasting.show_value(event.lasting or None)

    def _edit(self, **changes: Any) -> None:
        self.edited.emit(changes)

    def _set_kind(self, kind: str) -> None:
        if kind != self._event.kind:
            name = kind if kind and self._event.name == self._event.kind else self._event.name
            self._edit(kind=kind, name=name, hosts=hosts_of(kind, self._own_hosts))

    def _set_first(self, tick: int) -> None:
        """The end follows where the event is one period long, or would end before it starts."""
        calendar = self.first.calendar
        first, last = self._event.tick_span(calendar)
        if first == last or tick > last or last - tick > calendar.per_year / 2:
            last += tick - first
        self._edit(first=calendar.label(tick), last=calendar.label(last))

    def _set_has_days(self, has_days: bool) -> None:
        calendar = DAILY if has_days else MONTHLY
        first, last = calendar.labels(self._event.tick_span(calendar))
        self._edit(first=first, last=last)

    def _set_basis(self, is_own: bool) -> None:
        if is_own != (self._event.estimate is not None):
            self._edit(estimate=round(self._effect.during, 1) if is_own else None)

    def _set_unit(self, unit: str) -> None:
        if unit != self._event.unit:
            self._edit(unit=unit, estimate=None if self._event.estimate is None else 0)

    def _toggle_host(self, place: int) -> None:
        hosts = list(self._event.hosts)
        hosts[place] = hosts[place].replace(weight=0 if hosts[place].weight else 1)
        self._edit(hosts=tuple(hosts))

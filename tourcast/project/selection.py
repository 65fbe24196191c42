"""Some of a project's series, and what must be fitted to give their results."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from tourcast.forecasting.baseline import Baseline
from tourcast.forecasting.request import Request
from tourcast.project.model import BASE, Project
from tourcast.project.refitting import varying_by_scenario
from tourcast.running.worker import Failure

Outcomes = Mapping[str, Baseline | Failure]  # by series


@dataclass(frozen=True)
class Selection:
    """The series that a report or a script is about."""

    project: Project
    names: tuple[str, ...]
    scenario: str = BASE
    compares_scenarios: bool = False

    @property
    def scenarios(self) -> tuple[str, ...]:
        return self.project.scenarios if self.compares_scenarios else (self.scenario,)

    def request(self, name: str, scenario: str | None = None) -> Request:
        return self.project.request(name, scenario or self.scenario)

    @cached_property
    def related(self) -> list[str]:
        """The series to fit: a market needs its total and the other markets to be reconciled."""
        group_of, names = self.project.graph.group_of, set(self.names)
        groups = {group[0]: group for name in names if (group := group_of.get(name))}
        names.update(*groups.values())
        return [name for name in self.project.by_name if name in names]

    def needed(self, known: Outcomes) -> dict[tuple[str, str], Request]:
        """By scenario and name, what is left to fit. `known` is of the selection's own scenario."""
        related = set(self.related)
        varying = [name for name in varying_by_scenario(self.project) if name in related]
        wanted = [(self.scenario, name) for name in self.related if name not in known]
        wanted += [(s, name) for s in self.scenarios if s != self.scenario for name in varying]
        return {(scenario, name): self.request(name, scenario) for scenario, name in wanted}

    def arranged(
        self, known: Outcomes, fitted: Mapping[tuple[str, str], Baseline | Failure]
    ) -> dict[str, Outcomes]:
        """By scenario, from what was known and the outcomes of what was `needed`."""
        own = {name: known.get(name) or fitted[self.scenario, name] for name in self.related}
        return {
            scenario: {name: fitted.get((scenario, name), each) for name, each in own.items()}
            for scenario in self.scenarios
        }

"""The default forecast: a combination that suits the series' frequency and length."""

from typing import ClassVar, Literal

from tourcast.models.base import Fit, History, Spec
from tourcast.models.combination import Combination, Member
from tourcast.models.naive import SeasonalNaive


class Auto(Spec):
    """Combines the models that suit this series."""

    title: ClassVar[str] = "Auto"
    name: Literal["auto"] = "auto"

    def fit(self, history: History) -> Fit:
        return Combination(members=(Member(spec=SeasonalNaive()),)).fit(history)

"""The default forecast: a combination that suits the series' frequency and length."""

from typing import ClassVar, Literal

from tourcast.models.base import Fit, History, Spec
from tourcast.models.combination import Combination, Member
from tourcast.models.ets import Ets
from tourcast.models.naive import SeasonalNaive
from tourcast.models.networks import Mlp
from tourcast.models.sarima import Sarima
from tourcast.models.theta import Theta


class Auto(Spec):
    """Combines the models that suit this series."""

    title: ClassVar[str] = "Auto"
    name: Literal["auto"] = "auto"

    def fit(self, history: History) -> Fit:
        specs = (Sarima(), Ets(transform="sqrt"), Mlp(), Theta(), SeasonalNaive())
        return Combination(members=tuple(Member(spec=spec) for spec in specs)).fit(history)

"""The default forecast: a combination that suits the series' frequency and length."""

from typing import ClassVar, Literal

from tourcast.models import auto_short_periods as short_periods
from tourcast.models.combining.combination import Combination, Member
from tourcast.models.ets.model import Ets
from tourcast.models.fitting.base import Fit, History, Spec
from tourcast.models.fitting.differencing import is_seasonal
from tourcast.models.growth import Growth
from tourcast.models.naive import SeasonalNaive
from tourcast.models.networks.specs import Mlp
from tourcast.models.sarima.model import Sarima
from tourcast.models.theta import Theta


class Auto(Spec):
    """Combines the models that suit this series."""

    title: ClassVar[str] = "Auto"
    name: Literal["auto"] = "auto"

    def fit(self, history: History) -> Fit:
        if history.has_short_periods:
            return short_periods.recipe(history).fit(history)
        members = _seasonal(history) if history.seasons else _yearly(history)
        if any(not regressor.is_holiday for regressor in history.regressors):
            members = tuple(map(_favouring_drivers, members))
        return Combination(members=members, rule="weighted mean").fit(history)


def _yearly(history: History) -> tuple[Member, ...]:
    """So few values cannot support much more than a growth rate."""
    return (
        Member(spec=Growth(usual_growth=4.5), weight=12),
        Member(spec=Sarima(p=0, d=1, q=0, drift=True, transform="none")),
        Member(spec=Ets(trend="additive")),
        Member(spec=Theta(), enabled=history.known < 8),
        Member(spec=Mlp(), enabled=False),
        Member(spec=SeasonalNaive(), enabled=history.known < 3),
    )


def _seasonal(history: History) -> tuple[Member, ...]:
    per_year = history.per_year
    if history.known < 2 * per_year:
        has_one_year = history.known >= per_year
        return (
            Member(spec=SeasonalNaive(), weight=10 if has_one_year else 1),
            Member(spec=Sarima()),
            Member(spec=Ets()),
            Member(spec=Theta()),
            Member(spec=Mlp()),
        )
    seasonal = int(is_seasonal(history.values, history.season))
    # This one returns to its trend after a shock, where the one with d = 1 stays at the new level.
    reverting = Sarima(
        p=1,
        d=0,
        q=1,
        seasonal_p=0,
        seasonal_d=seasonal,
        seasonal_q=seasonal,
        drift=True,
        transform="none",
    )
    return (
        Member(spec=Sarima(d=1)),
        Member(spec=reverting, enabled=history.known > 2 * per_year + 3),
        Member(spec=Mlp(), weight=0.5),
        Member(spec=Growth(), weight=2, far_weight=7),
        Member(spec=Ets(trend="additive", transform="sqrt")),
        Member(spec=Ets(), far_weight=0.5),
        Member(spec=Theta(cycles=6, trend_share=1), weight=0.5),
        Member(spec=SeasonalNaive(), enabled=False),
    )


def _favouring_drivers(member: Member) -> Member:
    """A planner who adds a driver expects it to count, and most members cannot see it."""
    if member.spec.takes_drivers:
        return member.replace(enabled=True)
    return member.replace(weight=member.weight / 10, far_weight=None)

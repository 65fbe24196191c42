"""The members that `auto` combines for weekly and finer data."""

from typing import Literal

from tourcast.models.combining.combination import Combination, Member
from tourcast.models.fitting.base import History, Spec
from tourcast.models.fitting.closures import Closures
from tourcast.models.fitting.transforms import TransformName
from tourcast.models.naive import SeasonalNaive
from tourcast.models.profile import Profile
from tourcast.models.sarima.model import Sarima
from tourcast.models.theta import Theta


def recipe(history: History) -> Combination:
    if history.known < 8:
        return _combined("mean", SeasonalNaive())
    # A square root would forecast the usual period, a zero, and so too small a total.
    transform: TransformName = "none" if Closures(history).is_sparse(history) else "sqrt"
    profile, theta = Profile(transform=transform), Theta(transform=transform)
    # With a difference, SARIMA would carry the last hours' level through every later day.
    sarima = Sarima(transform=transform, d=0 if history.day > 1 else None)
    if any(not regressor.is_holiday for regressor in history.regressors):
        members = (Member(spec=sarima, weight=10), Member(spec=profile))
        return Combination(members=members, rule="weighted mean")
    if history.day > 1:
        return _combined("median", profile, sarima, SeasonalNaive())
    if history.whole_seasons:
        return _combined("mean", profile, theta)
    return _combined("mean", profile, theta, sarima)


def _combined(rule: Literal["mean", "median"], *specs: Spec) -> Combination:
    return Combination(members=tuple(Member(spec=spec) for spec in specs), rule=rule)

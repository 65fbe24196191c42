"""The members that `auto` combines for weekly and finer data."""

from tourcast.models.base import History
from tourcast.models.combination import Combination, Member
from tourcast.models.naive import SeasonalNaive
from tourcast.models.theta import Theta


def recipe(history: History) -> Combination:
    specs = (Theta(transform="sqrt"), SeasonalNaive())
    return Combination(members=tuple(Member(spec=spec) for spec in specs))

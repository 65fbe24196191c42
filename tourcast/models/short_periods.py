"""The members that `auto` combines for weekly and finer data."""

from tourcast.models.base import History
from tourcast.models.combination import Combination, Member
from tourcast.models.profile import Profile


def recipe(history: History) -> Combination:
    specs = (Profile(),)
    return Combination(members=tuple(Member(spec=spec) for spec in specs))

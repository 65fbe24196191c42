"""Every model that Tourcast offers, by name."""

from typing import Any

from tourcast.errors import TourcastError
from tourcast.models.auto import Auto
from tourcast.models.bagging import Bagged
from tourcast.models.base import Spec
from tourcast.models.combination import Combination, Member
from tourcast.models.ets import Ets
from tourcast.models.growth import Growth
from tourcast.models.naive import SeasonalNaive
from tourcast.models.networks import Mlp, Nnar, PeriodicAr
from tourcast.models.profile import Profile
from tourcast.models.prophet import Prophet
from tourcast.models.sarima import Sarima
from tourcast.models.structural import Structural
from tourcast.models.theta import Theta
from tourcast.models.var import Var

MODELS: dict[str, type[Spec]] = {
    model.model_fields["name"].default: model
    for model in (
        Auto,
        Combination,
        Sarima,
        Mlp,
        Nnar,
        Ets,
        Theta,
        Growth,
        SeasonalNaive,
        Prophet,
        Profile,
        Structural,
        PeriodicAr,
        Var,
        Bagged,
    )
}


def spec_from(value: Any) -> Spec:
    """A spec from a spec, from its saved form, or from a name such as "sarima+mlp"."""
    if isinstance(value, Spec):
        return value
    if isinstance(value, dict):
        return _model(str(value.get("name"))).checked(**value)
    specs = [_model(name.strip().lower()).checked() for name in str(value).split("+")]
    if len(specs) == 1:
        return specs[0]
    return Combination(members=tuple(Member(spec=spec) for spec in specs), rule="minimum variance")


def _model(name: str) -> type[Spec]:
    if name not in MODELS:
        names = ", ".join(known for known in MODELS if known != "combination")
        raise TourcastError(
            f'There is no model called "{name}": choose from {names}, or join several with "+".'
        )
    return MODELS[name]

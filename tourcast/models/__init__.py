"""Every model that Tourcast offers. They see arrays, and know nothing of files or dates."""

from tourcast.models.auto import Auto
from tourcast.models.bagging import Bagged
from tourcast.models.combining.combination import Combination
from tourcast.models.ets.model import Ets
from tourcast.models.fitting.registry import register
from tourcast.models.growth import Growth
from tourcast.models.learned.model import Learned
from tourcast.models.naive import SeasonalNaive
from tourcast.models.networks.specs import Mlp, Nnar, PeriodicAr
from tourcast.models.profile import Profile
from tourcast.models.prophet.model import Prophet
from tourcast.models.sarima.model import Sarima
from tourcast.models.structural import Structural
from tourcast.models.theta import Theta
from tourcast.models.var import Var

register(
    Auto,
    Combination,
    Learned,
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

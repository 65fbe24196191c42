"""The planner's own word on some periods."""

import datetime
from typing import Literal, Self

from pydantic import Field, model_validator

from tourcast.adjusting.adjustment import LARGEST_FIGURE, Adjustment
from tourcast.errors import TourcastError

OverrideKind = Literal["percent", "amount", "value"]


class Override(Adjustment):
    """`figure` holds for each period from `first` to `last`. A value also locks its periods."""

    kind: OverrideKind
    figure: float = Field(ge=-LARGEST_FIGURE, le=LARGEST_FIGURE)
    reason: str = ""
    date: datetime.date = Field(default_factory=datetime.date.today)

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.kind == "percent" and self.figure < -100:
            raise TourcastError("A forecast cannot fall by more than 100%.")
        return self

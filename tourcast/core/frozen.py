"""Immutable, validated values: what plans, specs and projects are made of."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, ValidationError

from tourcast.core.errors import TourcastError

Array = NDArray[np.floating]
Mask = NDArray[np.bool_]
Ticks = NDArray[np.int64]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def checked(cls, **fields: Any) -> Self:
        """Build from what a planner typed: a bad field is a `TourcastError` that names it."""
        try:
            return cls(**fields)
        except ValidationError as error:
            problem = error.errors()[0]
            cause = problem.get("ctx", {}).get("error")
            if isinstance(cause, TourcastError):
                raise cause from None
            name = str(problem["loc"][0]) if problem["loc"] else cls.__name__
            field = cls.model_fields.get(name)
            title = field.title if field and field.title else name.replace("_", " ").capitalize()
            raise TourcastError(f"{title}: {problem['msg'].lower()}.") from None

    def replace(self, **changes: Any) -> Self:
        """A checked copy with some fields changed."""
        fields = {name: getattr(self, name) for name in type(self).model_fields}
        return self.checked(**(fields | changes))

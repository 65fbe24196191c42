"""A panel's data: named columns, with one row per region and year."""

from functools import cached_property
from typing import Self

from pydantic import Field, model_validator

from tourcast.errors import TourcastError
from tourcast.frozen import Frozen


class NumberColumn(Frozen):
    name: str
    cells: tuple[float | None, ...]


class TextColumn(Frozen):
    name: str
    cells: tuple[str, ...]


class Panel(Frozen):
    name: str
    numbers: tuple[NumberColumn, ...] = Field(min_length=1)
    texts: tuple[TextColumn, ...] = ()
    notes: tuple[str, ...] = ()  # what reading it had to say

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.columns) < len(self.numbers) + len(self.texts):
            raise TourcastError("Two columns of the panel have the same name.")
        if len({len(column.cells) for column in self.columns.values()}) > 1:
            raise TourcastError("The panel's columns differ in length.")
        return self

    def __hash__(self) -> int:
        # The engine hashes its inputs often, and equality settles what this leaves open.
        return hash((self.name, *self.columns, len(self.numbers[0].cells)))

    @cached_property
    def columns(self) -> dict[str, NumberColumn | TextColumn]:
        return {c.name: c for c in self.texts} | {c.name: c for c in self.numbers}

    def labels(self, name: str) -> list[str]:
        """A column as text, so that codes such as 276 can name regions too."""
        cells = self.columns[name].cells
        return [c if isinstance(c, str) else "" if c is None else f"{c:.15g}" for c in cells]

"""Where each combination of levels stands in a figure: along the axis, in a series, or in a panel."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod

import numpy as np
from numpy.typing import NDArray

from catreport.document.figures.layout.bands import Categories
from catreport.document.figures.layout.canvas import WIDTH
from catreport.document.figures.layout.metrics import width
from catreport.document.figures.layout.palette import SERIES
from catreport.document.figures.subject import Subject
from catreport.results.model import Levels
from catreport.wording.text import Text


def series_factor(subject: Subject, factors: Sequence[str]) -> str | None:
    """A focal factor, or else that with the fewest levels, if they are few enough to tell apart."""
    counts = {name: len(subject.model["factors"][name]["levels"]) for name in factors}
    few = (name for name in factors if counts[name] <= len(SERIES))
    return min(few, key=lambda name: (name not in subject.model["focus"], counts[name]), default=None)


@dataclass(frozen=True)
class Cells:
    """The combinations of some factors' levels, numbered with the last factor changing fastest."""

    subject: Subject
    factors: Sequence[str]

    @classmethod
    def along_longest(cls, subject: Subject, factors: Sequence[str]) -> Cells:
        """The factor with the most levels goes last, and so along the axis."""
        return cls(subject, sorted(factors, key=lambda name: len(subject.model["factors"][name]["levels"])))

    @cached_property
    def levels(self) -> list[list[str]]:
        return [self.subject.model["factors"][name]["levels"] for name in self.factors]

    def __len__(self) -> int:
        return prod(map(len, self.levels))

    def position(self, levels: Levels) -> int:
        position = 0
        for name, names in zip(self.factors, self.levels, strict=True):
            position = position * len(names) + names.index(levels[name])
        return position

    def of_points(self) -> NDArray[np.intp]:
        points = self.subject.plots["points"]
        if not self.factors:
            return np.zeros(len(points["rows"]), np.intp)
        codes = tuple(np.array(points["factors"][name]) for name in self.factors)
        return np.asarray(np.ravel_multi_index(codes, [len(levels) for levels in self.levels]))

    def names(self) -> list[str]:
        return [", ".join(cell) for cell in product(*self.levels)]

    def titles(self) -> list[str]:
        """Each cell with its factors named, as the heading of a panel."""
        cells = [dict(zip(self.factors, cell, strict=True)) for cell in product(*self.levels)]
        return [self.subject.words("cell", levels=cell) if cell else "" for cell in cells]

    def categories(self, breadth: float, margins: Sequence[Text] = (), more: Sequence[str] = ()) -> Categories:
        title = self.subject.words("factors_axis", factors=self.factors[-1:])
        facets = Cells(self.subject, self.factors[:-1]).titles()
        return Categories([*self.levels[-1], *more], title, facets, margins, breadth=breadth)


def fitting_width(categories: Categories) -> float:
    """A few short labels do not need the whole page."""
    each = max(60, 1.5 * categories.breadth, *(width(label, 10) for label in categories.labels))
    return min(WIDTH, max(320, 80 + each * len(categories.labels) * len(categories.facets)))

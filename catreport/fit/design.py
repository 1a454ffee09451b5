"""The fit's columns, and the linear function of its coefficients that any mean, difference or slope is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod

import numpy as np

from catreport.coding.term_columns import CONSTANT, Part, TermLayout
from catreport.data.sample import Factor, Floats, Integers, Numeric, Sample
from catreport.fit.basis import NumericBasis, factor_basis, feature_of, numeric_basis


@dataclass(frozen=True)
class Design:
    """A block of columns per part. A constant that the terms span comes first, even without an intercept."""

    parts: tuple[Part, ...]
    factors: Mapping[str, Floats]
    numerics: Mapping[str, NumericBasis]

    @cached_property
    def widths(self) -> list[int]:
        return [prod(len(self.factors[name]) - 1 for name in part.factors) for part in self.parts]

    @property
    def width(self) -> int:
        return sum(self.widths)

    @property
    def has_constant(self) -> bool:
        return CONSTANT in self.parts

    def columns(self, parts: Sequence[Part]) -> Integers:
        return np.flatnonzero(np.repeat([part in parts for part in self.parts], self.widths))

    def without(self, parts: Sequence[Part]) -> "Design":
        return replace(self, parts=tuple(part for part in self.parts if part not in parts))

    def functions(self, weights: Mapping[str, Floats], numbers: Mapping[str, Floats] | None = None) -> Floats:
        """Rows L, each the sum of the predictions under some weights.

        `weights` holds rows of weights by level, and `numbers` rows from a NumericBasis; either may have one row for
        all. Factors that are left out get equal weights, and numbers their means.
        """
        vectors = {name: np.eye(1, len(basis)) for name, basis in self.factors.items()}
        for name, rows in weights.items():
            vectors[name] = rows @ self.factors[name]
            vectors[name][:, 0] = np.round(vectors[name][:, 0], 12)  # a contrast must cancel a large covariate exactly
        values = self.at_means | dict(numbers or {})
        count = max((len(rows) for rows in (*vectors.values(), *values.values())), default=1)
        blocks = []
        for part in self.parts:
            block = np.ones((count, 1))
            for name, rows in vectors.items():
                block = crossed(block, rows[:, 1:] if name in part.factors else rows[:, :1])
            blocks.append(block)
        functions = np.hstack(blocks)
        for name, rows in values.items():
            functions *= rows[:, self.feature_by_column[name]]
        return functions

    @cached_property
    def at_means(self) -> dict[str, Floats]:
        return {name: basis.at(basis.mean) for name, basis in self.numerics.items()}

    @cached_property
    def feature_by_column(self) -> dict[str, Integers]:
        """For each number, which of its features is in each column."""
        return {
            name: np.repeat([basis.features.index(feature_of(part.atoms, name)) for part in self.parts], self.widths)
            for name, basis in self.numerics.items()
        }

    def cell_codes(self, levels: Mapping[str, Integers], count: int) -> Floats:
        """The factors' share of the design row in each of some cells."""
        blocks = []
        for part in self.parts:
            block = np.ones((count, 1))
            for name, basis in self.factors.items():
                if name in part.factors:
                    block = crossed(block, basis[levels[name], 1:])
            blocks.append(block)
        return np.hstack(blocks)


def crossed(left: Floats, right: Floats) -> Floats:
    """The Kronecker product, row by row."""
    return (left[:, :, None] * right[:, None, :]).reshape(len(left), -1)


def design_of(sample: Sample, terms: Sequence[TermLayout], centre_powers: bool) -> Design:
    parts = sorted((part for term in terms for part in term.parts), key=lambda part: part != CONSTANT)
    variables = [sample.variables[name] for name in sample.formula.predictors]
    return Design(
        tuple(parts),
        {factor.name: factor_basis(len(factor.levels)) for factor in variables if isinstance(factor, Factor)},
        {
            number.name: numeric_basis(number, dict.fromkeys(parts), centre_powers)
            for number in variables
            if isinstance(number, Numeric)
        },
    )

"""The well-conditioned columns that stand for each predictor in the fit.

Every predictor is a vector: a constant, then its own columns. For a factor these are sum-to-zero contrasts. For a
number they are its features, centred where that leaves the fit as it is. The user's coding never reaches the fit.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from math import comb
from typing import cast

import numpy as np

from catreport.coding.term_columns import Part
from catreport.config.formula_terms import Atom
from catreport.data.sample import Floats, Numeric, evaluate
from catreport.data.weighting import mean_of

Feature = frozenset[Atom]  # the atoms of one column that stand in one term: nearly always one


def factor_basis(k: int) -> Floats:
    """A row per level: 1, then orthogonal contrasts with a mean square of one."""
    steps = np.arange(1.0, k)
    helmert = np.eye(k)[:, 1:] * steps - np.tri(k - 1, k).T
    return np.column_stack([np.ones(k), helmert * np.sqrt(k / (steps * (steps + 1)))])


def feature_of(atoms: Collection[Atom], column: str) -> Feature:
    return frozenset(atom for atom in atoms if atom.column == column)


def ordered(feature: Feature) -> list[Atom]:
    return sorted(feature, key=lambda atom: atom.name)


def product(feature: Feature, values: Floats) -> Floats:
    result = np.ones_like(values)
    for atom in ordered(feature):
        result *= evaluate(atom, values)
    return result


@dataclass(frozen=True)
class FitColumn:
    """A feature as the fit takes it: a whole power is of the centred number, and anything else is centred itself."""

    feature: Feature
    degree: int | None = None
    centre: float = 0.0
    size: float = 1.0

    def of(self, values: Floats) -> Floats:
        centred = (values - self.centre) ** self.degree if self.degree else product(self.feature, values) - self.centre
        return centred / self.size


@dataclass(frozen=True)
class NumericBasis:
    features: tuple[Feature, ...]  # the first is empty, and stands for the constant
    transform: Floats  # the user's features, times this, are the fit's
    columns: tuple[FitColumn, ...]  # the same without the constant, in a form that loses no digits on the data
    mean: float

    def at(self, values: Floats | float) -> Floats:
        """A row per value. It is not finite where a function is undefined."""
        with np.errstate(all="ignore"):
            rows = np.column_stack([product(feature, np.atleast_1d(values)) for feature in self.features])
            return np.asarray(rows @ self.transform)

    def per_unit(self, feature: Feature) -> Floats:
        """One unit more of a feature with the others fixed, or with all of them at zero for the empty feature."""
        return self.transform[[self.features.index(feature)]]

    def derivative(self) -> Floats:
        """The slope along the column at its mean. A complex step differentiates without any rounding error."""
        step = 1e-100
        nudged = cast(Floats, np.array([self.mean + step * 1j]))
        slopes = np.column_stack([product(feature, nudged).imag / step for feature in self.features])
        return np.asarray(slopes @ self.transform)


def numeric_basis(
    variable: Numeric, weights: Floats | None, parts: Collection[Part], centre_powers: bool
) -> NumericBasis:
    values, name = variable.values, variable.name
    holding: dict[Feature, list[Part]] = {Feature(): []}
    for part in parts:
        holding.setdefault(feature_of(part.atoms, name), []).append(part)
    features = list(holding)
    mean = float(np.clip(mean_of(values, weights), values.min(), values.max()))  # exact for a constant column
    transform, columns = np.eye(len(features)), []

    def spanned(feature: Feature, lower: Feature) -> bool:
        return all(Part(part.factors, part.atoms - feature | lower) in parts for part in holding[feature])

    for position, feature in enumerate(features[1:], 1):
        powers = lower_powers(feature, len(features)) if centre_powers else []
        with np.errstate(all="ignore"):
            centre = product(feature, np.array([mean]))[0]
        if powers and all(spanned(feature, lower) for lower in powers):
            degree = len(powers)
            for power, lower in enumerate(powers):
                transform[features.index(lower), position] = comb(degree, power) * (-mean) ** (degree - power)
            column = FitColumn(feature, degree, mean)
        elif spanned(feature, Feature()) and np.isfinite(centre):
            transform[0, position] = -centre
            column = FitColumn(feature, centre=centre)
        else:
            column = FitColumn(feature)
        size = float(np.sqrt(mean_of(column.of(values) ** 2, weights))) or 1.0
        transform[:, position] /= size
        columns.append(replace(column, size=size))
    return NumericBasis(tuple(features), transform, tuple(columns), mean)


def lower_powers(feature: Feature, most: int) -> list[Feature]:
    """For x^3: the constant, x and x^2. Nothing for anything but a whole power."""
    atom, *others = feature
    if others or atom.function != "power" or atom.power not in range(2, most):
        return []
    higher = [Atom(atom.column, "power", power) for power in range(2, int(atom.power))]
    return [Feature(), *(Feature([lower]) for lower in [Atom(atom.column), *higher])]

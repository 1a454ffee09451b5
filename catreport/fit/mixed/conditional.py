"""A mixed model as a regression whose offset holds the predicted random effects, so that its rows can be checked."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catreport.data.sample import Floats
from catreport.data.weighting import total
from catreport.fit.mixed.mixed_model import MixedModel
from catreport.fit.multilevel.groupings import Grouping
from catreport.fit.regression import Regression, maximise


@dataclass(frozen=True)
class Conditional(Regression):
    model: MixedModel

    @cached_property
    def leverage(self) -> Floats:
        """The shares of a row that each grouping takes up, as if the others were known, and the fixed terms' share."""
        model, weights = self.model, self.maximum.weights
        scale = model.residual_variance if self.family.estimates_scale else 1
        left = 1 - self.observations.per_case(weights) * self.observations.matrix.squared_lengths(self.maximum.root)
        for grouping, covariance in zip(model.groupings, model.maximum.covariances, strict=True):
            left = left * (1 - self.observations.per_case(shrinkage(grouping, covariance / scale, weights)))
        return 1 - left

    @cached_property
    def df_resid(self) -> int:
        return max(round(self.n - total(self.leverage, self.frequencies)), 1)


def shrinkage(grouping: Grouping, covariance: Floats, weights: Floats) -> Floats:
    values, axes = np.linalg.eigh(covariance)
    columns = (grouping.columns @ (axes * np.sqrt(values.clip(0)))).T * np.sqrt(weights)
    products = np.array([[np.bincount(grouping.levels, one * two) for one in columns] for two in columns])
    inverses = np.linalg.inv(products.T + np.eye(len(columns))).T
    pairs = ((first, second) for first in range(len(columns)) for second in range(len(columns)))
    return sum((inverses[i, j][grouping.levels] * columns[i] * columns[j] for i, j in pairs), np.zeros(len(weights)))


def conditional_of(model: MixedModel) -> Conditional:
    fixed = model.fixed
    pairs = zip(model.groupings, model.maximum.modes, strict=True)
    effects = sum(np.einsum("ij,ij->i", grouping.columns, modes[grouping.levels]) for grouping, modes in pairs)
    rows = replace(fixed.observations, offset=fixed.observations.offset + effects)
    maximum = maximise(fixed.plan, fixed.family, rows, fixed.span)
    return Conditional(fixed.plan, fixed.family, fixed.design, fixed.rows, rows, fixed.span, maximum, model)

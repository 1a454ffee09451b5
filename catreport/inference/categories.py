"""The probabilities of an ordered outcome's categories, by the delta method."""

from collections.abc import Iterator
from typing import cast

import numpy as np
from scipy.special import expit, logit

from catreport.data.sample import Floats
from catreport.fit.estimator import Fit
from catreport.inference.describe import Observer
from catreport.inference.estimates import critical, estimate_means, numbers, transformed, values
from catreport.inference.grid import Grid, explored
from catreport.results.model import Estimate, Probability

CHUNK_ROWS = 50


def probabilities(fit: Fit, categories: tuple[str, ...], observed: Observer) -> Iterator[Probability]:
    for term in explored(fit, fit.design.factor_terms):
        grid = Grid(fit, term.factors)
        functions = grid.functions()
        chunks = (functions[first : first + CHUNK_ROWS] for first in range(0, len(grid), CHUNK_ROWS))
        rows = (row for chunk in chunks for row in category_probabilities(fit, chunk))
        for levels, group, outside in zip(grid.levels, observed(term.factors), grid.outside(), strict=True):
            for category, row in zip(categories, rows, strict=False):
                yield cast(
                    Probability,
                    {
                        "term": term.name,
                        "levels": levels,
                        "category": category,
                        **row,
                        "observed": group,
                        "outside": outside,
                    },
                )


def cumulative(fit: Fit, functions: Floats, offset: float = 0.0) -> tuple[Floats, Floats]:
    """The probability of each category or a lower one, as function × threshold, and its gradient."""
    cuts = np.eye(len(fit.estimator.coefficients) - fit.design.width + 1)[:, 1:]
    shape = (len(functions), len(cuts))
    log_odds = np.hstack([-functions.repeat(len(cuts), axis=0), np.tile(cuts, (len(functions), 1))])
    below = expit(values(fit, log_odds) - offset)
    return below.reshape(shape), (log_odds * (below * (1 - below))[:, None]).reshape(*shape, -1)


def category_probabilities(fit: Fit, functions: Floats, offset: float = 0.0) -> list[Estimate]:
    """Of each category for each function. The intervals are formed on the log odds, and so stay between 0 and 1."""
    below, gradient = cumulative(fit, functions, offset)
    probability = np.diff(below, prepend=0, append=1).ravel()
    errors = estimate_means(fit, np.diff(gradient, axis=1, prepend=0, append=0).reshape(len(probability), -1))
    with np.errstate(all="ignore"):
        margin = critical(fit.plan.alpha, errors.df) * errors.se / (probability * (1 - probability))
    rows = transformed(logit(probability), margin, fit.scale.mean or np.positive)
    columns = zip(rows, numbers(errors.se), numbers(errors.df), strict=True)
    return [cast(Estimate, {**row, "se": se, "df": df}) for row, se, df in columns]

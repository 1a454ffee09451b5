"""Regressions of a predictor or an auxiliary column, with parameters drawn from their posterior."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag, cho_solve, solve_triangular
from scipy.special import log_softmax

from catreport.data.sample import Floats, Integers
from catreport.fit.newton import Step, iterate_to_maximum

RIDGE = 1e-8  # of each column's sum of squares, so that collinear columns do no harm
PRIOR_SD = 2.5  # of a log odds per SD, which keeps a rare level from being predicted perfectly
CLOSE_ENOUGH = 1.0  # in deviance per parameter, from where one more of Newton's steps all but reaches the maximum


@dataclass(frozen=True)
class Line:
    """A linear regression. Its errors are the residuals, so they keep any skew."""

    coefficients: Floats  # column × 1
    errors: Floats
    values: Floats  # by place

    def loglik(self, places: Integers, predictors: Floats) -> Floats:
        return np.asarray((self.values[places] - predictors[..., 0]) ** 2 / (-2 * self.errors.var()))

    def candidates(self, predictors: Floats, count: int, random: np.random.Generator) -> tuple[Integers, Floats]:
        """For each row, the places of the values that are nearest to some draws, and the logs of their weights."""
        draws = predictors + random.choice(self.errors, (len(predictors), count))
        return np.searchsorted((self.values[1:] + self.values[:-1]) / 2, draws), np.zeros(draws.shape)


@dataclass(frozen=True)
class Logits:
    """A multinomial regression."""

    coefficients: Floats  # column × level after the first

    def logs(self, predictors: Floats) -> Floats:
        return np.asarray(log_softmax(np.insert(predictors, 0, 0, axis=-1), axis=-1))

    def loglik(self, places: Integers, predictors: Floats) -> Floats:
        return np.take_along_axis(self.logs(predictors), places[..., None], -1)[..., 0]

    def candidates(self, predictors: Floats, count: int, random: np.random.Generator) -> tuple[Integers, Floats]:
        logs = self.logs(predictors)
        return np.broadcast_to(np.arange(logs.shape[1]), logs.shape), logs


class Linear:
    def __init__(self, values: Floats) -> None:
        self.values = values

    def draw(self, columns: Floats, places: Integers, random: np.random.Generator) -> Line:
        values, products = self.values[places], columns.T @ columns
        root = np.linalg.cholesky(products + np.diag(RIDGE * (np.diag(products) + 1)))
        estimates = cho_solve((root, True), values @ columns)
        inflation = np.sqrt(len(values) / random.chisquare(max(len(values) - len(estimates), 1)))
        errors = (values - columns @ estimates) * inflation
        change = solve_triangular(root.T, random.normal(0, errors.std(), len(estimates)))
        return Line((estimates + change)[:, None], errors, self.values)


@dataclass(frozen=True)
class Odds:
    parameters: Floats  # by level after the first, then by column
    shares: Floats  # level × row
    deviance: float


class Multinomial:
    """It remembers its last maximum, which the next round's is near."""

    def __init__(self, levels: int) -> None:
        self.levels, self.start = levels, np.empty(0)

    def draw(self, columns: Floats, codes: Integers, random: np.random.Generator) -> Logits:
        """From the normal approximation to the posterior."""
        observed, width = np.arange(1, self.levels)[:, None] == codes, columns.shape[1]
        rows = np.arange(len(codes))

        def at(parameters: Floats) -> Odds:
            logits = np.vstack([np.zeros(len(codes)), parameters.reshape(-1, width) @ columns.T])
            logits -= logits.max(axis=0)
            odds = np.exp(logits)
            totals = odds.sum(axis=0)
            loglik = logits[codes, rows].sum() - np.log(totals).sum()
            return Odds(parameters, odds[1:] / totals, float(parameters @ parameters / PRIOR_SD**2 - 2 * loglik))

        def direction(odds: Odds) -> Step:
            gradient = ((observed - odds.shares) @ columns).ravel() - odds.parameters / PRIOR_SD**2
            weighted = (odds.shares[:, None, :] * columns.T).reshape(-1, len(codes))
            information = block_diag(*(weighted @ columns).reshape(-1, width, width)) - weighted @ weighted.T
            root = np.linalg.cholesky(information + np.eye(len(gradient)) / PRIOR_SD**2)
            change = cho_solve((root, True), gradient)
            return Step(change, float(gradient @ change), root)

        start = self.start if self.start.size else np.zeros((self.levels - 1) * width)
        odds, step, _ = iterate_to_maximum(at(start), at, direction, CLOSE_ENOUGH * len(start))
        self.start = odds.parameters + step.change
        drawn = self.start + solve_triangular(step.curvature.T, random.normal(size=len(start)))
        return Logits(drawn.reshape(-1, width).T)

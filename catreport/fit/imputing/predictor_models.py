"""What the other predictors say of a missing one. Each draws its parameters first, which makes it proper."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag, cho_solve, solve_triangular

from catreport.data.sample import Floats, Integers
from catreport.fit.newton import Step, iterate_to_maximum

RIDGE = 1e-8  # of each column's sum of squares, so that collinear columns do no harm
PRIOR_SD = 2.5  # of a log odds per SD, which keeps a rare level from being predicted perfectly
CLOSE_ENOUGH = 1.0  # in deviance per parameter, from where one more of Newton's steps all but reaches the maximum


def linear_draw(columns: Floats, values: Floats, random: np.random.Generator) -> tuple[Floats, Floats]:
    """Each row's mean, and errors to add to it. These are the residuals, so they keep any skew."""
    products, df = columns.T @ columns, max(len(values) - columns.shape[1], 1)
    root = np.linalg.cholesky(products + np.diag(RIDGE * (np.diag(products) + 1)))
    estimates = cho_solve((root, True), values @ columns)
    residuals = values - columns @ estimates
    inflation = np.sqrt(len(values) / random.chisquare(df))
    change = solve_triangular(root.T, random.normal(size=len(estimates))) * residuals.std() * inflation
    return columns @ (estimates + change), residuals * inflation


@dataclass(frozen=True)
class Odds:
    parameters: Floats  # by level after the first, then by column
    shares: Floats  # level × row
    deviance: float


class Multinomial:
    """It remembers its last maximum, which the next round's is near."""

    def __init__(self, levels: int) -> None:
        self.levels, self.start = levels, np.empty(0)

    def logits(self, parameters: Floats, columns: Floats) -> Floats:
        """Level × row."""
        return np.vstack([np.zeros(len(columns)), parameters.reshape(self.levels - 1, -1) @ columns.T])

    def draw(self, columns: Floats, codes: Integers, random: np.random.Generator) -> Floats:
        """Parameters from the normal approximation to their posterior."""
        observed, width = np.arange(1, self.levels)[:, None] == codes, columns.shape[1]
        rows = np.arange(len(codes))

        def at(parameters: Floats) -> Odds:
            logits = self.logits(parameters, columns)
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
        return np.asarray(self.start + solve_triangular(step.curvature.T, random.normal(size=len(start))))

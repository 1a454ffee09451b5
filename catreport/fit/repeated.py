"""Repeated-measures ANOVA: least squares on the cells, with errors from the covariance of a person's residuals."""

from dataclasses import replace
from functools import cached_property, reduce

import numpy as np

from catreport.data.combinations import combined
from catreport.data.sample import Floats, Integers
from catreport.fit.basis import factor_basis
from catreport.fit.covariances.classical import Classical
from catreport.fit.covariances.strategy import Covariance
from catreport.fit.estimator import Hypothesis, JointTest, SingularCovariance, Stratum
from catreport.fit.rank import TOLERANCE, lengths, r_factor
from catreport.fit.regression import Regression


class Repeated(Covariance):
    """Estimates have the errors of the multivariate model, and each term is tested against its own error.

    It is also the seam's `Pairing`.
    """

    df_resid: int

    def __init__(self, fit: Regression) -> None:
        super().__init__(fit)
        sample, codes = fit.plan.sample, fit.observations.matrix.codes
        assert sample.owners is not None
        self.within = sample.within
        people = combined([sample.owners.codes[fit.rows]])
        # Person × occasion.
        self.rows: Integers = np.lexsort([*(codes[name] for name in self.within[::-1]), people]).reshape(
            people.max() + 1, -1
        )
        between = [levels[self.rows[:, 0]] for name, levels in codes.items() if name not in self.within]
        self.groups = groups = combined([np.zeros(len(self.rows), int), *between])
        self.df_resid = len(self.rows) - int(groups.max()) - 1
        if not self.df_resid:
            raise fit.plan.refusal(
                "Each group has only one person, which leaves no error. Drop a factor, or add people."
            )
        self.errors = r_factor(fit.maximum.scores[self.rows])  # with the residuals' cross-products among occasions
        # A function's weights on the cells' means: group × coefficient × occasion.
        sizes, examples = np.bincount(groups), self.rows[np.unique(groups, return_index=True)[1]]
        cells = fit.observations.matrix.dense(examples.ravel()) @ fit.maximum.root @ fit.maximum.root.T
        self.weights = cells.reshape(*examples.shape, -1).mT * sizes[:, None, None]
        self.spread = np.hstack(self.weights @ self.errors.T / np.sqrt(sizes * self.df_resid)[:, None, None])
        self.method |= {"test": "F"}

    def joint(self, hypothesis: Hypothesis) -> JointTest:
        size = len(hypothesis.tested)
        used = np.abs(hypothesis.tested).max(axis=0, initial=0) > TOLERANCE
        parts = [part for part in self.design.parts if used[self.design.columns([part])].any()]
        strata = {part.factors & {*self.within} for part in parts}
        if len(strata) > 1:  # no one error suits them all
            raise SingularCovariance
        if not strata:
            return JointTest(size, self.df_resid)
        errors = self.errors @ self.contrasts(strata.pop())
        products, dimensions = errors.T @ errors, errors.shape[1]
        error, squares = float(np.trace(products)), Classical(self.fit).joint(hypothesis).sum_of_squares
        if squares is None or error <= TOLERANCE**2 * self.fit.deviance:
            return JointTest(size, self.df_resid * dimensions)
        epsilon = min(error**2 / float(np.sum(products**2)) / dimensions, 1.0) if dimensions > 1 else None
        df_resid, shrink = self.df_resid * dimensions, epsilon or 1
        stratum = Stratum(squares, error, self.fit.deviance, size, df_resid, epsilon)
        return JointTest(size * shrink, df_resid * shrink, squares / size / (error / df_resid), stratum=stratum)

    def contrasts(self, factors: frozenset[str]) -> Floats:
        """Orthonormal ones among the occasions, of these factors' interaction."""
        bases = {name: factor_basis(len(self.design.factors[name])) for name in self.within}
        columns = (basis[:, 1:] if name in factors else basis[:, :1] for name, basis in bases.items())
        return np.asarray(reduce(np.kron, columns) / np.sqrt(self.rows.shape[1]))

    def paired_sds(self, functions: Floats) -> Floats:
        occasions = functions @ self.weights.sum(axis=0)
        sds = lengths(occasions @ self.errors.T) / np.sqrt(self.df_resid)
        return np.where(sds > TOLERANCE * np.sqrt(self.fit.dispersion), sds, np.nan)

    @property
    def variance_df(self) -> float:
        products = self.errors.T @ self.errors
        return float(self.df_resid * np.trace(products) ** 2 / np.sum(products**2))

    @cached_property
    def decorrelated(self) -> Regression:
        """With residuals that have one variance at every occasion, and that a person's level no longer ties."""
        sds = lengths(self.errors.T)
        residuals = self.fit.maximum.scores[self.rows] / np.where(sds > TOLERANCE * sds.max(), sds, np.inf)
        levels = residuals.mean(axis=1, keepdims=True)
        parts = [(levels.repeat(len(sds), axis=1), 1), (residuals - levels, len(sds) - 1)]
        scores = np.zeros(self.fit.n)
        for part, share in parts:
            if (length := np.linalg.norm(part)) > TOLERANCE:
                scores[self.rows] += part * np.sqrt(share) / length
        return replace(self.fit, maximum=replace(self.fit.maximum, scores=scores))

"""What the covariances share: the regression's own part of an `Estimator`, and the Wald test."""

import numpy as np
from scipy.linalg import solve_triangular

from catreport.data.sample import Floats
from catreport.fit.estimator import Hypothesis, JointTest, SingularCovariance
from catreport.fit.rank import TOLERANCE, complement, lengths, r_factor
from catreport.fit.regression import Regression
from catreport.results.model import ErrorMethod

UNCLUSTERED = ErrorMethod(se="classical", test="Wald", statistic="z", cluster=None, clusters=None, correction=None)


class Covariance:
    """A subclass sets `spread` and amends `method`. One whose df differ among estimates overrides `df` and `test`."""

    spread: Floats
    # As in car, what a Type II test takes as given is held at zero under the robust covariance. A test that allows for
    # the error in that covariance needs a hypothesis that does not depend on it, and goes by the model's instead.
    conditions_robustly = True

    def __init__(self, fit: Regression) -> None:
        self.fit, self.design, self.coefficients = fit, fit.design, fit.maximum.parameters
        self.null, self.nominal_spread = fit.null, fit.nominal_spread
        self.lone: Floats = np.empty((fit.maximum.root.shape[1], 0))  # orthonormal, in the coordinates of that root
        self.df_resid: float = fit.df_resid if fit.family.estimates_scale else np.inf
        self.method = UNCLUSTERED.copy()
        self.method["statistic"] = "t" if fit.family.estimates_scale else "z"

    @property
    def lone_spread(self) -> Floats:
        return np.asarray(self.nominal_spread @ self.lone)

    def df(self, functions: Floats, spread: Floats) -> Floats:
        return np.full(len(functions), float(self.df_resid))

    def joint(self, hypothesis: Hypothesis) -> JointTest:
        """The Wald test of all that does not rest on a single cluster or row."""
        size, every = len(hypothesis.tested), np.vstack([hypothesis.given, hypothesis.tested])
        if not size or (lengths(every @ self.null) > TOLERANCE * lengths(every)).any():
            return JointTest(size, self.df_resid)
        given, tested = self.supported(hypothesis)
        if not len(tested):
            return JointTest(size, self.df_resid, df_untested=size)
        every = np.vstack([given, tested])
        spread = every @ self.spread
        if np.linalg.matrix_rank(spread / np.sqrt(self.fit.dispersion), TOLERANCE) < len(every):
            raise SingularCovariance
        whitened = solve_triangular(r_factor(spread.T).T, every @ self.coefficients, lower=True)
        df_resid, statistic = self.test(tested, float(np.sum(whitened[len(given) :] ** 2)))
        return JointTest(len(tested), df_resid, statistic, df_untested=size - len(tested))

    def supported(self, hypothesis: Hypothesis) -> tuple[Floats, Floats]:
        """The functions that are given and tested, orthonormal under the model, without those that are lone."""
        every = np.vstack([hypothesis.given, hypothesis.tested])
        every = solve_triangular(r_factor((every @ self.fit.maximum.root).T).T, every, lower=True)
        given, tested = np.split(every, [len(hypothesis.given)])
        if self.lone.size:
            lone = self.fit.maximum.root @ self.lone
            given, tested = complement(given @ lone).T @ given, complement(tested @ lone).T @ tested
        return given if self.conditions_robustly else given[:0], tested

    def test(self, functions: Floats, wald: float) -> tuple[float, float]:
        """The denominator's df and the statistic, from Wald's χ² for some orthonormal functions."""
        return self.df_resid, wald / len(functions) if np.isfinite(self.df_resid) else wald

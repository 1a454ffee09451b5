"""The errors that the model itself implies, with F or likelihood-ratio tests."""

from dataclasses import replace

import numpy as np

from catreport.fit.covariances.strategy import Covariance
from catreport.fit.estimator import Hypothesis, JointTest
from catreport.fit.regression import Regression


class Classical(Covariance):
    def __init__(self, fit: Regression) -> None:
        super().__init__(fit)
        self.spread = fit.nominal_spread
        self.method["test"] = "F" if fit.family.estimates_scale else "LR"

    def joint(self, hypothesis: Hypothesis) -> JointTest:
        fit, size = self.fit, len(hypothesis.tested)
        if not size:
            return JointTest(0, self.df_resid)
        if fit.family.least_squares:
            test = super().joint(hypothesis)
            return replace(test, sum_of_squares=test.statistic * size * fit.dispersion)
        smaller = hypothesis.deviance
        if smaller is None:
            smaller = fit.deviance_where_zero(np.vstack([hypothesis.given, hypothesis.tested]))
        gain = max(smaller - fit.deviance_where_zero(hypothesis.given), 0.0)
        return JointTest(size, *self.test(hypothesis.tested, gain / fit.dispersion))

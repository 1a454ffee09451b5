"""A linear mixed model, with Satterthwaite's or Kenward and Roger's df."""

from collections.abc import Sequence

import numpy as np

from catreport.config.formula_terms import RandomTerm
from catreport.data.sample import Floats
from catreport.fit.covariances.strategy import UNCLUSTERED
from catreport.fit.estimator import Hypothesis, JointTest
from catreport.fit.families.gaussian import prediction_interval
from catreport.fit.mixed.mixed_model import MixedModel
from catreport.fit.multilevel.linear import LinearFit, fit_linear
from catreport.fit.rank import orthonormal
from catreport.fit.regression import Regression
from catreport.results.model import FitSummary, Interval
from catreport.results.scale import Transform


class LinearMixed(MixedModel):
    maximum: LinearFit

    def __init__(self, fixed: Regression, terms: Sequence[RandomTerm], row_effects: bool = False) -> None:
        super().__init__(fixed, terms, row_effects)
        errors = self.plan.options.errors
        self.freedom = getattr(self.maximum, errors)
        self.spread = self.root @ self.freedom.spread
        self.method = UNCLUSTERED | {"df": errors, "test": "F", "statistic": "t"}

    def maximise(self) -> LinearFit:
        rows, reml = self.fixed.observations, self.plan.options.estimation == "reml"
        return fit_linear(self.columns(self.root), rows.outcome - rows.offset, self.groupings, reml, rows.frequencies)

    @property
    def residual_variance(self) -> float:
        return float(self.maximum.sigma**2)

    def measures(self) -> FitSummary:
        return super().measures() | FitSummary(sigma=float(self.maximum.sigma))

    def new_row(self, mean: float, se: float, multiplier: float, back: Transform) -> Interval:
        return prediction_interval(mean, multiplier * np.hypot(se, self.maximum.sigma), back)

    def df(self, functions: Floats, spread: Floats) -> Floats:
        return np.asarray(self.freedom.df(functions @ self.root))

    def joint(self, hypothesis: Hypothesis) -> JointTest:
        """In orthonormal contrasts, as Satterthwaite's df depend on the basis. Type II is as in car."""
        tested, given = hypothesis.tested, hypothesis.given
        if not len(tested):
            return JointTest(0, np.nan)
        if len(given):
            along = np.linalg.lstsq((given @ self.spread).T, (tested @ self.spread).T)[0]
            tested = orthonormal((tested - along.T @ given).T).T
        statistic, df = self.freedom.test(tested @ self.root)
        return JointTest(len(tested), df, statistic)

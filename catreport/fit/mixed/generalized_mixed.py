"""A binomial or Poisson mixed model, with z tests of estimates and likelihood-ratio tests of terms."""

import numpy as np

from catreport.data.sample import Floats
from catreport.data.weighting import mean_of
from catreport.fit.checks.separation import perfectly_predicted
from catreport.fit.covariances.strategy import UNCLUSTERED
from catreport.fit.estimator import Hypothesis, JointTest
from catreport.fit.mixed.mixed_model import MixedModel
from catreport.fit.multilevel.generalized import GeneralizedFit, fit_generalized
from catreport.fit.regression import Regression

CERTAIN = 40.0  # a linear predictor at which a row no longer adds to the likelihood


class GeneralizedMixed(MixedModel):
    maximum: GeneralizedFit
    method = UNCLUSTERED | {"test": "LR"}

    def maximise(self) -> GeneralizedFit:
        if perfectly_predicted(self.fixed).all():
            raise self.plan.refusal(
                "The predictors determine the outcome in every row (separation), which leaves nothing to vary among "
                "the groups. Drop the predictor that does so."
            )
        return self.at_limit(self.fixed)

    def at_limit(self, fixed: Regression) -> GeneralizedFit:
        """Random effects neither cause separation nor cure it, so rows that the fixed part is certain of stay so."""
        rows, options = fixed.observations, self.plan.options
        offset = np.where(perfectly_predicted(fixed), np.copysign(CERTAIN, rows.outcome - 0.5), rows.offset)
        assert fixed.family.link != "identity"
        given = self.columns(fixed.maximum.root), rows.outcome, rows.trials, offset, self.groupings, fixed.family.link
        return fit_generalized(*given, laplace=options.estimation == "laplace", frequencies=rows.frequencies)

    @property
    def residual_variance(self) -> float:
        """That of the latent logistic variable, or the lognormal approximation at the mean count."""
        if self.fixed.family.link == "logit":
            return np.pi**2 / 3
        return float(np.log1p(1 / mean_of(self.fixed.observations.outcome, self.fixed.frequencies)))

    def df(self, functions: Floats, spread: Floats) -> Floats:
        return np.full(len(functions), np.inf)

    def joint(self, hypothesis: Hypothesis) -> JointTest:
        if not len(hypothesis.tested):
            return JointTest(0, np.inf)
        with self.refusing():
            smaller = self.loglik_where_zero(np.vstack([hypothesis.given, hypothesis.tested]))
            gain = 2 * (self.loglik_where_zero(hypothesis.given) - smaller)
        return JointTest(len(hypothesis.tested), np.inf, max(gain, 0.0))

    def loglik_where_zero(self, functions: Floats) -> float:
        fixed = self.fixed
        if not len(functions):
            return float(self.maximum.loglik)
        if fixed.maximum.diverging.size:  # the smaller model may be certain of fewer rows
            return float(self.at_limit(fixed.where_zero(functions)).loglik)
        triangle, basis = fixed.span.triangle, fixed.span_where_zero(functions).basis
        return float(self.maximum.loglik_within(np.linalg.lstsq(triangle @ self.root, triangle @ basis)[0]))

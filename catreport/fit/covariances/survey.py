"""Errors from a sample design: by Taylor's linearization, or from replicate weights."""

from dataclasses import replace

import numpy as np

from catreport.data.sample import Floats, Replication, Stages
from catreport.fit.covariances.clusters import in_batches
from catreport.fit.covariances.sandwich import Sandwich
from catreport.fit.estimator import Hypothesis, JointTest, SingularCovariance
from catreport.fit.rank import lengths
from catreport.fit.regression import Regression, maximise
from catreport.fit.totals import ByStages, rank_of
from catreport.results.model import SurveyMethod

TRACE = 1e-14  # of weight, which keeps a group that a replicate drops from making its equations singular


class Surveyed(Sandwich):
    def __init__(self, fit: Regression) -> None:
        super().__init__(fit, "survey")
        survey = fit.plan.sample.survey
        assert survey is not None
        how = self.linearize(survey.design) if isinstance(survey.design, Stages) else self.replicate(survey.design)
        self.df_resid = how["df"]
        if self.df_resid < 1:
            raise fit.plan.refusal(
                "The design has no degrees of freedom left among this model's rows, as no stratum has two clusters "
                "there. Widen the `subset`."
            )
        self.method |= {"statistic": "t", "survey": {**how, "weights": survey.label}}

    def linearize(self, stages: Stages) -> SurveyMethod:
        design = ByStages(stages)
        units = design.units
        totals, lone = np.empty((units.max() + 1, self.fit.maximum.root.shape[1])), []
        counts = np.bincount(units)
        order = iter(np.argsort(counts, kind="stable"))  # in which the batches come
        for batch in in_batches(self.fit, units):
            totals[np.fromiter(order, int, len(batch))] = batch.scores
            lone.append(batch.lone())
        self.fill(design.root(totals), lone)
        count = len(np.unique(design.strata))
        self.method["clusters"] = len(totals) if stages.clustered else None
        return SurveyMethod(
            variance="taylor", df=len(totals) - count, strata=count, finite=stages.finite, lone=stages.lone_clusters
        )

    def replicate(self, replication: Replication) -> SurveyMethod:
        """About the whole sample's estimates. What some replicate cannot estimate has no error."""
        fit, weights = self.fit, replication.weights
        whole = fit.maximum
        changes, unsettled = [], []
        for column in weights.T:
            if column.any():
                rows = replace(fit.observations, prior=(column / column.mean()).clip(TRACE))
                again = maximise(fit.plan, fit.family, rows, fit.span, whole)
                changes.append(again.parameters - whole.parameters)
                unsettled.append(again.diverging.T)
            else:
                unsettled.append(whole.root.T)
        directions = np.hstack([whole.root, self.null])

        def in_root(rows: Floats) -> Floats:
            return np.asarray(np.linalg.lstsq(directions, rows.T)[0][: whole.root.shape[1]].T)

        lost = in_root(np.vstack(unsettled))
        lost = lost[lengths(lost) * np.linalg.norm(whole.root) > 1e-6 * lengths(np.vstack(unsettled))]
        _, sizes, axes = np.linalg.svd(lost / lengths(lost)[:, None], full_matrices=False)
        self.fill(in_root(np.array(changes)), [axes[sizes > 1e-6]], replication.multiplier)
        return SurveyMethod(
            variance=replication.method,
            df=rank_of(replication) - 1,
            replicates=weights.shape[1],
            fay=replication.fay,
            multiplier=replication.multiplier,
        )

    def joint(self, hypothesis: Hypothesis) -> JointTest:
        """A design with fewer df than a term still bears that term's estimates."""
        untested = JointTest(len(hypothesis.tested), np.nan)
        try:
            test = super().joint(hypothesis)
        except SingularCovariance:
            return untested
        return test if test.df <= self.df_resid else untested

    def test(self, functions: Floats, wald: float) -> tuple[float, float]:
        """Korn and Graubard's."""
        size = len(functions)
        return self.df_resid - size + 1, wald * (self.df_resid - size + 1) / (self.df_resid * size)

"""Robust errors with one df for all estimates: HC0 to HC3, and Stata's clustered errors."""

from collections.abc import Iterable

import numpy as np

from catreport.data.sample import Floats, Integers
from catreport.fit.covariances.clusters import in_batches
from catreport.fit.covariances.strategy import Covariance
from catreport.fit.rank import FULL_LEVERAGE, orthonormal, r_factor
from catreport.fit.regression import Regression
from catreport.results.model import Errors


class Sandwich(Covariance):
    """The covariance of the estimates, from that of the scores as they were observed."""

    def __init__(self, fit: Regression, name: Errors) -> None:
        super().__init__(fit)
        if not fit.df_resid:
            raise fit.plan.refusal("Robust errors need more rows than coefficients. Use se: classical.", "se")
        self.method["se"] = name

    def fill(self, scores: Floats, lone: Iterable[Floats], correction: float = 1.0) -> None:
        """Both are rows in the coordinates of the maximum's root."""
        self.spread = self.fit.maximum.root @ r_factor(scores).T * float(np.sqrt(correction))
        self.lone = orthonormal(np.vstack(list(lone)).T)
        if 0 < self.lone.shape[1] == len(self.lone):
            raise self.fit.plan.refusal(
                "Too few clusters: every estimate rests on a single one, so none has a standard error. Each group "
                "needs several clusters. Cluster on a finer column, or use se: classical.",
                "se",
            )

    def fill_by_cluster(self, groups: Integers | None, correction: float) -> None:
        batches = [
            (batch.scores * np.sqrt(batch.counts)[:, None], batch.lone()) for batch in in_batches(self.fit, groups)
        ]
        self.fill(np.vstack([scores for scores, _ in batches]), (lone for _, lone in batches), correction)

    def count_clusters(self, groups: Integers | None) -> int:
        count = self.fit.n if groups is None else int(np.count_nonzero(np.bincount(groups)))
        cluster = self.fit.plan.sample.cluster
        self.method |= {"cluster": cluster.labels[0] if cluster else None, "clusters": count}
        return count


class HC(Sandwich):
    def __init__(self, fit: Regression, version: int) -> None:
        name: Errors = ("HC0", "HC1", "HC2", "HC3")[version]
        super().__init__(fit, name)
        correction = fit.n / fit.df_resid if version == 1 else 1.0
        if fit.plan.options.outcome == "ordered":
            if version > 1:
                raise fit.plan.refusal(f"An ordinal model has no leverages, which {name} needs. Use se: HC1.", "se")
            self.fill_by_cluster(None, correction)
            return
        alone, root = fit.leverage > FULL_LEVERAGE, fit.maximum.root
        inflation = np.where(alone, np.inf, 1 - fit.leverage) ** -float(max(version - 1, 0))
        scores = fit.observations.matrix.triangle(fit.observations.per_case(fit.maximum.scores**2) * inflation) @ root
        self.fill(scores, [fit.family.working_rows(fit, np.flatnonzero(alone))[0][:, 0] @ root], correction)


class CR1(Sandwich):
    def __init__(self, fit: Regression, groups: Integers) -> None:
        super().__init__(fit, "cluster")
        count = self.count_clusters(groups)
        self.method["correction"] = "CR1"
        self.df_resid = count - 1 if fit.family.estimates_scale else np.inf
        self.fill_by_cluster(groups, count / (count - 1) * (fit.n - 1) / fit.df_resid)

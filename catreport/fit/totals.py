"""The variances of weighted totals under a sample design. Each total is that of a row of terms."""

import numpy as np

from catreport.data.cell_values import Mask
from catreport.data.combinations import combined
from catreport.data.sample import Floats, Replication, Stages

REPLICATE_RANK = 1e-5  # as in R's survey


class ByStages:
    """A cluster without rows here has a total of zero, and still counts in its stratum."""

    def __init__(self, stages: Stages) -> None:
        self.stages, self.units = stages, combined([stages.units])
        self.strata = np.empty(self.units.max() + 1, np.intp)  # by cluster
        self.strata[self.units] = stages.strata

    def root(self, totals: Floats) -> Floats:
        """Rows whose cross-products are the covariance, from a row of totals for each cluster."""
        strata, sizes = self.strata, self.stages.sizes
        sums = np.array([np.bincount(strata, column, len(sizes)) for column in totals.T]).reshape(-1, len(sizes)).T
        means, roots = sums * ((sizes > 1) / sizes)[:, None], np.sqrt(self.stages.corrections)
        absent = means * (roots * np.sqrt(sizes - np.bincount(strata, minlength=len(sizes))))[:, None]
        return np.vstack([(totals - means[strata]) * roots[strata, None], absent])

    def variances(self, terms: Floats) -> list[float]:
        totals = np.array([np.bincount(self.units, each) for each in terms]).T
        return [*(self.root(totals) ** 2).sum(axis=0).tolist()]

    def df(self, rows: Mask) -> int:
        present = np.bincount(self.units, rows) > 0
        return int(np.count_nonzero(present) - np.count_nonzero(np.bincount(self.strata, present)))


class ByReplicates:
    """About the whole sample's total."""

    def __init__(self, replication: Replication, weights: Floats) -> None:
        self.replication, self.weights = replication, weights
        self.rank = rank_of(replication)

    def variances(self, terms: Floats) -> list[float]:
        changes = (terms / self.weights) @ self.replication.weights - terms.sum(axis=1, keepdims=True)
        return [*(self.replication.multiplier * (changes**2).sum(axis=1)).tolist()]

    def df(self, rows: Mask) -> int:
        return min(self.rank, int(np.count_nonzero(rows))) - 1


def rank_of(replication: Replication) -> int:
    products = np.linalg.eigvalsh(replication.weights.T @ replication.weights)
    return int(np.count_nonzero(products > REPLICATE_RANK**2 * products[-1]))


TotalsVariance = ByStages | ByReplicates

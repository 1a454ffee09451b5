"""The variances of weighted totals under a sample design. Each total is that of a row of terms."""

import numpy as np

from catreport.data.cell_values import Mask
from catreport.data.sample import Floats, Replication, Stages


class ByStages:
    """A cluster without rows here has a total of zero, and still counts in its stratum."""

    def __init__(self, stages: Stages) -> None:
        self.stages, self.units = stages, stages.units.astype(np.intp)
        self.strata = np.zeros(self.units.max() + 1, np.intp)  # by cluster
        self.strata[self.units] = stages.strata

    def variances(self, terms: Floats) -> list[float]:
        return [*map(self._variance, terms)]

    def _variance(self, terms: Floats) -> float:
        totals, sizes = np.bincount(self.units, terms), self.stages.sizes
        sums, squares = (np.bincount(self.strata, each, len(sizes)) for each in (totals, totals**2))
        return max(float(self.stages.corrections @ (squares - sums**2 * (sizes > 1) / sizes)), 0)

    def df(self, rows: Mask) -> int:
        present = np.bincount(self.units, rows) > 0
        return int(np.count_nonzero(present) - np.count_nonzero(np.bincount(self.strata, present)))


class ByReplicates:
    """About the whole sample's total."""

    def __init__(self, replication: Replication, weights: Floats) -> None:
        self.replication, self.weights = replication, weights
        products = np.linalg.eigvalsh(replication.weights.T @ replication.weights)
        self.rank = int(np.count_nonzero(products > 1e-10 * products[-1]))  # as in R's survey

    def variances(self, terms: Floats) -> list[float]:
        changes = (terms / self.weights) @ self.replication.weights - terms.sum(axis=1, keepdims=True)
        return [*(self.replication.multiplier * (changes**2).sum(axis=1)).tolist()]

    def df(self, rows: Mask) -> int:
        return min(self.rank, int(np.count_nonzero(rows))) - 1


TotalsVariance = ByStages | ByReplicates

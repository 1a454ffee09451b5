"""Each cluster's share of a regression's information and score.

All is in the coordinates in which the whole information is the identity. A cluster's is then U'U for its rows U, and
its eigenvalues are the cluster's leverages: one of 1 marks a direction that rests on that cluster alone.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from catreport.data.sample import Floats, Integers
from catreport.fit.regression import Regression

BATCH_VALUES = 200_000  # few enough to stay in the processor's cache
ALONE = 1 - 1e-6


@dataclass(frozen=True)
class Clusters:
    """Some clusters with equally many rows, which may be fewer ones that stand for a large cluster's."""

    rows: Floats  # cluster × row × coordinate
    scores: Floats  # cluster × coordinate
    counts: Floats  # of the like clusters that each stands for

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: NDArray[np.bool_]) -> Clusters:
        return self if chosen.all() else Clusters(self.rows[chosen], self.scores[chosen], self.counts[chosen])

    @property
    def leverage(self) -> Floats:
        """The sum of each cluster's."""
        return np.asarray(np.einsum("gij,gij->g", self.rows, self.rows))

    def spectrum(self) -> tuple[Floats, Floats]:
        """The eigenvalues, and orthogonal rows with the same information whose squared lengths those are."""
        rows = self.rows if self.rows.shape[1] <= self.rows.shape[2] else roots_of(self.rows.mT @ self.rows)
        values, axes = np.linalg.eigh(rows @ rows.mT)
        return values.clip(0, 1), axes.mT @ rows

    def lone(self) -> Floats:
        """The directions that rest on one of these clusters, as rows."""
        values, rows = self[self.leverage > ALONE].spectrum()
        return rows[values > ALONE]


def roots_of(grams: Floats) -> Floats:
    values, axes = np.linalg.eigh(grams)
    return np.asarray(np.sqrt(values.clip(0))[:, :, None] * axes.mT)


def clusters_of(fit: Regression) -> Integers:
    """The cluster of each row, of which there must be several."""
    assert fit.plan.sample.cluster is not None
    codes = fit.plan.sample.cluster.codes[fit.rows]
    if codes.min() == codes.max():
        message = "Too few clusters: all rows lie in one. Cluster on another column, or use se: classical."
        raise fit.plan.refusal(message, "se")
    return codes


def in_batches(fit: Regression, groups: Integers | None) -> Iterator[Clusters]:
    """Without `groups`, each case is a cluster."""
    if groups is not None:
        yield from of_groups(fit, groups)
        return
    start = 0
    for batch in of_groups(fit, np.arange(fit.size)):
        if fit.frequencies is not None:
            counts = fit.frequencies[start : (start := start + len(batch))]
            batch = Clusters(batch.rows / np.sqrt(counts)[:, None, None], batch.scores / counts[:, None], counts)
        yield batch


def of_groups(fit: Regression, groups: Integers) -> Iterator[Clusters]:
    order = np.sort(groups.astype(np.int64) << 32 | np.arange(len(groups))) & 0xFFFFFFFF  # a quicker stable argsort
    sizes = np.bincount(groups)
    starts, (parameters, rank) = sizes.cumsum() - sizes, fit.maximum.root.shape
    most_rows = max(BATCH_VALUES // parameters, 2 * rank)

    def working(rows: Integers) -> Clusters:
        design, residuals = fit.family.working_rows(fit, rows.ravel())
        whitened = (design.reshape(-1, parameters) @ fit.maximum.root).reshape(
            len(rows), residuals.size // len(rows), rank
        )
        return Clusters(whitened, (residuals.reshape(len(rows), 1, -1) @ whitened)[:, 0], np.ones(len(rows)))

    for size in np.unique(sizes[sizes > 0]):
        firsts, count = starts[sizes == size], max(1, most_rows // size)
        for index in range(0, len(firsts), count):
            rows = order[firsts[index : index + count, None] + np.arange(size)]
            if size <= 2 * rank:
                yield working(rows)
                continue
            grams, scores = np.zeros((len(rows), rank, rank)), np.zeros((len(rows), rank))
            for first in range(0, size, most_rows):
                piece = working(rows[:, first : first + most_rows])
                grams += piece.rows.mT @ piece.rows
                scores += piece.scores
            yield Clusters(roots_of(grams), scores, np.ones(len(rows)))

"""What clusters of slight leverage add to the variance of a CR2 covariance.

Each enters its pairs with the others as if they were like itself. That multiplies its own part by `stretch`, which is
1 / (1 − its typical leverage), and errs in the df by a fraction of that leverage.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from catreport.data.sample import Floats
from catreport.fit.covariances.clusters import BATCH_VALUES

Singles = NDArray[np.float32]  # ample for a sum over so many clusters

MOST_FOR_MOMENTS = 32  # columns


def with_itself(roots: NDArray[np.floating]) -> Floats:
    """tr(P²) + tr(P)² for each P = R'R of a stack."""
    grams = roots @ roots.mT if roots.shape[1] < roots.shape[2] else roots.mT @ roots
    return np.asarray(np.einsum("gij,gij->g", grams, grams) + np.einsum("gii->g", grams) ** 2, float)


class SlightRows:
    """Keeps the clusters' rows, and goes through them for each question."""

    def __init__(self) -> None:
        self.batches: list[tuple[Singles, Floats]] = []

    def add(self, rows: Floats, stretch: Floats) -> None:
        self.batches.append((np.ascontiguousarray(rows.swapaxes(0, 1), np.float32), stretch))

    def squares(self, contrasts: Floats) -> Floats:
        """Σ stretch × (c'Gc)² for each contrast c."""
        total = np.zeros(len(contrasts))
        for along, stretch in self.along(contrasts):
            total += stretch @ np.einsum("igk,igk->gk", along, along).astype(float) ** 2
        return total

    def variance(self, contrasts: Floats) -> float:
        """Σ stretch × (tr(P²) + tr(P)²), where P = CGC'."""
        return sum(float(stretch @ with_itself(along.swapaxes(0, 1))) for along, stretch in self.along(contrasts))

    def along(self, contrasts: Floats) -> Iterator[tuple[Singles, Floats]]:
        """Row × cluster × contrast, with the clusters' stretch."""
        columns = contrasts.T.astype(np.float32)
        for rows, stretch in self.batches:
            step = max(1, 2 * BATCH_VALUES // (len(rows) * len(contrasts)))
            for first in range(0, len(stretch), step):
                some = rows[:, first : first + step]
                yield (some.reshape(-1, len(columns)) @ columns).reshape(*some.shape[:2], -1), stretch[first:][:step]


class SlightMoments:
    """With few columns, the sums of products of the G's entries answer every question at once."""

    def __init__(self, columns: int) -> None:
        self.upper = np.triu_indices(columns)
        self.products = np.zeros((len(self.upper[0]),) * 2)
        self.place = np.zeros((columns, columns), int)
        self.place[self.upper] = self.place.T[self.upper] = np.arange(len(self.products))

    def add(self, rows: Floats, stretch: Floats) -> None:
        entries = (rows.mT @ rows)[:, *self.upper] * np.sqrt(stretch)[:, None]
        self.products += entries.T @ entries

    @cached_property
    def moments(self) -> Floats:
        """Σ stretch × G[i, j] × G[k, l]."""
        return self.products[self.place][:, :, self.place]

    def squares(self, contrasts: Floats) -> Floats:
        outer = (contrasts[:, :, None] * contrasts[:, None, :]).reshape(len(contrasts), -1)
        return np.asarray(((outer @ self.moments.reshape(outer.shape[1], -1)) * outer).sum(axis=1))

    def variance(self, contrasts: Floats) -> float:
        projection = contrasts.T @ contrasts
        return sum(
            float(np.einsum(f"ijkl,{form}->", self.moments, projection, projection)) for form in ("jk,li", "ij,kl")
        )


def slight_clusters(columns: int) -> SlightRows | SlightMoments:
    return SlightMoments(columns) if columns <= MOST_FOR_MOMENTS else SlightRows()

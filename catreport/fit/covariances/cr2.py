"""Bell and McCaffrey's clustered errors and df, with Pustejovsky and Tipton's approximate Hotelling test.

With G for a cluster's information (see `clusters`), its score is multiplied by (I − G)^−½. The df follow from the
variance of the resulting covariance under the model. For orthonormal functions C, that is a sum over pairs of clusters
of tr(P²) + tr(P)², where P = CGC' for a cluster with itself, and else −TT' for the two, with T = CG(I − G)^−½.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from catreport import limits
from catreport.data.sample import Floats, Integers
from catreport.fit.covariances.clusters import ALONE, Clusters, in_batches
from catreport.fit.covariances.sandwich import Sandwich
from catreport.fit.covariances.slight import slight_clusters, with_itself
from catreport.fit.estimator import SingularCovariance
from catreport.fit.rank import complement, lengths
from catreport.fit.regression import Regression

# Leverages that count as slight among very many clusters, and wherever the exact way is too costly.
ALWAYS_EXACT = 2_000
SLIGHT, SLIGHT_IF_COSTLY = 0.01, 0.05
CHUNK_VALUES = 4_000_000


def is_affordable(clusters: float, columns: int, effort: float = 1.0) -> bool:
    """The pairs of a model, and the parts of its joint tests, number about the square of its columns."""
    return columns <= limits.CR2_COLUMNS and clusters * columns**4 <= effort * limits.CR2_WORK


def slight_below(clusters: int, columns: int, effort: float) -> float:
    if not is_affordable(clusters if clusters <= ALWAYS_EXACT else min(clusters, columns / SLIGHT), columns, effort):
        return SLIGHT_IF_COSTLY
    return SLIGHT if clusters > ALWAYS_EXACT else 0


@dataclass(frozen=True)
class Exact:
    """Clusters as orthogonal rows, each with its (1 − leverage)^−½. Lone directions are left out."""

    rows: Floats
    stretch: Floats
    counts: Floats


class CR2(Sandwich):
    conditions_robustly = False

    def __init__(self, fit: Regression, groups: Integers | None, effort: float = 1.0) -> None:
        super().__init__(fit, "cluster")
        count = self.count_clusters(groups)
        self.method |= {"correction": "CR2", "statistic": "t"}
        self.df_resid = np.nan
        self.slight = slight_clusters(fit.maximum.root.shape[1])
        self.has_slight = False
        exact: dict[int, list[Exact]] = {}
        scores, lone = [], []
        threshold = slight_below(count, len(fit.span), effort)
        for batch in in_batches(fit, groups):
            is_slight = batch.leverage < threshold
            if is_slight.any():
                scores.append(self.add_slight(batch[is_slight]) * np.sqrt(batch.counts[is_slight])[:, None])
            heavy = batch[~is_slight]
            values, rows = heavy.spectrum()
            lone.append(rows[values > ALONE])
            rows[values > ALONE] = values[values > ALONE] = 0
            stretch = (1 - values) ** -0.5
            along = (rows @ heavy.scores[:, :, None])[:, :, 0] * stretch**2 / (1 + stretch)  # (stretch − 1) / leverage
            scores.append((heavy.scores + (along[:, None, :] @ rows)[:, 0]) * np.sqrt(heavy.counts)[:, None])
            if len(heavy):
                exact.setdefault(rows.shape[1], []).append(Exact(rows, stretch, heavy.counts))
        self.fill(np.vstack(scores), lone)
        self.shared = complement(self.lone)
        heavy_count, columns = sum(len(each.rows) for alike in exact.values() for each in alike), self.shared.shape[1]
        if not (fit.plan.options.allow_slow or is_affordable(heavy_count, columns)):
            raise fit.plan.refusal(
                f"CR2 errors for {columns:,} columns in {count:,} clusters are past the limit. Merge levels or drop "
                "terms, use Stata's errors, as in se: {cluster: COLUMN, type: CR1}, or add `allow_slow: true`.",
                "se",
            )
        self.exact = [
            Exact(
                np.vstack([each.rows @ self.shared for each in alike]),
                np.vstack([each.stretch for each in alike]),
                np.concatenate([each.counts for each in alike]),
            )
            for alike in exact.values()
        ]
        self.counts = np.concatenate([np.empty(0), *(each.counts for each in self.exact)])

    def add_slight(self, batch: Clusters) -> Floats:
        """Gives their scores, by the series of (I − G)^−½."""
        rows, leverage = batch.rows, batch.leverage
        grams = rows @ rows.mT
        term = (rows @ batch.scores[:, :, None]) / 2
        total = term.copy()
        for power in range(2, int(np.log(1e-10) / np.log(leverage.max().clip(1e-10))) + 1):
            term = grams @ term * (1 - 0.5 / power)
            total += term
        typical = np.einsum("gij,gij->g", grams, grams) / leverage.clip(1e-300)
        self.slight.add(rows, batch.counts / (1 - typical))
        self.has_slight = True
        return np.asarray(batch.scores + (total.mT @ rows)[:, 0])

    def df(self, functions: Floats, spread: Floats) -> Floats:
        df, wanted = np.full(len(functions), np.nan), np.flatnonzero(functions.any(axis=1))
        contrasts = functions[wanted] @ self.fit.maximum.root @ self.shared
        contrasts /= lengths(contrasts)[:, None]
        squares = np.zeros(len(wanted))
        if self.has_slight and len(wanted):
            squares += self.slight.squares(contrasts @ self.shared.T)
        step = max(1, CHUNK_VALUES // max(sum(len(each.rows) for each in self.exact) * len(self.shared.T), 1))
        for first in range(0, len(wanted) if self.exact else 0, step):
            some = slice(first, first + step)
            shares = np.hstack([(along**2).sum(axis=1).T for along, _ in self.along_exact(contrasts[some])])
            pulls = self.pulls(contrasts[some])
            across = pulls @ pulls.mT if pulls.shape[1] < pulls.shape[2] else pulls.mT @ pulls
            squares[some] += shares**2 @ self.counts + np.einsum("kij,kij->k", across, across)
            squares[some] -= np.einsum("kgi,kgi->kg", pulls, pulls) ** 2 @ (1 / self.counts)
        with np.errstate(divide="ignore"):  # where every row is separated
            df[wanted] = 1 / squares  # the clusters' shares of a unit contrast sum to 1
        return df

    def test(self, functions: Floats, wald: float) -> tuple[float, float]:
        size, contrasts = len(functions), functions @ self.fit.maximum.root @ self.shared
        if size == 1:
            return float(self.df(functions, functions @ self.spread)[0]), wald
        if size >= (self.method["clusters"] or 0):
            raise SingularCovariance
        variance = self.slight.variance(contrasts @ self.shared.T) if self.has_slight else 0.0
        if self.exact:
            pulls = self.pulls(contrasts)
            variance += sum(with_itself(along) @ each.counts for along, each in self.along_exact(contrasts))
            variance += over_all_pairs(pulls) - with_itself(pulls.swapaxes(0, 1)) @ (1 / self.counts)
        hotelling = size * (size + 1) / float(variance)
        df_resid = hotelling - size + 1
        return (df_resid, wald * df_resid / (hotelling * size)) if df_resid > 0 else (np.nan, np.nan)

    def along_exact(self, contrasts: Floats) -> Iterator[tuple[Floats, Exact]]:
        """Cluster × row × contrast."""
        for each in self.exact:
            along = each.rows.reshape(each.stretch.size, each.rows.shape[2]) @ contrasts.T
            yield along.reshape(*each.stretch.shape, len(contrasts)), each

    def pulls(self, contrasts: Floats) -> Floats:
        """T, as contrast × cluster × coordinate, times the root of the cluster's count."""
        blocks = [(along * each.stretch[:, :, None]).mT @ each.rows for along, each in self.along_exact(contrasts)]
        stacked, roots = np.vstack(blocks).swapaxes(0, 1), np.sqrt(self.counts)
        weighted: Floats = stacked * roots[:, None]
        return np.ascontiguousarray(weighted)


def over_all_pairs(pulls: Floats) -> float:
    """The sum of tr(P²) + tr(P)² for P = TT' of any two clusters, through whichever side of T is the shorter."""
    size, count, rank = pulls.shape
    if count < rank:
        traces, flat = np.einsum("sgi,shi->gh", pulls, pulls, optimize=True), pulls.reshape(-1, rank)
        blocks = ((flat @ pull.T).reshape(size, count, count) for pull in pulls)
        return float(np.sum(traces**2) + sum(np.einsum("tgh,thg->", block, block) for block in blocks))
    total, flat = 0.0, np.ascontiguousarray(pulls.mT).reshape(-1, count)
    for first, pull in enumerate(pulls):
        blocks = (flat[first * rank :] @ pull).reshape(-1, rank, rank)
        each = np.einsum("tij,tji->t", blocks, blocks) + np.einsum("tij,tij->t", blocks, blocks)
        total += 2 * each.sum() - each[0]
    return total

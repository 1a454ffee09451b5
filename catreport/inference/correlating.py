"""Correlations, each with the test that its rows allow."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched, combinations
from math import atanh, sqrt, tanh
from statistics import fmean, variance

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from catreport.config.spelling import find
from catreport.data.cell_values import Mask
from catreport.data.correlated_sample import CorrelatedSample
from catreport.data.described_sample import Measured
from catreport.data.sample import Floats, Grouping, Integers, Replication, Stages
from catreport.fit.imputed_df import small_sample_df
from catreport.fit.totals import ByReplicates, ByStages, TotalsVariance
from catreport.inference.characteristics import cell_of, over_copies
from catreport.inference.withholding.of_tables import screened_correlations
from catreport.results.described import Correlated, Correlation, Correlations, CorrelationTest

CONSTANT = 1e-22  # a variance below this share of the squared mean is rounding error
BATCH = 15
NEARLY_ONE = 1 - 1e-15
FEWEST_DF = 3  # of a design, for its test


class Scores:
    """One variable in one copy."""

    def __init__(self, values: Floats, is_ranked: bool) -> None:
        self.known: Mask = ~np.isnan(values)
        self.values = np.where(self.known, values - values[self.known.argmax()], 0)
        self.ties: Integers | None = np.unique(self.values, return_inverse=True)[1] if is_ranked else None

    def centred(self, weights: Floats, total: float) -> tuple[Floats, float]:
        """The values or their mid-ranks, less their mean among the rows that have a weight, and that mean."""
        if self.ties is None:
            mean = float(weights @ self.values) / total
            return self.values - mean, mean
        tied = np.bincount(self.ties, weights)
        return (tied.cumsum() - tied / 2 - total / 2)[self.ties], total / 2


@dataclass
class Correlator:
    drawn: CorrelatedSample

    @cached_property
    def scores(self) -> dict[str, list[Scores]]:
        is_ranked = self.drawn.method == "spearman"
        return {x.variable["name"]: [Scores(copy, is_ranked) for copy in x.copies] for x in self.drawn.sample.variables}

    @cached_property
    def weights(self) -> list[Floats]:
        sample = self.drawn.sample
        return [np.ones(len(sample.variables[0].copies[0])) if each is None else each for each in sample.weights]

    @cached_property
    def design(self) -> TotalsVariance | None:
        if design := self.drawn.sample.design:
            return ByReplicates(design, self.weights[0]) if isinstance(design, Replication) else ByStages(design)
        return ByStages(_one_stratum(self.drawn.clusters[0])) if len(self.drawn.clusters) == 1 else None

    @cached_property
    def test(self) -> CorrelationTest | None:
        sample = self.drawn.sample
        if not (sample.design or self.drawn.clusters):
            return "pooled" if sample.coverage["copies"] else "t"
        if self.design is None or sample.coverage["copies"] or self.design.df(self.weights[0] > 0) < FEWEST_DF:
            return None
        return "survey" if sample.design else "cluster"

    def pairs(self, batch: Sequence[tuple[str, str]]) -> list[Correlation]:
        """Several at a time, as a design's errors then take one pass over its replicates."""
        if not (self.design and self.test):
            copies = range(len(self.weights))
            return [self.combined([self.in_copy(names, copy)[0] for copy in copies]) for names in batch]
        computed = [self.in_copy(names, 0) for names in batch]
        found, products = [pair for pair, _ in computed], np.array([row for _, row in computed])
        for pair, total, spread in zip(found, products.sum(axis=1), self.design.variances(products), strict=True):
            first, second = (self.scores[name][0] for name in pair["between"])
            df = self.design.df(first.known & second.known)
            # A score test that the cross-products add up to 0. Wald's is too often significant in uneven clusters.
            if pair["r"] is not None and spread > 0 and df >= FEWEST_DF:
                pair["df"], pair["p"] = df, _p(total / sqrt(spread), df)
        return found

    def combined(self, copies: list[Correlation]) -> Correlation:
        """With its test, if the rows are independent."""
        found, rs = copies[0], [r for each in copies if (r := each["r"]) is not None]
        if len(rs) < len(copies):
            return _blank(found["between"], found["n"])
        zs, n = [atanh(max(-NEARLY_ONE, min(r, NEARLY_ONE))) for r in rs], found["n"]
        z, alpha = fmean(zs), self.drawn.alpha
        found["r"] = tanh(z) if copies[1:] else rs[0]
        reach = None
        if self.test == "t":
            found["df"], found["p"] = n - 2, _p(np.sinh(z) * sqrt(n - 2), n - 2)
            reach = ndtri(1 - alpha / 2) / sqrt(n - 3) if n > 3 else None
        elif self.test == "pooled" and n > 3:
            se, df = _pooled(zs, n)
            found["df"], found["p"], reach = df, _p(z / se, df), stdtrit(df, 1 - alpha / 2) * se
        if reach is not None and self.drawn.method == "pearson":
            found["ci_low"], found["ci_high"] = tanh(z - reach), tanh(z + reach)
        return found

    def in_copy(self, names: tuple[str, str], copy: int) -> tuple[Correlation, Floats]:
        """The coefficient, and each row's weighted cross-product."""
        first, second = (self.scores[name][copy] for name in names)
        both = first.known & second.known
        weights = self.weights[copy] * both
        total = float(weights.sum())
        found = _blank([*names], int(np.count_nonzero(both)) if self.drawn.sample.design else round(total))
        if found["n"] < 3:
            return found, np.zeros(len(both))
        (x, x_mean), (y, y_mean) = first.centred(weights, total), second.centred(weights, total)
        products = weights * x
        xx, yy = float(products @ x), float((weights * y) @ y)
        products *= y
        if xx > CONSTANT * total * x_mean**2 and yy > CONSTANT * total * y_mean**2:
            found["r"] = max(-1.0, min(float(products.sum()) / sqrt(xx) / sqrt(yy), 1.0))
        return found, products


def correlations(drawn: CorrelatedSample) -> Correlations:
    correlator, sample = Correlator(drawn), drawn.sample
    table = Correlations(
        **sample.coverage,
        method=drawn.method,
        missing=drawn.missing,
        incomplete=drawn.incomplete,
        alpha=drawn.alpha,
        test=correlator.test,
        clusters=[" and ".join(each.labels) for each in drawn.clusters],
        variables=[_correlated(drawn, each) for each in sample.variables],
        pairs=[*correlator.pairs(batch) for batch in batched(combinations(correlator.scores, 2), BATCH, strict=False)],
    )
    return screened_correlations(table, sample, sample.headcount_rule) if sample.headcount_rule else table


def _correlated(drawn: CorrelatedSample, measured: Measured) -> Correlated:
    variable = measured.variable | {"summary": "mean"}
    cells = [cell_of(drawn.sample, Measured(variable, measured.copies), copy) for copy in range(len(measured.copies))]
    alphas = {scale["name"]: scale["alpha"] for scale in drawn.sample.coverage["scales"]}
    own = None if variable["averaged"] or variable["levels"] else find(variable["name"], alphas)
    return Correlated(**variable, total=over_copies(cells), reliability=alphas[own] if own else None)


def _blank(names: list[str], n: int) -> Correlation:
    return Correlation(between=names, n=n, r=None, ci_low=None, ci_high=None, df=None, p=None)


def _p(t: float, df: float) -> float:
    return float(2 * stdtr(df, -abs(t)))


def _pooled(zs: list[float], n: int) -> tuple[float, float]:
    """The error of Fisher's z by Rubin's rules, and Barnard and Rubin's df, as mice's pool.scalar has them."""
    between = variance(zs) * (1 + 1 / len(zs))
    total = 1 / (n - 3) + between
    share = between / total
    return sqrt(total), float(small_sample_df((len(zs) - 1) / share**2 if share else np.inf, n - 2, share))


def _one_stratum(clusters: Grouping) -> Stages:
    sizes = np.array([clusters.count])
    return Stages(clusters.codes, np.zeros_like(clusters.codes), sizes, sizes / (sizes - 1).clip(1), True, False, None)

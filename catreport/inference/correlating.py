"""Correlations, each with the test that its rows allow."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import atanh, sqrt, tanh
from statistics import fmean, variance

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from catreport.config.spelling import find
from catreport.data.cell_values import Mask
from catreport.data.correlated_sample import CorrelatedSample
from catreport.data.described_sample import Measured
from catreport.data.sample import Floats, Grouping, Integers, Replication, Stages
from catreport.inference.characteristics import cell_of, over_copies
from catreport.inference.totals import ByReplicates, ByStages, TotalsVariance
from catreport.results.described import Correlated, Correlation, Correlations, CorrelationTest

CONSTANT = 1e-22  # a variance below this share of the squared mean is rounding error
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

    def pair(self, names: list[str], first: list[Scores], second: list[Scores]) -> Correlation:
        """From each one's scores in each copy."""
        copies = [self.in_copy(names, *each) for each in zip(first, second, self.weights, strict=True)]
        found, rs = copies[0], [r for each in copies if (r := each["r"]) is not None]
        if len(rs) < len(copies):
            return _blank(names, found["n"])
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

    def in_copy(self, names: list[str], first: Scores, second: Scores, weights: Floats) -> Correlation:
        both = first.known & second.known
        weights = weights * both
        total = float(weights.sum())
        found = _blank(names, int(np.count_nonzero(both)) if self.drawn.sample.design else round(total))
        if found["n"] < 3:
            return found
        (x, x_mean), (y, y_mean) = first.centred(weights, total), second.centred(weights, total)
        weighted = weights * x
        xx, xy, yy = float(weighted @ x), float(weighted @ y), float((weights * y) @ y)
        if xx <= CONSTANT * total * x_mean**2 or yy <= CONSTANT * total * y_mean**2:
            return found
        found["r"] = max(-1.0, min(xy / sqrt(xx) / sqrt(yy), 1.0))
        if self.design and self.test and (df := self.design.df(both)) >= FEWEST_DF:
            # A score test that the cross-products add up to zero. Wald's is too often significant in uneven clusters.
            error = sqrt(self.design.variance(weighted * y))
            found["df"], found["p"] = df, _p(xy / error, df) if error else None
        return found


def correlations(drawn: CorrelatedSample) -> Correlations:
    correlator, sample = Correlator(drawn), drawn.sample
    scores = {
        each.variable["name"]: [Scores(copy, drawn.method == "spearman") for copy in each.copies]
        for each in sample.variables
    }
    return Correlations(
        **sample.coverage,
        method=drawn.method,
        missing=drawn.missing,
        incomplete=drawn.incomplete,
        alpha=drawn.alpha,
        test=correlator.test,
        clusters=[" and ".join(each.labels) for each in drawn.clusters],
        variables=[_correlated(drawn, each) for each in sample.variables],
        pairs=[correlator.pair([one, other], scores[one], scores[other]) for one, other in combinations(scores, 2)],
    )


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
    observed = (n - 1) / (n + 1) * (n - 2) * (1 - share)
    return sqrt(total), 1 / (share**2 / (len(zs) - 1) + 1 / observed)


def _one_stratum(clusters: Grouping) -> Stages:
    sizes = np.array([clusters.count])
    return Stages(clusters.codes, np.zeros_like(clusters.codes), sizes, sizes / (sizes - 1).clip(1), True, False, None)

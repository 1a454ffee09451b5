"""The measures of fit and the random effects, averaged over the copies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, cast

import numpy as np

from catreport.data.sample import Floats
from catreport.fit.estimator import Likelihood, RandomPart
from catreport.results.model import FitSummary, Interval
from catreport.results.scale import Transform
from catreport.results.variation import GroupingInfo, RandomEffect, Vanished


def root_mean_square(values: Sequence[float]) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


def by_fishers_z(shares: Sequence[float]) -> float:
    """Harel's rule for R², as in mice."""
    return float(np.tanh(np.mean(np.arctanh(np.sqrt(np.clip(shares, 0, 1 - 1e-16))))) ** 2)


def harmonic(thetas: Sequence[float | None]) -> float | None:
    """None stands for an infinite θ."""
    mean = fmean(1 / theta if theta else 0 for theta in thetas)
    return 1 / mean if mean else None


def adjusted_share(shares: Sequence[float]) -> float:
    return by_fishers_z(shares) if min(shares) >= 0 else fmean(shares)


# A likelihood and the criteria built on it have no pooled meaning.
AVERAGES: Mapping[str, Any] = {
    "r2": by_fishers_z,
    "adj_r2": adjusted_share,
    "r2_about_mean": all,
    "sigma": root_mean_square,
    "theta": harmonic,
    **dict.fromkeys(("ss_resid", "deviance", "dispersion", "icc", "r2_marginal", "r2_conditional"), fmean),
}


@dataclass(frozen=True)
class MeanLikelihood:
    copies: Sequence[Likelihood]
    null_deviance = None

    @property
    def deviance(self) -> float:
        return fmean(copy.deviance for copy in self.copies)

    @property
    def df_resid(self) -> int:
        return self.copies[0].df_resid

    @property
    def residual_sd(self) -> float | None:
        return root_mean_square([copy.residual_sd or 0 for copy in self.copies]) or None

    def measures(self) -> FitSummary:
        each: list[Mapping[str, Any]] = [copy.measures() for copy in self.copies]
        shared = [key for key in AVERAGES if all(key in own for own in each)]
        return cast(FitSummary, {key: AVERAGES[key]([own[key] for own in each]) for key in shared})

    def new_row(self, mean: float, se: float, multiplier: float, back: Transform) -> Interval | None:
        """About the pooled mean, with the dispersion of the median copy."""
        found = [interval for copy in self.copies if (interval := copy.new_row(mean, se, multiplier, back))]
        return sorted(found, key=lambda interval: interval["ci_high"] or 0)[len(found) // 2] if found else None

    def span_of(self, smaller: Likelihood) -> Floats | None:
        return self.copies[0].span_of(smaller.copies[0]) if isinstance(smaller, MeanLikelihood) else None


@dataclass(frozen=True)
class MeanRandomPart:
    """Variances and covariances are averaged, as in mitml."""

    copies: Sequence[RandomPart]
    vanished: list[Vanished]  # in the copy that the check of singularity reports

    @property
    def effects(self) -> list[RandomEffect]:
        each = [copy.effects for copy in self.copies]
        sds = np.array([[row["sd"] for row in own] for own in each], float)
        pooled = np.sqrt(np.mean(sds**2, axis=0))
        rows: list[RandomEffect] = []
        for index, row in enumerate(each[0]):
            above = slice(index - len(row["correlations"]), index)
            own = np.nan_to_num(np.array([effects[index]["correlations"] for effects in each], float))
            with np.errstate(invalid="ignore"):
                ties = np.mean(own * sds[:, above] * sds[:, [index]], axis=0) / pooled[above] / pooled[index]
            sd, *correlations = (float(x) if np.isfinite(x) else None for x in (pooled[index], *ties))
            rows.append({**row, "sd": sd, "correlations": correlations})
        return rows

    @property
    def predicted(self) -> list[Floats]:
        return [np.mean(own, axis=0) for own in zip(*(copy.predicted for copy in self.copies), strict=True)]

    @property
    def groupings(self) -> list[GroupingInfo]:
        return [
            own[0] | {"variance": fmean(each["variance"] for each in own), "icc": fmean(each["icc"] for each in own)}
            for own in zip(*(copy.groupings for copy in self.copies), strict=True)
        ]

    @property
    def parameters(self) -> tuple[int, int]:
        return self.copies[0].parameters

    @property
    def variance_df(self) -> float:
        return fmean(copy.variance_df for copy in self.copies)

    def new_group_sd(self, weights: Mapping[str, Floats], numbers: Mapping[str, Floats]) -> float:
        return root_mean_square([copy.new_group_sd(weights, numbers) for copy in self.copies])

"""A mixed model at its maximum. It is the seam's `Likelihood`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from catreport.config.formula import spelt
from catreport.config.formula_terms import RandomTerm
from catreport.data.sample import Floats
from catreport.data.weighting import mean_of, sd_of
from catreport.fit.estimator import Likelihood
from catreport.fit.mixed.random_columns import Level, levels_of
from catreport.fit.multilevel.groupings import Grouping, MixedFit, NotConverged, TooLarge, Unidentified
from catreport.fit.regression import Regression
from catreport.results.model import ErrorMethod, FitSummary, Interval
from catreport.results.scale import Transform

CHUNK_ROWS = 20_000


class MixedModel(ABC):
    """Also an `Estimator`, once a subclass gives `df` and `joint`. `fixed` is the fit without the random terms."""

    method: ErrorMethod
    residual_sd = null_deviance = None  # neither has one meaning here

    def __init__(self, fixed: Regression, terms: Sequence[RandomTerm], row_effects: bool = False) -> None:
        self.fixed, self.plan, self.design, self.null = fixed, fixed.plan, fixed.design, fixed.null
        self.levels: list[Level] = levels_of(self.plan, terms, fixed.rows)
        self.groupings = [level.grouping for level in self.levels]
        if row_effects:
            self.groupings.append(Grouping(np.arange(fixed.n), np.ones((fixed.n, 1)), (1,)))
        self.root = fixed.maximum.root  # from the coefficients of the fitted columns to those of the design
        with self.refusing():
            self.maximum = self.maximise()
        self.coefficients: Floats = self.root @ self.maximum.coefficients
        self.nominal_spread: Floats = self.root @ self.maximum.spread
        self.spread, self.lone_spread = self.nominal_spread, self.root[:, :0]

    @abstractmethod
    def maximise(self) -> MixedFit: ...

    @property
    @abstractmethod
    def residual_variance(self) -> float:
        """On the scale of the linear predictor."""

    def columns(self, root: Floats) -> Floats:
        rows, columns = np.arange(self.fixed.size), np.empty((self.fixed.size, root.shape[1]))
        for start in range(0, len(rows), CHUNK_ROWS):
            some = slice(start, start + CHUNK_ROWS)
            columns[some] = self.fixed.observations.matrix.dense(rows[some]) @ root
        return columns

    @contextmanager
    def refusing(self) -> Iterator[None]:
        try:
            yield
        except Unidentified as error:
            raise self.plan.refusal(self.why_unidentified(error.groupings)) from None
        except NotConverged as error:
            advice = f"Look for extreme values, or simplify the random terms{self.simpler(self.levels, ': try ')}."
            raise self.plan.refusal(f"The fit did not converge, so it is not reported. {error} {advice}") from None
        except TooLarge as error:
            advice = "Drop a random term, or replace them all with `se: {cluster: COLUMN}`."
            raise self.plan.refusal(f"{error} {advice}") from None

    def why_unidentified(self, indices: Sequence[int]) -> str:
        levels = [self.levels[index] for index in indices if index < len(self.levels)] or self.levels
        named = " and ".join(f"`{spelt(block.random)}`" for level in levels for block in level.blocks)
        if advice := self.simpler(levels, "A slope needs several rows for each of its levels in a group. Write "):
            return f"The design cannot tell the variances of {named} from the others, whatever the outcome. {advice}."
        return (
            f"The design cannot tell the variance of {named} from the other terms, which form the same groups. "
            f"Remove {'one of them' if levels[1:] else 'it, or that fixed term'}."
        )

    @staticmethod
    def simpler(levels: Sequence[Level], lead: str) -> str:
        """The widest random term without its highest slope."""
        widest = max((block for level in levels for block in level.blocks), key=lambda block: len(block.estimands))
        random = widest.random
        return f"{lead}`{spelt(random.with_slopes(random.terms[:-1]))}` for `{spelt(random)}`" if random.terms else ""

    @property
    def deviance(self) -> float:
        return -2 * self.maximum.loglik

    @property
    def df_resid(self) -> int:
        return self.fixed.df_resid

    @property
    def variance_parameters(self) -> int:
        return sum(size * (size + 1) // 2 for grouping in self.groupings for size in grouping.blocks)

    @cached_property
    def variances(self) -> list[float]:
        """What each grouping adds to a row's variance, averaged over the rows (Johnson)."""
        pairs = zip(self.groupings, self.maximum.covariances, strict=True)
        return [
            max(mean_of(np.sum(each.columns @ own * each.columns, axis=1), self.fixed.frequencies), 0.0)
            for each, own in pairs
        ]

    @property
    def unexplained(self) -> float:
        return sum(self.variances) + self.residual_variance

    def measures(self) -> FitSummary:
        """Nakagawa and Schielzeth's R². An effect for each row is residual variance."""
        pairs = zip(self.variances, self.groupings, strict=True)
        grouped = sum(variance for variance, grouping in pairs if grouping.levels.max() + 1 < self.fixed.n)
        summary = FitSummary(icc=grouped / self.unexplained)
        if not self.fixed.maximum.diverging.size:
            fixed = sd_of(self.fixed.observations.matrix.times(self.coefficients), self.fixed.frequencies) ** 2
            total = fixed + self.unexplained
            summary |= FitSummary(r2_marginal=fixed / total, r2_conditional=(fixed + grouped) / total)
        if self.plan.options.estimation != "reml":  # a restricted likelihood compares no fixed parts
            further = self.variance_parameters + self.fixed.family.estimates_scale
            summary |= self.fixed.criteria(self.maximum.loglik, further)
        return summary

    def new_row(self, mean: float, se: float, multiplier: float, back: Transform) -> Interval | None:
        return self.fixed.new_row(mean, se, multiplier, back)

    def span_of(self, smaller: Likelihood) -> Floats | None:
        if not isinstance(smaller, MixedModel):
            return self.fixed.span_of(smaller)
        ours, theirs = self.plan.sample.groupings, smaller.plan.sample.groupings
        nested = all(
            any(ours[own.group].has_groups_of(theirs[level.group]) and holds(own, level) for own in self.levels)
            for level in smaller.levels
        )
        return self.fixed.span_of(smaller.fixed) if nested else None


def holds(larger: Level, smaller: Level) -> bool:
    """Whether each correlated set of the smaller's columns lies in one of the larger's."""

    def sets(level: Level) -> list[Floats]:
        return np.hsplit(level.grouping.columns, np.cumsum(level.grouping.blocks)[:-1])

    def spans(outer: Floats, inner: Floats) -> bool:
        return bool(np.linalg.norm(inner - outer @ np.linalg.lstsq(outer, inner)[0]) < 1e-9 * np.linalg.norm(inner))

    return all(any(spans(outer, inner) for outer in sets(larger)) for inner in sets(smaller))

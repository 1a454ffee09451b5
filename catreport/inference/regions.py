"""Johnson and Neyman's regions: where along a moderator a slope, or the difference of two groups, is significant.

They are found from the interval's limits, and not from the usual quadratic, so that they hold for any errors and df,
and for a moderator that enters through a function.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import cast

import numpy as np
from scipy.optimize import brentq

from catreport.data.disclosure.inner_ranges import inner_range
from catreport.data.sample import Floats, Numeric
from catreport.data.weighting import case_weights, mean_of
from catreport.fit.crossing import numeric_of
from catreport.fit.estimator import Fit
from catreport.inference.estimates import critical, estimate
from catreport.inference.grid import Grid, explored
from catreport.inference.marginal_slopes import moderations, one_step
from catreport.results.model import Region, Span, Stretch
from catreport.results.plots import EffectCurve

SEARCH_POINTS = 101


@dataclass(frozen=True)
class ModeratedEffect:
    fit: Fit
    about: dict[str, str]  # the fields of its `Region` that say what it is
    functions: Callable[[Floats], Floats]  # from rows of the moderator's basis
    overlap: tuple[float, float] | None = None  # scaled

    @cached_property
    def moderator(self) -> Numeric:
        return numeric_of(self.fit.plan.sample, self.about["moderator"])

    @cached_property
    def ends(self) -> tuple[float, float]:
        sample, moderator = self.fit.plan.sample, self.moderator
        if not sample.headcount_rule:
            return float(moderator.values.min()), float(moderator.values.max())
        low, high = inner_range(sample, moderator.name) or (moderator.center, moderator.center)
        return moderator.scaled(low), moderator.scaled(high)

    def band(self, scaled: Floats | float) -> Floats:
        """The estimate, and its lower and upper limits."""
        fit = self.fit
        found = estimate(fit, self.functions(fit.design.numerics[self.about["moderator"]].at(scaled)))
        margin = critical(fit.plan.alpha, found.df) * found.se
        return np.array([found.value, found.value - margin, found.value + margin])

    @cached_property
    def searched(self) -> tuple[Floats, Floats]:
        places = np.linspace(*self.ends, SEARCH_POINTS)
        return places, self.band(places)

    def boundaries(self) -> Iterator[float]:
        """Each limit is followed by itself, since in a large sample both cross zero between the same two places."""
        places, band = self.searched
        for limit in (1, 2):
            for at in np.flatnonzero(np.diff(band[limit] > 0)):
                yield float(
                    brentq(lambda x, limit=limit: self.band(x)[limit, 0], places[at], places[at + 1], xtol=1e-10)
                )

    def stretch(self, low: float, high: float) -> Stretch:
        values, unscaled = self.moderator.values, self.moderator.unscaled
        share = mean_of((low <= values) * (values <= high) * 1.0, case_weights(self.fit.plan.sample))
        return Stretch(low=unscaled(low), high=unscaled(high), share=share)

    def region(self) -> Region:
        spans: list[Span] = []
        for start, end in pairwise(sorted([*self.ends, *self.boundaries()])):
            _, lower, upper = self.band((start + end) / 2)[:, 0]
            if lower * upper > 0:
                spans.append({**self.stretch(start, end), "positive": bool(lower > 0)})
        low, high = map(self.moderator.unscaled, self.ends)
        overlap = {"overlap": self.stretch(*self.overlap)} if self.overlap else {}
        return cast(Region, {**self.about, "low": low, "high": high, "spans": spans, **overlap})

    def curve(self) -> EffectCurve:
        places, band = self.searched
        x = self.moderator.unscaled(places)
        value, low, high = band.tolist()
        return EffectCurve(term=self.about["term"], x=x.tolist(), estimate=value, ci_low=low, ci_high=high)


def moderated_effects(fit: Fit) -> list[ModeratedEffect]:
    """Where a moderator has several terms, the first of them stands for all."""
    first: dict[tuple[str, ...], ModeratedEffect] = {}
    for effect in (*_slopes(fit), *_differences(fit)):
        first.setdefault(tuple(value for key, value in effect.about.items() if key != "term"), effect)
    return [each for each in first.values() if np.ptp(each.ends) and np.isfinite(each.searched[1]).all()]


def _slopes(fit: Fit) -> Iterator[ModeratedEffect]:
    def slope(held: dict[str, Floats], moderator: str, rows: Floats) -> Floats:
        return fit.design.functions({}, held | {moderator: rows})

    for term, atom, other in moderations(fit):
        if len(fit.design.numerics[atom.column].columns) == 1:  # a curve has no one slope
            about = {"term": term.name, "moderator": other, "variable": atom.name}
            functions = partial(slope, {atom.column: one_step(fit, atom)}, other)
            yield ModeratedEffect(fit, about, functions)


def _differences(fit: Fit) -> Iterator[ModeratedEffect]:
    def difference(factor: str, weights: Floats, moderator: str, rows: Floats) -> Floats:
        return fit.design.functions({factor: weights}, {moderator: rows})

    for term in explored(fit, fit.design.slope_terms):
        factor, moderator = term.factors[0], term.atoms[0].column
        coding = fit.plan.codings[factor]
        if len(term.factors) == 1 and len(coding.levels) == 2:
            [level] = (each for each in coding.levels if each != coding.reference)
            weights = np.array([[1.0 if each == level else -1.0 for each in coding.levels]])
            lows, highs = Grid(fit, term.factors).ranges(numeric_of(fit.plan.sample, moderator).values)
            about = {"term": term.name, "moderator": moderator, "factor": factor, "level": level}
            overlap, functions = (
                (float(lows.max()), float(highs.min())),
                partial(difference, factor, weights, moderator),
            )
            yield ModeratedEffect(fit, about | {"versus": coding.reference}, functions, overlap)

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

from catreport.data.sample import Floats
from catreport.data.weighting import case_weights, mean_of
from catreport.fit.crossing import numeric_of
from catreport.fit.estimator import Fit
from catreport.inference.estimates import critical, estimate
from catreport.inference.grid import Grid, explored
from catreport.inference.marginal_slopes import moderations, one_step
from catreport.results.model import Region, Span
from catreport.results.plots import EffectCurve

SEARCH_POINTS = 101


@dataclass(frozen=True)
class ModeratedEffect:
    fit: Fit
    about: dict[str, str]  # the fields of its `Region` that say what it is
    ends: tuple[float, float]  # scaled
    functions: Callable[[Floats], Floats]  # from rows of the moderator's basis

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

    def region(self) -> Region:
        sample = self.fit.plan.sample
        variable, spans = numeric_of(sample, self.about["moderator"]), []
        for low, high in pairwise(sorted([*self.ends, *self.boundaries()])):
            _, lower, upper = self.band((low + high) / 2)[:, 0]
            if lower * upper > 0:
                share = mean_of((low <= variable.values) * (variable.values <= high) * 1.0, case_weights(sample))
                ends = {"low": variable.unscaled(low), "high": variable.unscaled(high)}
                reaches = ["min"] * bool(low == variable.values.min()) + ["max"] * bool(high == variable.values.max())
                spans.append(cast(Span, {**ends, "positive": bool(lower > 0), "share": share, "reaches": reaches}))
        low, high = map(variable.unscaled, self.ends)
        return cast(Region, {**self.about, "low": low, "high": high, "spans": spans})

    def curve(self) -> EffectCurve:
        places, band = self.searched
        x = numeric_of(self.fit.plan.sample, self.about["moderator"]).unscaled(places)
        value, low, high = band.tolist()
        return EffectCurve(term=self.about["term"], x=x.tolist(), estimate=value, ci_low=low, ci_high=high)


def moderated_effects(fit: Fit) -> list[ModeratedEffect]:
    """Where a moderator has several terms, the first of them stands for all."""
    first: dict[tuple[str, ...], ModeratedEffect] = {}
    for effect in (*_slopes(fit), *_differences(fit)):
        first.setdefault(tuple(value for key, value in effect.about.items() if key != "term"), effect)
    return [each for each in first.values() if each.ends[0] < each.ends[1] and np.isfinite(each.searched[1]).all()]


def _slopes(fit: Fit) -> Iterator[ModeratedEffect]:
    def slope(held: dict[str, Floats], moderator: str, rows: Floats) -> Floats:
        return fit.design.functions({}, held | {moderator: rows})

    for term, atom, other in moderations(fit):
        if len(fit.design.numerics[atom.column].columns) == 1:  # a curve has no one slope
            values = numeric_of(fit.plan.sample, other).values
            about = {"term": term.name, "moderator": other, "variable": atom.name}
            functions = partial(slope, {atom.column: one_step(fit, atom)}, other)
            yield ModeratedEffect(fit, about, (float(values.min()), float(values.max())), functions)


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
            ends, functions = (float(lows.max()), float(highs.min())), partial(difference, factor, weights, moderator)
            yield ModeratedEffect(fit, about | {"versus": coding.reference}, ends, functions)

"""The points and curves that figures draw."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from scipy.special import ndtri

from catreport.data.sample import Floats, Integers
from catreport.data.weighting import cases_of
from catreport.fit.crossing import factor_of, numeric_of, values_of
from catreport.fit.estimator import Fit, RandomPart, Residuals
from catreport.fit.observations import offset_of, outcome_of
from catreport.inference.categories import cumulative
from catreport.inference.estimates import Estimates, critical, estimate_means
from catreport.inference.grid import Grid, explored, lone_numbers
from catreport.inference.marginal_slopes import moderations, probed_values
from catreport.inference.own_lines import own_lines
from catreport.results.plots import Curve, EffectCurve, OwnLines, Plots, Points, PredictedEffects

Ranges = Callable[[Grid, str], tuple[Floats, Floats]]  # of a column in each cell, over which its curves run

MOST_POINTS = 1_000
MOST_GROUPS = 200
EXTREMES = 10
CURVE_POINTS, DF_STEP = 25, 6
MOST_CURVES = 200
MOST_NUMBERS = 8


def plots_of(fit: Fit, effects: list[EffectCurve]) -> Plots:
    """Single cases are drawn and, of imputed data, those of the first copy."""
    sample, cases = fit.plan.sample.one_copy, cases_of(fit.plan.sample.frequencies)
    single = sample if sample.frequencies is None else replace(sample.at(cases.rows), frequencies=cases.weights)
    of_cases = replace(fit, plan=replace(fit.plan, sample=single))
    fit = replace(fit, plan=replace(fit.plan, sample=sample))
    residuals = fit.diagnosis.residuals if fit.diagnosis else Residuals(*np.empty((5, 0)))
    return Plots(
        points=points(of_cases, residuals),
        parameters=fit.design.rank,
        curves=list(curves(fit)),
        effects=effects,
        own_lines=list(lines_of_groups(of_cases)) if fit.pairing or fit.random else [],
        random=list(predicted_effects(fit.random)) if fit.random else [],
    )


def lines_of_groups(fit: Fit) -> Iterator[OwnLines]:
    for term in explored(fit, fit.design.factor_terms):
        longest = sorted(term.factors, key=lambda name: -len(fit.design.factors[name]))
        yield from own_lines(fit, term.name, longest, term.factors)
    for (column, factors), name in curve_subjects(fit).items():
        yield from own_lines(fit, name, [column], factors)


def predicted_effects(random: RandomPart) -> Iterator[PredictedEffects]:
    for index, (row, values) in enumerate(zip(random.effects, random.predicted, strict=True)):
        if row["sd"] and np.ptp(values):
            ordered = np.sort(values - values.mean()) / values.std(ddof=1)
            shown = np.unique(np.linspace(0, len(values) - 1, MOST_GROUPS).round().astype(int))
            yield PredictedEffects(
                index=index,
                standardized=ordered[shown].tolist(),
                normal_quantile=normal_quantiles(ordered, shown).tolist(),
                thinned=len(shown) < len(values),
            )


def extreme_rows(fit: Fit, residuals: Residuals) -> Integers:
    sample = fit.plan.sample
    tails = [residuals.standardized, -residuals.standardized, residuals.leverage, residuals.cooks]
    numbers = (values_of(sample, name) for name in fit.design.numeric_names)
    ranges = [values for values in (residuals.fitted, outcome_of(sample, slice(None)), *numbers) if len(values)]
    ends = [end for values in ranges for end in (values.argmin(), values.argmax())]
    return np.concatenate([ends, *(np.argpartition(values, -EXTREMES)[-EXTREMES:] for values in tails if len(values))])


def drawn_outcome(fit: Fit, rows: Integers) -> Floats:
    """On the scale of the means, which are for an offset of zero."""
    outcome, offset = outcome_of(fit.plan.sample, rows), offset_of(fit.plan.sample, rows)
    if fit.link == "identity":
        return (fit.scale.mean or np.positive)(outcome - offset)
    return outcome / np.exp(offset) if fit.link == "log" else outcome


def normal_quantiles(values: Floats, shown: Integers, weights: Floats | None = None) -> Floats:
    """As R's qqnorm. Tied rows take neighbouring ranks."""
    order = np.argsort(values[shown], kind="stable")
    ascending = values[shown][order]
    ranks = np.empty(len(shown))
    ranks[order] = (
        np.searchsorted(np.sort(values), ascending) + np.arange(len(shown)) - ascending.searchsorted(ascending)
    )
    count = float(len(values))
    if weights is not None:  # each case takes the middle of the ranks that it stands for
        own = weights[np.argsort(values, kind="stable")]
        ranks, count = (own.cumsum() - (own + 1) / 2)[ranks.astype(int)], float(own.sum())
    shift = 3 / 8 if len(values) <= 10 else 0.5
    quantiles: Floats = ndtri((ranks + 1 - shift) / (count + 1 - 2 * shift))
    return quantiles


def points(fit: Fit, residuals: Residuals) -> Points:
    sample = fit.plan.sample
    shown = drawn = np.arange(len(sample.rows))
    if len(sample.rows) > MOST_POINTS:
        chances = None if sample.frequencies is None else sample.frequencies / sample.frequencies.sum()
        drawn = np.random.default_rng(0).choice(len(sample.rows), MOST_POINTS, replace=False, p=chances)
        shown = np.union1d(drawn, extreme_rows(fit, residuals))

    def of(values: Floats) -> list[float]:
        return [float(value) for value in values[shown]] if len(values) else []

    variables = [numeric_of(sample, name) for name in fit.design.numeric_names]
    return Points(
        rows=sample.rows[shown].tolist(),
        extreme=(~np.isin(shown, drawn)).tolist(),
        outcome=drawn_outcome(fit, shown).tolist(),
        fitted=of(residuals.fitted),
        residual=of(residuals.plain),
        standardized=of(residuals.standardized),
        normal_quantile=normal_quantiles(residuals.standardized, shown, sample.frequencies).tolist()
        if fit.diagnosis
        else [],
        leverage=of(residuals.leverage),
        cooks=of(residuals.cooks),
        factors={name: factor_of(sample, name).codes[shown].tolist() for name in fit.design.factor_names},
        numerics={each.name: each.unscaled(each.values[shown]).tolist() for each in variables},
    )


def curve_subjects(fit: Fit) -> dict[tuple[str, tuple[str, ...]], str]:
    """The term that names each set of curves, by column and factors."""
    subjects: dict[tuple[str, tuple[str, ...]], str] = {}
    for term in explored(fit, fit.design.slope_terms):
        subjects.setdefault((term.atoms[0].column, term.factors), term.name)
    crossed = {column for column, _ in subjects}
    groups = tuple(name for name in fit.design.factor_names if name in fit.plan.options.explored)[:1]
    for term in lone_numbers(fit):
        if len(subjects) < MOST_NUMBERS:
            column = term.atoms[0].column
            subjects.setdefault((column, () if column in crossed else groups), term.name)
    return subjects


def own_ranges(grid: Grid, column: str) -> tuple[Floats, Floats]:
    return grid.ranges(values_of(grid.sample, column))


def curves(fit: Fit, ranges: Ranges = own_ranges) -> Iterator[Curve]:
    for (column, factors), name in curve_subjects(fit).items():
        if len(grid := Grid(fit, factors)) <= MOST_CURVES:
            yield from curves_along(grid, name, column, {}, ranges)
    for term, atom, other in islice(moderations(fit), MOST_NUMBERS):
        values = values_of(fit.plan.sample, other)
        for sds, value, scaled in probed_values(fit, other):
            if sds and not values.min() <= scaled <= values.max():
                continue
            held = {other: fit.design.numerics[other].at(scaled)}
            for curve in curves_along(Grid(fit, ()), term.name, atom.column, held, ranges):
                yield {**curve, "probe": (other, sds, value)}


def curves_along(grid: Grid, term: str, column: str, held: dict[str, Floats], ranges: Ranges) -> Iterator[Curve]:
    fit, variable = grid.fit, numeric_of(grid.sample, column)
    band_of = expected_category if fit.plan.options.outcome == "ordered" else mean_band
    lows, highs = ranges(grid, column)
    for cell in np.flatnonzero(lows <= highs):
        x = np.linspace(lows[cell], highs[cell], CURVE_POINTS)
        band = band_of(fit, grid.functions(held | {column: fit.design.numerics[column].at(x)}, grid.cells[[cell]]))
        if np.isfinite(band).all():
            yield Curve(
                term=term,
                variable=column,
                levels=grid.levels[cell],
                x=variable.unscaled(x).tolist(),
                estimate=band[0].tolist(),
                ci_low=band[1:].min(axis=0).tolist(),
                ci_high=band[1:].max(axis=0).tolist(),
            )


def with_limits(fit: Fit, value: Floats, errors: Estimates) -> Floats:
    """Where there is no standard error, the band has no width, and so is not seen."""
    margin = np.nan_to_num(critical(fit.plan.alpha, errors.df) * errors.se)
    return np.array([value, value - margin, value + margin])


def mean_band(fit: Fit, functions: Floats) -> Floats:
    means = estimate_means(fit, functions, df_step=DF_STEP)
    with np.errstate(all="ignore"):
        return (fit.scale.mean or np.positive)(with_limits(fit, means.value, means))


def expected_category(fit: Fit, functions: Floats) -> Floats:
    below, gradient = cumulative(fit, functions)
    errors = estimate_means(fit, gradient.sum(axis=1), df_step=DF_STEP)
    return with_limits(fit, (1 - below).sum(axis=1), errors).clip(0, below.shape[1])

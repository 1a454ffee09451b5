"""What each absent interaction explains of the residuals with the fit left as it is: never more than a refit would."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from catreport.data.sample import Floats, Integers
from catreport.fit.checks.additions import first_column
from catreport.fit.crossing import Crossing, factor_of, values_of
from catreport.fit.regression import Regression

Pair = tuple[str, str]


def explained_by_factors(fit: Regression, scores: Floats, first: str, second: str) -> tuple[float, int]:
    crossing = Crossing(fit.plan.sample, (first, second))
    cells = crossing.row_cells
    information = np.bincount(cells, fit.maximum.weights)
    df = int(np.count_nonzero(information)) - sum(crossing.shape) + 1
    return ratio_sum(np.bincount(cells, scores), information), df


def explained_by_pairs(fit: Regression, pairs: list[Pair], scores: Floats) -> Iterator[tuple[Pair, float, int]]:
    """The sum of squares and df of each pair's interaction. In a pair, factors come before numbers."""
    factors, weights = fit.design.factors, fit.maximum.weights
    yield from ((pair, *explained_by_factors(fit, scores, *pair)) for pair in pairs if pair[1] in factors)
    yield from explained_by_numbers(fit, [pair for pair in pairs if pair[0] not in factors], scores)

    @cache
    def totals(name: str) -> tuple[Floats, Floats]:
        return by_level(name, scores), by_level(name, weights).clip(1e-300)

    def by_level(name: str, values: Floats) -> Floats:
        return np.asarray(np.bincount(factor_of(fit.plan.sample, name).codes, values), float)

    mixed = [pair for pair in pairs if pair[0] in factors and pair[1] not in factors]
    for number in dict.fromkeys(second for _, second in mixed):
        x = first_column(fit, number)
        scored, weighted = scores * x, weights * x
        squared = weighted * x
        for factor in (first for first, second in mixed if second == number):
            (score, size), sums = totals(factor), by_level(factor, weighted)
            information = about_mean(by_level(factor, squared), sums, size)
            along = by_level(factor, scored) - score * sums / size
            line = ratio_sum(along, information), int(np.sum(information > 1e-9)) - 1
            is_curved = len(fit.design.numerics[number].columns) > 1
            yield (factor, number), *(explained_by_curves(fit, scores, factor, number) if is_curved else line)


def explained_by_curves(fit: Regression, scores: Floats, factor: str, number: str) -> tuple[float, int]:
    """Each level gets all of a number's columns, as its curve may differ in shape and not only in tilt."""
    codes, weights = factor_of(fit.plan.sample, factor).codes, fit.maximum.weights
    earlier, explained, df = [np.ones(len(codes))], 0.0, 0
    for column in fit.design.numerics[number].columns:
        x = column.of(values_of(fit.plan.sample, number))
        whole = np.bincount(codes, weights * x**2)
        for each in earlier:
            x = (
                x
                - each
                * (np.bincount(codes, weights * x * each) / np.bincount(codes, weights * each**2).clip(1e-300))[codes]
            )
        information = np.bincount(codes, weights * x**2)
        is_new = information > 1e-9 * whole
        explained += ratio_sum(np.bincount(codes, scores * x), information * is_new)
        df += max(int(is_new.sum()) - 1, 0)
        earlier.append(x * is_new[codes])
    return explained, df


def explained_by_numbers(fit: Regression, pairs: list[Pair], scores: Floats) -> Iterator[tuple[Pair, float, int]]:
    if not pairs:
        return
    place = {name: index for index, name in enumerate(dict.fromkeys(name for pair in pairs for name in pair))}
    x, weights = np.array([first_column(fit, name) for name in place]), fit.maximum.weights
    along, sums = x * scores @ x.T, x * weights @ x.T
    x *= x
    information = about_mean(x * weights @ x.T, sums, weights.sum())
    explained = np.where(information > 1e-9, along**2 / information.clip(1e-9), 0).tolist()
    yield from (((first, second), explained[place[first]][place[second]], 1) for first, second in pairs)


def about_mean(squares: Floats, sums: Floats, size: Floats | float) -> Floats:
    """A sum of squares about the mean, or 0 where that is only rounding error, as where a level has one value."""
    centred = squares - sums**2 / size
    return np.where(centred < 1e-9 * squares, 0, centred)


def ratio_sum(scores: Floats | Integers, information: Floats | Integers) -> float:
    known = information > 1e-9
    return float(np.sum(scores[known] ** 2 / information[known]))

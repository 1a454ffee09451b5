"""Whether the residuals ask for terms that the model lacks."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import combinations, permutations

import numpy as np
from scipy.special import chdtrc

from catreport.data.sample import Floats, Integers, Sample
from catreport.fit.checks.thresholds import RESIDUAL_SHARE, UNLIKELY
from catreport.fit.crossing import Crossing, factor_of, values_of
from catreport.fit.regression import Regression
from catreport.results.model import Check, CheckName

Pair = tuple[str, str]


def missing_interaction(fit: Regression) -> Iterator[Check]:
    design = fit.design
    columns = [[*term.factors, *(atom.column for atom in term.atoms)] for term in design.terms]
    together = {pair for names in columns for pair in permutations(names, 2)}
    apart = [pair for pair in combinations([*design.factor_names, *design.numeric_names], 2) if pair not in together]
    return strongest(fit, "missing_interaction", explained_by_pairs(fit, apart))


def curvature(fit: Regression) -> Iterator[Check]:
    """Along each number that enters in one form only."""
    straight = [name for name in fit.design.numeric_names if len(fit.design.numerics[name].columns) == 1]
    return strongest(fit, "curvature", (((name,), *explained_by_square(fit, name)) for name in straight))


OMITTED_TERMS = (missing_interaction, curvature)


def first_column(fit: Regression, number: str) -> Floats:
    return fit.design.numerics[number].columns[0].of(values_of(fit.plan.sample, number))


def varies_within_clusters(sample: Sample, name: str) -> bool:
    """A term of what does not would be tested as if each cluster's rows were so many clusters."""
    return sample.cluster is None or sample.cluster.varies_within(sample.variables[name])


def strongest(fit: Regression, name: CheckName, terms: Iterable[tuple[tuple[str, ...], float, int]]) -> Iterator[Check]:
    """Of some absent terms, each with its sum of squares and df, the one along which the residuals differ most.

    An interaction's statistic is what it explains of the residuals, with the fit left as it is. That is never more than
    a refit would gain, so its test errs towards silence.
    """
    total = float(fit.pearson @ fit.pearson)
    if total <= 1e-6 * fit.n * fit.dispersion:
        return
    varies = cache(partial(varies_within_clusters, fit.plan.sample))
    tried = [
        (float(chdtrc(df, explained / total * fit.df_resid)), -explained, df, subjects)
        for subjects, explained, df in terms
        if df > 0 and chdtrc(df, fit.df_resid) < UNLIKELY  # or else it could not fail, whatever it explained
        if any(map(varies, subjects))
    ]
    if tried:
        p, lost, df, subjects = min(tried)
        p, share = min(p * len(tried), 1.0), -lost / total
        yield Check(
            name=name,
            statistic=share * fit.df_resid,
            df=df,
            p=p,
            size=share,
            subjects=list(subjects),
            failed=p < UNLIKELY and share >= RESIDUAL_SHARE,
        )


def explained_by_square(fit: Regression, number: str) -> tuple[float, int]:
    """By what is new in the square, beside the whole model. With two values, nothing is."""
    square, weights, matrix = first_column(fit, number) ** 2, fit.maximum.weights, fit.observations.matrix
    new = square - np.average(square, weights=weights) if fit.threshold_count else square
    new = new - matrix.times(fit.span.root @ (matrix.sums(new) @ fit.span.root))
    information = weights @ new**2
    is_new = information > 1e-9 * (weights @ square**2)
    return (float((fit.maximum.scores @ new) ** 2 / information), 1) if is_new else (0.0, 0)


def explained_by_factors(fit: Regression, first: str, second: str) -> tuple[float, int]:
    crossing = Crossing(fit.plan.sample, (first, second))
    cells = crossing.row_cells
    information = np.bincount(cells, fit.maximum.weights)
    df = int(np.count_nonzero(information)) - sum(crossing.shape) + 1
    return ratio_sum(np.bincount(cells, fit.maximum.scores), information), df


def explained_by_pairs(fit: Regression, pairs: list[Pair]) -> Iterator[tuple[Pair, float, int]]:
    """The sum of squares and df of each pair's interaction. In a pair, factors come before numbers."""
    factors, scores, weights = fit.design.factors, fit.maximum.scores, fit.maximum.weights
    yield from ((pair, *explained_by_factors(fit, *pair)) for pair in pairs if pair[1] in factors)
    yield from explained_by_numbers(fit, [pair for pair in pairs if pair[0] not in factors])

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
            yield (factor, number), ratio_sum(along, information), int(np.sum(information > 1e-9)) - 1


def explained_by_numbers(fit: Regression, pairs: list[Pair]) -> Iterator[tuple[Pair, float, int]]:
    if not pairs:
        return
    place = {name: index for index, name in enumerate(dict.fromkeys(name for pair in pairs for name in pair))}
    x, weights = np.array([first_column(fit, name) for name in place]), fit.maximum.weights
    along, sums = x * fit.maximum.scores @ x.T, x * weights @ x.T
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

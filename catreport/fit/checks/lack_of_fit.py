"""Whether the residuals ask for terms that the model lacks."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import combinations, permutations

import numpy as np
from scipy.special import chdtrc

from catreport.data.sample import Floats, Integers, Sample
from catreport.data.weighting import mean_of
from catreport.fit.checks.thresholds import APART_FROM_GROUP, RESIDUAL_SHARE, UNLIKELY
from catreport.fit.crossing import Crossing, factor_of, values_of
from catreport.fit.regression import Regression
from catreport.results.model import Check, CheckName

Pair = tuple[str, str]


def missing_interaction(fit: Regression) -> Iterator[Check]:
    design = fit.design
    columns = [[*term.factors, *(atom.column for atom in term.atoms)] for term in design.terms]
    together = {pair for names in columns for pair in permutations(names, 2)}
    apart = [pair for pair in combinations([*design.factor_names, *design.numeric_names], 2) if pair not in together]
    for check in strongest(fit, "missing_interaction", explained_by_pairs(fit, apart, fit.maximum.scores)):
        if (check["p"] or 0) < UNLIKELY:
            row = int(fit.observations.per_case(add_direction(fit, check)).argmax())
            if rests_on(fit, check, row):
                check |= {"failed": False, "lone_row": int(fit.plan.sample.rows[row])}
            [(_, explained, _)] = explained_by_pairs(fit, [pair_of(check)], tamed_scores(fit))
            check["firm"] = is_firm(fit, check, explained)
        yield check


def pair_of(check: Check) -> Pair:
    first, second = check["subjects"]
    return first, second


def tamed_scores(fit: Regression) -> Floats:
    """With each outlier drawn in to three SDs."""
    limit = APART_FROM_GROUP * np.sqrt(fit.pearson @ fit.pearson / fit.df_resid)
    return np.asarray(fit.maximum.scores * (limit / np.abs(fit.case_pearson).clip(limit)))


def is_firm(fit: Regression, check: Check, tamed: float) -> bool:
    """Whether a term keeps half of what it explains once the outliers are tamed."""
    return bool(2 * tamed >= (check["size"] or 0) * (fit.pearson @ fit.pearson))


def rests_on(fit: Regression, check: Check, row: int) -> bool:
    """A score test believes one count in a cell where hardly any were expected, as no refit would."""
    scores = fit.maximum.scores.copy()
    scores[row] -= fit.observations.per_case(scores)[row]
    [(_, explained, df)] = explained_by_pairs(fit, [pair_of(check)], scores)
    total = fit.pearson @ fit.pearson - fit.case_pearson[row] ** 2
    return bool(total > 0 and chdtrc(df, explained / total * fit.df_resid) > fit.plan.alpha)


def add_direction(fit: Regression, check: Check) -> Floats:
    """From the scores of the interaction's columns, each over its standard error. Returns each row's part in it."""
    scores, weights, (first, second) = fit.maximum.scores, fit.maximum.weights, check["subjects"]
    if first not in fit.design.factors:
        x, z = (each - mean_of(each, fit.frequencies) for each in (values_along(fit, first), values_along(fit, second)))
        check["rises"] = bool(scores @ (x * z) > 0)
        return scores * x * z * (1 if check["rises"] else -1)
    crossing = Crossing(fit.plan.sample, (first, second) if second in fit.design.factors else (first,))
    total = partial(np.bincount, crossing.row_cells, minlength=len(crossing))
    if second not in fit.design.factors:
        x = values_along(fit, second)
        x = x - (total(weights * x) / total(weights).clip(1e-300))[crossing.row_cells]
        scores, weights = scores * x, weights * x**2
    errors = np.sqrt(total(weights).clip(1e-9))
    departures = total(scores) / errors
    check["underestimated"] = crossing.levels[int(departures.argmax())]
    check["overestimated"] = crossing.levels[int(departures.argmin())]
    return np.asarray(scores * (departures / errors)[crossing.row_cells])


def values_along(fit: Regression, number: str) -> Floats:
    """Its first column, turned to rise with the number if a negative power makes it fall."""
    column, values = first_column(fit, number), values_of(fit.plan.sample, number)
    return column if column @ (values - values.mean()) >= 0 else -column


def curvature(fit: Regression) -> Iterator[Check]:
    names, weights, root = fit.design.numeric_names, fit.maximum.weights, fit.span.root
    if names:
        # With equal weights, the root's own columns are orthonormal.
        own = fit.observations.per_case(weights)
        gram = fit.observations.matrix.gram(weights, root) if np.ptp(own) else own[0] * np.eye(root.shape[1])
        inverse = root @ np.linalg.pinv(gram, hermitian=True) @ root.T
        powers = (((name,), *explained_by_power(fit, name, inverse, fit.maximum.scores)) for name in names)
        for check in strongest(fit, "curvature", powers):
            if (check["p"] or 0) < UNLIKELY:
                explained, _ = explained_by_power(fit, check["subjects"][0], inverse, tamed_scores(fit))
                check["firm"] = is_firm(fit, check, explained)
            yield check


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
    if total <= 1e-6 * fit.n * fit.dispersion or not fit.df_resid:
        return
    varies = cache(partial(varies_within_clusters, fit.plan.sample))
    scale = max(total / fit.df_resid, fit.dispersion)  # never less than a binomial or Poisson model assumes
    tried = [
        (float(chdtrc(df, explained / scale)), -explained, df, subjects)
        for subjects, explained, df in terms
        if df > 0 and chdtrc(df, fit.df_resid) < UNLIKELY  # or else it could not fail, whatever it explained
        if any(map(varies, subjects))
    ]
    if tried:
        p, lost, df, subjects = min(tried)
        p, share = min(p * len(tried), 1.0), -lost / total
        yield Check(
            name=name,
            statistic=-lost / scale,
            df=df,
            p=p,
            size=share,
            subjects=list(subjects),
            failed=p < UNLIKELY and share >= RESIDUAL_SHARE,
        )


def explained_by_power(fit: Regression, number: str, inverse: Floats, scores: Floats) -> tuple[float, int]:
    """By what is new in a line's square or a parabola's cube, beside the whole model. With few values, nothing is."""
    power = first_column(fit, number) ** (len(fit.design.numerics[number].columns) + 1)
    weights, matrix = fit.maximum.weights, fit.observations.matrix
    new = power - np.average(power, weights=weights) if fit.threshold_count else power
    new = new - matrix.times(inverse @ matrix.sums(weights * new))
    information = weights @ new**2
    is_new = information > 1e-9 * (weights @ power**2)
    return (float((scores @ new) ** 2 / information), 1) if is_new else (0.0, 0)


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

"""The proportional-odds logit, with exact derivatives.

The log odds of category j or lower are cut[j] − η. The first cut is 0, since η holds the design's constant.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import block_diag
from scipy.special import chdtrc, expit, log_expit, logit, xlogy

from catreport.data.sample import Floats, Integers
from catreport.data.weighting import times
from catreport.errors import InputError
from catreport.fit.checks import collinearity, lack_of_fit, odds, separation, shape
from catreport.fit.checks.thresholds import RESIDUAL_SHARE, UNLIKELY
from catreport.fit.discrete import quantile_residuals
from catreport.fit.estimator import Residuals
from catreport.fit.family import Family
from catreport.fit.newton import Maximum, Step, iterate_to_maximum, split_flat
from catreport.fit.observations import Observations
from catreport.fit.rank import Span
from catreport.fit.regression import Regression
from catreport.results.model import Check


def cuts_of(parameters: Floats, width: int) -> Floats:
    """From −∞ to ∞, so that category j lies between entries j and j + 1."""
    return np.concatenate([[-np.inf, 0], parameters[width:], [np.inf]])


def pulls_of(gaps: Floats) -> Floats:
    """1 / (e^gap − 1) for each category, in a form that cannot overflow."""
    return np.exp(-gaps) / -np.expm1(-gaps)


@dataclass(frozen=True)
class Categories:
    """A row's probability is (1 − above) × (1 − below) × (1 − e^−gap), which loses no digits in the tails."""

    parameters: Floats
    predictor: Floats
    category: Integers
    above: Floats
    below: Floats
    gaps: Floats
    deviance: float
    cases: Floats  # each row's weight

    @property
    def scores(self) -> Floats:
        return self.cases * (self.below - self.above)

    @cached_property
    def weights(self) -> Floats:
        return self.cases * (self.above * (1 - self.above) + self.below * (1 - self.below))

    @property
    def pulls(self) -> Floats:
        return pulls_of(self.gaps)

    def cut_scores(self) -> tuple[Floats, Floats]:
        """Each row's derivative along its upper cut, and along its lower one."""
        pull = self.pulls[self.category]
        return self.above + pull, -self.below - pull

    def by_cut(self, upper: Floats, lower: Floats, cut: int) -> Floats:
        return self.cases * (upper * (self.category == cut) + lower * (self.category == cut + 1))


def categories_at(parameters: Floats, observations: Observations) -> Categories:
    width, category = observations.matrix.design.width, observations.outcome.astype(int)
    cuts, predictor = cuts_of(parameters, width), observations.matrix.times(parameters[:width]) + observations.offset
    above, below = expit(predictor - cuts[category + 1]), expit(cuts[category] - predictor)
    gaps, cases = np.diff(cuts), observations.weights
    with np.errstate(all="ignore"):  # cuts out of order give NaN, and the step that led there is halved
        loglik = xlogy(cases, (1 - above) * (1 - below)).sum() + np.bincount(category, cases) @ np.log(-np.expm1(-gaps))
    return Categories(parameters, predictor, category, above, below, gaps, float(-2 * loglik), cases)


def maximise(observations: Observations, span: Span, start: Maximum | None) -> Maximum:
    matrix, counts = observations.matrix, np.bincount(observations.outcome.astype(int), observations.weights)
    if counts.min() < 1e-12 * counts.sum():  # as under a replicate's weights
        raise InputError("A category of the outcome has no weight in one of the replicates. Merge it with the next.")
    free = range(1, len(counts) - 1)
    whitening = block_diag(span.root, np.eye(len(free)) / np.sqrt(observations.n))

    def direction(position: Categories) -> Step:
        (upper, lower), pull = position.cut_scores(), position.pulls
        upper, lower = (np.bincount(position.category, position.cases * each) for each in (upper, lower))
        gradient = np.append(matrix.sums(position.scores), upper[1:-1] + lower[2:])
        upper, lower = position.above * (1 - position.above), position.below * (1 - position.below)
        densities = (position.by_cut(upper, lower, cut) for cut in free)
        shared = np.array([matrix.sums(density) for density in densities]).reshape(len(free), matrix.design.width)
        spring = counts * pull * (1 + pull)
        among_cuts = np.diag(shared[:, 0] + spring[1:-1] + spring[2:])
        among_cuts -= np.eye(len(free), k=1) * spring[1:-1] + np.eye(len(free), k=-1) * spring[2:]
        crossing = -shared @ span.root / np.sqrt(observations.n)
        information = np.block(
            [[matrix.gram(position.weights, span.root), crossing.T], [crossing, among_cuts / observations.n]]
        )
        values, axes = np.linalg.eigh(information)
        curved = values > 1e-14  # along the other axes, the information is only rounding error
        directions = whitening @ axes[:, curved]
        change = directions @ (gradient @ directions / values[curved])
        return Step(change, float(gradient @ change), information)

    def at(parameters: Floats) -> Categories:
        return categories_at(parameters, observations)

    marginal = logit(np.cumsum(counts)[:-1] / observations.n)
    parameters = np.append(np.zeros(matrix.design.width), marginal[1:] - marginal[0])
    parameters[0] = -marginal[0] - observations.offset.mean()
    first = at(parameters)
    if start and (nearest := start.nearest_in(span)) is not None:
        warm = at(np.append(nearest, start.parameters[matrix.design.width :]))
        first = warm if warm.deviance < first.deviance else first
    position, step, iterations = iterate_to_maximum(first, at, direction)
    values, axes = np.linalg.eigh(step.curvature)
    root, diverging = split_flat(whitening @ axes, values)
    return Maximum(
        position.parameters + step.change,
        root,
        diverging,
        position.predictor,
        position.deviance,
        position.weights,
        position.scores,
        iterations,
        triangle=matrix.triangle(position.weights),
    )


def working_rows(fit: Regression, rows: Integers) -> tuple[Floats, Floats]:
    """A row's log-likelihood is a sum of three concave terms: of its upper cut, its lower one, and the gap between."""
    matrix, category = fit.observations.matrix, fit.observations.outcome[rows].astype(int)
    cuts, predictor = cuts_of(fit.maximum.parameters, fit.design.width), fit.maximum.predictor[rows]
    above, below = expit(predictor - cuts[category + 1]), expit(cuts[category] - predictor)
    pull, free = pulls_of(np.diff(cuts))[category], np.eye(len(cuts))[:, 2:-1]
    negated = -matrix.dense(rows)
    upper, lower = np.hstack([negated, free[category + 1]]), np.hstack([negated, free[category]])
    cases = fit.observations.weights[rows, None]
    roots = np.sqrt(cases * np.column_stack([above * (1 - above), below * (1 - below), pull * (1 + pull)]))
    scores = cases * np.column_stack([above, -below, pull])
    return np.stack([upper, lower, upper - lower], axis=1) * roots[:, :, None], scores / roots.clip(1e-150)


def residuals(fit: Regression) -> Residuals:
    position = categories_at(fit.maximum.parameters, fit.observations)
    above, below = position.above[fit.cases.rows], position.below[fit.cases.rows]
    plain = quantile_residuals(below, 1 - above - below)
    return Residuals(fit.maximum.predictor[fit.cases.rows], plain, plain)


def row_deviances(fit: Regression, outcome: Floats, predictor: Floats, weights: Floats) -> Floats:
    """Without the part that only the gap between a category's cuts decides."""
    cuts, category = np.sort(cuts_of(fit.maximum.parameters, fit.design.width)), outcome.astype(int)
    return np.asarray(-2 * (log_expit(cuts[category + 1] - predictor) + log_expit(predictor - cuts[category])))


def draw(fit: Regression, predictor: Floats, weights: Floats, random: np.random.Generator) -> Floats:
    cuts = np.sort(cuts_of(fit.maximum.parameters, fit.design.width))
    return np.searchsorted(cuts, random.logistic(predictor)) - 1.0


def free_cuts(fit: Regression, root: Floats) -> Iterator[odds.Cut]:
    """The scores and expected information of separate coefficients at each threshold."""
    matrix, position = fit.observations.matrix, categories_at(fit.maximum.parameters, fit.observations)
    cuts, (upper, lower) = cuts_of(fit.maximum.parameters, fit.design.width), position.cut_scores()
    for cut in range(len(cuts) - 2):
        low, here, high = (expit(each - position.predictor) for each in cuts[cut : cut + 3])
        density, under, over = here * (1 - here), (here - low).clip(1e-300), (high - here).clip(1e-300)
        yield odds.Cut(
            gradient=matrix.sums(position.by_cut(upper, lower, cut)) @ root,
            own=matrix.gram(times(density**2 / under + density**2 / over, fit.frequencies), root),
            shared=matrix.gram(times(density * high * (1 - high) / over, fit.frequencies), root),
        )


def proportional_odds(fit: Regression) -> Iterator[Check]:
    """The score test against separate coefficients at each threshold."""
    design = fit.design
    count = len(fit.maximum.parameters) - design.width + 1
    df = (count - 1) * (len(fit.span) - 1)
    if not df or fit.maximum.diverging.size:
        return
    by_term = count * design.width <= odds.MOST_PARAMETERS
    cuts = list(free_cuts(fit, np.eye(design.width))) if by_term else []
    statistic = odds.score_statistic(
        (cut.along(fit.span.root) for cut in cuts) if cuts else free_cuts(fit, fit.span.root)
    )
    p, share = float(chdtrc(df, statistic)), statistic / fit.n
    failed = p < UNLIKELY and share >= RESIDUAL_SHARE
    check = Check(name="proportional_odds", statistic=statistic, df=df, p=p, size=share, failed=failed)
    if cuts:
        chances = odds.chances_by_term(design, cuts)
        term, own = next(iter(chances)), min(min(chances.values()) * len(chances), 1.0)
        if failed:
            unaffected = [each for each, chance in chances.items() if chance >= UNLIKELY and each != term]
            check |= {"subjects": [term], "unaffected": unaffected}
        elif own < fit.plan.alpha <= p:  # the other terms' df hide it
            check |= {"subjects": [term], "term_p": own}
    yield check


FAMILY = Family(
    link="logit",
    maximise=maximise,
    measures=lambda fit: fit.pseudo_measures(-fit.deviance / 2),
    residuals=residuals,
    row_deviances=row_deviances,
    draw=draw,
    working_rows=working_rows,
    checks=(
        shape.normality,
        proportional_odds,
        collinearity.collinearity,
        *lack_of_fit.OMITTED_TERMS,
        *separation.MAXIMUM,
    ),
)

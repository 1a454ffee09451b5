"""Whether the likelihood has a maximum, and that it was reached."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from catreport.data.weighting import total
from catreport.fit.crossing import Crossing, broadest
from catreport.fit.regression import Regression
from catreport.results.model import Check, Levels


def perfectly_predicted(fit: Regression) -> NDArray[np.bool_]:
    diverging, fitted = fit.maximum.diverging, np.abs(fit.observations.per_case(fit.maximum.scores)) < 1e-8
    if not diverging.size:
        return np.zeros(fit.size, bool)
    if fit.plan.options.outcome == "ordered":  # its thresholds may diverge too
        return fitted & (fit.observations.per_case(fit.maximum.weights) < 1e-8)
    return fitted & (fit.observations.matrix.squared_lengths(diverging) > 1e-14)


def separation(fit: Regression) -> Iterator[Check]:
    if not fit.maximum.diverging.size:
        yield Check(name="separation", statistic=0, p=None, failed=False)
        return
    perfect = perfectly_predicted(fit)
    cells: list[Levels] = []
    for term in fit.design.factor_terms:
        crossing = Crossing(fit.plan.sample, term.factors)
        rows, (lows, highs) = crossing.row_cells, crossing.ranges(fit.observations.outcome)
        wholly = np.setdiff1d(rows[perfect], rows[~perfect])
        cells += [crossing.levels[cell] for cell in wholly if lows[cell] == highs[cell]]
    yield Check(
        name="separation", statistic=int(total(perfect, fit.frequencies)), p=None, cells=broadest(cells), failed=True
    )


def convergence(fit: Regression) -> Iterator[Check]:
    yield Check(name="convergence", statistic=fit.maximum.iterations, p=None, failed=False)


MAXIMUM = (separation, convergence)

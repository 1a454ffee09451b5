"""Marginal standardization: a level's risk is the mean of all rows' predictions, if they all had that level."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np
from scipy.special import expit

from catreport.data.combinations import rows_by_code
from catreport.data.sample import Floats
from catreport.data.weighting import case_weights
from catreport.fit.crossing import Crossing
from catreport.fit.estimator import Fit
from catreport.fit.observations import observations_of
from catreport.inference.describe import Observer
from catreport.inference.estimates import LONE_IN_MEAN, Images, as_means, from_images, images_of
from catreport.inference.grid import Grid, explored
from catreport.inference.marginal import mean_rows
from catreport.inference.pairwise import pairs_of_factor
from catreport.results.model import Mean, RiskPair
from catreport.results.scale import Transform


class RiskTables(NamedTuple):
    means: list[Mean]
    differences: list[RiskPair]
    ratios: list[RiskPair]


@dataclass(frozen=True)
class Risks:
    """In each cell of a grid. `factor` is set, and the grid's other factors choose the rows."""

    grid: Grid
    factor: str
    risk: Floats
    complement: Floats  # as 1 − risk would lose its digits
    gradient: Floats

    def images(self, value: Floats, slope: Floats) -> Images:
        """Of a function of each risk, by the delta method."""
        fit = self.grid.fit
        with np.errstate(all="ignore"):
            log_odds = images_of(fit, np.nan_to_num(self.gradient / (self.risk * self.complement)[:, None]))
        # A risk that separation drives to 0 or 1 has no gradient to speak of, and would pass for exactly known.
        known = np.isfinite(from_images(fit, log_odds).value) & np.isfinite(value)
        functions = np.where(known[:, None], self.gradient * slope[:, None], log_odds.functions)
        return images_of(fit, functions)._replace(value=np.where(known, value, np.nan))

    def pairs(self, term: str, images: Images, back: Transform | None) -> Iterator[RiskPair]:
        for pair in pairs_of_factor(self.grid, term, self.factor, images, back, {}):
            yield cast(RiskPair, {field: value for field, value in pair.items() if field not in ("statistic", "p")})


def risks_of(fit: Fit, factors: tuple[str, ...]) -> Risks:
    sample, grid = fit.plan.sample, Grid(fit, factors)
    factor = next(name for name in (*fit.plan.options.focus, *factors) if name in factors)
    subgroups, weights = Crossing(sample, tuple(name for name in factors if name != factor)), case_weights(sample)
    risk, complement = np.full((2, len(grid)), np.nan)
    gradient = np.zeros((len(grid), fit.design.width))
    for cells, rows in zip(grid.along(factor), rows_by_code(subgroups.row_cells, len(subgroups)), strict=True):
        if len(rows):
            observations = observations_of(sample, fit.design, rows)
            shares = np.full(len(rows), 1 / len(rows)) if weights is None else weights[rows] / weights[rows].sum()
            for level, cell in enumerate(cells):
                matrix = observations.matrix.with_level(factor, level)
                log_odds = matrix.times(fit.estimator.coefficients) + observations.offset
                event, other = expit(log_odds), expit(-log_odds)
                risk[cell], complement[cell] = shares @ event, shares @ other
                gradient[cell] = matrix.sums(shares * event * other)
    return Risks(grid, factor, risk, complement, gradient)


def risk_tables(fit: Fit, observed: Observer) -> RiskTables:
    tables = RiskTables([], [], [])
    for term in explored(fit, fit.design.factor_terms) if fit.plan.options.risks else ():
        risks = risks_of(fit, term.factors)
        risk, complement = risks.risk, risks.complement
        with np.errstate(all="ignore"):
            log_odds = risks.images(np.log(risk / complement), 1 / (risk * complement))
            plain, logs = risks.images(risk, np.ones_like(risk)), risks.images(np.log(risk), 1 / risk)
        rows = as_means(fit, from_images(fit, log_odds, LONE_IN_MEAN), fit.scale.mean)
        tables.means.extend(mean_rows(risks.grid, term.name, rows, observed))
        tables.differences.extend(risks.pairs(term.name, plain, None))
        tables.ratios.extend(risks.pairs(term.name, logs, np.exp))
    return tables

"""A variance for each cell: Welch's t with Satterthwaite's df, and Johansen's test, of which Welch's F is a case."""

import numpy as np

from catreport.data.combinations import combined
from catreport.data.sample import Floats, Integers
from catreport.fit.covariances.sandwich import Sandwich
from catreport.fit.rank import lengths, orthonormal
from catreport.fit.regression import Regression


def cells_of(fit: Regression) -> tuple[Integers, Integers]:
    """A row of each cell that has any, and each row's cell."""
    codes = fit.observations.matrix.codes
    cells = combined([np.zeros(fit.size, np.intp), *(codes[name] for name in fit.design.factor_names)])
    examples = np.empty(cells.max() + 1, dtype=np.intp)
    examples[cells] = np.arange(fit.size)
    return examples, cells


def suits_welch(fit: Regression) -> bool:
    return fit.is_unweighted and not fit.design.numeric_names and len(cells_of(fit)[0]) == len(fit.span)


class Welch(Sandwich):
    conditions_robustly = False

    def __init__(self, fit: Regression) -> None:
        super().__init__(fit, "welch")
        if not suits_welch(fit):
            raise fit.plan.refusal(
                "Welch's tests give each cell its own mean and variance, so they need a model of factors alone, with "
                "all of their interactions, as in y ~ a * b. For any other model, use se: HC3.",
                "se",
            )
        examples, cells = cells_of(fit)
        sizes = np.bincount(cells, fit.frequencies)
        directions = fit.observations.matrix.dense(examples) @ fit.maximum.root * np.sqrt(sizes)[:, None]
        self.cell_df = sizes[sizes > 1] - 1
        sds = np.sqrt(np.bincount(cells, fit.pearson**2)[sizes > 1] / self.cell_df)
        self.spread = fit.maximum.root @ directions[sizes > 1].T * sds  # a column per cell
        self.lone, self.df_resid = directions[sizes == 1].T, np.nan

    def df(self, functions: Floats, spread: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            shares = (spread / lengths(spread)[:, None]) ** 2
        return np.asarray(1 / (shares**2 @ (1 / self.cell_df)))

    def test(self, functions: Floats, wald: float) -> tuple[float, float]:
        size, shares = len(functions), (orthonormal((functions @ self.spread).T) ** 2).sum(axis=1)
        excess = float(shares**2 @ (1 / self.cell_df))
        return size * (size + 2) / (3 * excess), wald / (size + 2 * excess - 6 * excess / (size + 2))

"""What further columns would add to a model, by the score test."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from catreport.data.sample import Floats
from catreport.data.weighting import at_ranks
from catreport.fit.crossing import factor_of, values_of
from catreport.fit.regression import Regression

Explains = Callable[[Floats], tuple[float, int]]  # from the rows' scores, a sum of squares and its df


class Additions:
    def __init__(self, fit: Regression) -> None:
        self.fit = fit

    @cached_property
    def inverse(self) -> Floats:
        fit, weights, root = self.fit, self.fit.maximum.weights, self.fit.span.root
        # With equal weights, the root's own columns are orthonormal.
        own = fit.observations.per_case(weights)
        gram = fit.observations.matrix.gram(weights, root) if np.ptp(own) else own[0] * np.eye(root.shape[1])
        return np.asarray(root @ np.linalg.pinv(gram, hermitian=True) @ root.T)

    def of(self, columns: Iterable[Floats]) -> Explains:
        """Each counts for what is new in it, beside the whole model and the earlier ones."""
        weights, matrix = self.fit.maximum.weights, self.fit.observations.matrix
        kept: list[Floats] = []
        for column in columns:
            new = column - np.average(column, weights=weights) if self.fit.threshold_count else column
            new = new - matrix.times(self.inverse @ matrix.sums(weights * new))
            for earlier in kept:
                new -= earlier * (earlier @ (weights * new))
            if (information := weights @ new**2) > 1e-9 * (weights @ column**2):
                kept.append(new / np.sqrt(information))
        return lambda scores: (float(sum((scores @ each) ** 2 for each in kept)), len(kept))

    def power(self, number: str, with_bends: bool = False) -> Explains:
        return self.of(shapes_of(self.fit, number, with_bends))

    def product(self, first: str, second: str) -> Explains:
        ones, others = crossed(self.fit, first, second)
        return self.of(one * other for one in ones for other in others)


def shapes_of(fit: Regression, number: str, with_bends: bool) -> list[Floats]:
    """A line's square, or a parabola's cube. The bends are a change of slope at each quartile."""
    x, ranks = first_column(fit, number), [quarter * (fit.n - 1) // 4 for quarter in (1, 2, 3)]
    bends = (np.abs(x - knot) for knot in at_ranks(x, fit.frequencies, ranks)) if with_bends else ()
    return [x ** (len(fit.design.numerics[number].columns) + 1), *bends]


def crossed(fit: Regression, first: str, second: str) -> tuple[list[Floats], list[Floats]]:
    """A factor is crossed with all of a curved number's columns, and a number with its first."""
    if first not in fit.design.factors:
        return [first_column(fit, first)], [first_column(fit, second)]
    return columns_of(fit, first), columns_of(fit, second)


def columns_of(fit: Regression, name: str) -> list[Floats]:
    if name in fit.design.factors:
        codes = factor_of(fit.plan.sample, name).codes
        return [(codes == code).astype(float) for code in range(1, int(codes.max()) + 1)]
    return [column.of(values_of(fit.plan.sample, name)) for column in fit.design.numerics[name].columns]


def first_column(fit: Regression, number: str) -> Floats:
    return fit.design.numerics[number].columns[0].of(values_of(fit.plan.sample, number))

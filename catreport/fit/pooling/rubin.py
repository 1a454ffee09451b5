"""Rubin's rules: an `Estimator` made of the copies' estimators."""

from collections.abc import Sequence

import numpy as np

from catreport.coding.plan import Plan
from catreport.data.sample import Floats
from catreport.fit.estimator import Estimator, Hypothesis, JointTest, SingularCovariance
from catreport.fit.imputed_df import small_sample_df
from catreport.fit.rank import TOLERANCE, complement, lengths, r_factor

LEAST_SHARE = 1e-4  # of a variance that counts as due to imputation, as in mice. It keeps the df finite
FEWEST_DF = 1.0  # below which an interval can be thousands of errors wide, and so is not given


class Pooled:
    """It is also the seam's `Pooling`. The last columns of `spread` are the differences among the copies."""

    def __init__(self, plan: Plan, copies: Sequence[Estimator], has_one_df: bool) -> None:
        """`has_one_df`: every estimate and test of a copy has the same df, and needs no correction for them."""
        self.copies, self.has_one_df, self.design = copies, has_one_df, copies[0].design
        for number, copy in enumerate(copies, 1):
            if (copy.design.terms, copy.design.dependent) != (self.design.terms, self.design.dependent):
                raise plan.refusal(
                    f"Copies 1 and {number} differ in what they can estimate, as when a combination of levels has rows "
                    "in only one of them. Merge rare levels, or drop their interaction."
                )
        count, each = len(copies), np.array([copy.coefficients for copy in copies])
        self.coefficients: Floats = each.mean(axis=0)
        self.between = (each - self.coefficients).T * np.sqrt((1 + 1 / count) / (count - 1))
        self.within = mean_root([copy.spread for copy in copies])
        self.spread = np.hstack([self.within, self.between])
        self.nominal_spread = mean_root([copy.nominal_spread for copy in copies])
        self.lone_spread = principal(mean_root([copy.lone_spread for copy in copies]))
        unsettled = principal(np.hstack([copy.null for copy in copies]))
        self.null: Floats = unsettled / lengths(unsettled.T)

    def share_between(self, spread: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return (lengths(spread[:, -len(self.copies) :]) / lengths(spread)) ** 2

    def df(self, functions: Floats, spread: Floats) -> Floats:
        """Barnard and Rubin's."""
        share = self.share_between(spread).clip(LEAST_SHARE)
        df = small_sample_df((len(self.copies) - 1) / share**2, self.complete_df(functions), share)
        return np.where(df < FEWEST_DF, np.nan, df)

    def complete_df(self, functions: Floats) -> Floats:
        copies = self.copies[:1] if self.has_one_df else self.copies
        return np.asarray(np.mean([copy.df(functions, functions @ copy.spread) for copy in copies], axis=0))

    @property
    def small_sample(self) -> bool:
        return not np.isinf(self.complete_df(np.eye(1, len(self.coefficients)))[0])

    def missing_information(self, functions: Floats) -> Floats:
        spread = functions @ self.spread
        share = self.share_between(spread)
        return share + (1 - share) * 2 / (self.df(functions, spread) + 3)

    def joint(self, hypothesis: Hypothesis) -> JointTest:
        """D1 or, for one df, the square of t. What is `given` is held at zero under the covariance within copies."""
        tested, given, size = hypothesis.tested, hypothesis.given, len(hypothesis.tested)
        every = np.vstack([given, tested])
        if not size or (lengths(every @ self.null) > TOLERANCE * lengths(every)).any():
            return JointTest(size, np.nan)
        given, tested = self.supported(given), self.supported(tested)
        if not len(tested):
            return JointTest(size, np.nan, df_untested=size)
        if len(given):
            tested = tested - np.linalg.lstsq((given @ self.within).T, (tested @ self.within).T)[0].T @ given
        if len(tested) == 1:
            spread = tested @ self.spread
            if not lengths(tested @ self.within)[0] > TOLERANCE * lengths(tested @ self.nominal_spread)[0]:
                raise SingularCovariance
            square = float((tested[0] @ self.coefficients / lengths(spread)[0]) ** 2)
            return with_enough_df(JointTest(1, float(self.df(tested, spread)[0]), square, size - 1))
        complete, correction = self.complete_test(tested)
        if np.isnan(correction):
            return JointTest(size, np.nan)
        whitened = np.linalg.solve(r_factor((tested @ self.within).T).T, tested)
        increase = float(np.sum((whitened @ self.between) ** 2)) / len(tested)
        statistic = float(np.sum((whitened @ self.coefficients) ** 2)) / len(tested) / (1 + increase)
        df = d1_df(len(tested), len(self.copies), max(increase, LEAST_SHARE), complete)
        return with_enough_df(JointTest(len(tested), df, statistic * correction, size - len(tested)))

    def supported(self, functions: Floats) -> Floats:
        """The combinations that rest on no single cluster or row."""
        if not (len(functions) and self.lone_spread.size):
            return functions
        unit = np.linalg.solve(r_factor((functions @ self.nominal_spread).T).T, functions)
        return np.asarray(complement(unit @ self.lone_spread).T @ unit)

    def complete_test(self, tested: Floats) -> tuple[float, float]:
        """The df of the copies' own tests, and the factor by which those shrink Wald's F for a small sample."""
        if self.has_one_df:
            return float(self.complete_df(tested[:1])[0]), 1.0
        found = []
        for copy in self.copies:
            test = copy.joint(Hypothesis(tested, tested[:0]))
            wald = np.sum(np.linalg.lstsq(tested @ copy.spread, tested @ copy.coefficients)[0] ** 2)
            found.append((test.df_resid, test.statistic / wald * (test.df if np.isfinite(test.df_resid) else 1)))
        df, correction = np.mean(found, axis=0)
        return float(df), float(correction)


def with_enough_df(test: JointTest) -> JointTest:
    return test if test.df_resid >= FEWEST_DF else JointTest(test.df + test.df_untested, np.nan)


def mean_root(roots: Sequence[Floats]) -> Floats:
    """Of the mean of the covariances that these are roots of."""
    joined = np.hstack(roots) / np.sqrt(len(roots))
    return r_factor(joined.T).T if joined.size else joined


def principal(columns: Floats) -> Floats:
    """As few columns as have the same cross-products."""
    axes, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return np.asarray((axes * sizes)[:, sizes > 1e-6 * sizes.max(initial=0)])


def d1_df(size: int, copies: int, increase: float, complete: float) -> float:
    """Reiter's. Where the copies or the complete-data df are too few for it, Li's with Barnard and Rubin's bound."""
    t = size * (copies - 1)
    if t > 4:
        large = 4 + (t - 4) * (1 + (1 - 2 / t) / increase) ** 2
        a, usable = increase * t / (t - 2), complete * (1 - 2 / (complete + 3))
        c1, c2 = usable - 2 * (1 + a), usable - 4 * (1 + a)
        if 0 < c2 < np.inf:
            rest = c1 / ((1 + a) ** 2 * c2) + 8 * c1 / ((1 + a) * c2**2) + 4 / ((1 + a) * c2)
            rest += 4 / (c2 * c1) + 16 * c1 / c2**3 + 8 / c2**2
            return 4 + 1 / (1 / c2 + a**2 * rest / (t - 4))
    else:
        large = t * (1 + 1 / size) * (1 + 1 / increase) ** 2 / 2
    return float(small_sample_df(large, complete, increase / (1 + increase)))

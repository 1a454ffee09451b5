"""Satterthwaite's and Kenward and Roger's degrees of freedom."""

import numpy as np

from catreport.data.sample import Floats
from catreport.fit.multilevel.arrays import pseudo_inverse_root
from catreport.fit.multilevel.profile import UNIDENTIFIED, Profile
from catreport.fit.multilevel.search import FLAT


class Approximation:
    """Both methods rest on how the coefficients' covariance, SS′, would vary from sample to sample."""

    def __init__(self, point: Profile, coefficients: Floats, spread: Floats, errors: Floats, rescaling: Floats) -> None:
        """`errors` is the root of the variance parameters' covariance, and log σ² falls by `rescaling` with each."""
        self.coefficients, self.spread, self.nominal_spread = coefficients, spread, spread
        effects, scores, identity = point.effects, point.fixed_scores, np.eye(len(spread))
        self.directions = np.tensordot(errors.T, effects.directions, axes=1)
        # Independent errors of one SD each, as the C by which the covariance becomes S(I + C)S′.
        self.changes = [np.sqrt(2 / point.products.df) * identity]
        for direction, fall in zip(self.directions, rescaling @ errors, strict=True):
            self.changes.append(scores.T @ effects.apply(direction, scores) - fall * identity)

    def df(self, functions: Floats) -> Floats:
        """One for each row, and NaN for a row of zeros."""
        rows = functions @ self.nominal_spread
        with np.errstate(invalid="ignore"):
            rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
            variances = sum(np.einsum("ij,ij->i", rows @ change, rows) ** 2 for change in self.changes)
            return np.asarray(2 * rows.any(axis=1) / variances)

    def wald(self, functions: Floats) -> float:
        triangle = np.linalg.qr((functions @ self.spread).T, mode="r")
        return float(np.mean(np.linalg.solve(triangle.T, functions @ self.coefficients) ** 2))


class Satterthwaite(Approximation):
    def __init__(self, point: Profile, coefficients: Floats, spread: Floats) -> None:
        errors = point.position.rates[:, None] * pseudo_inverse_root(point.hessian / 2, FLAT)
        super().__init__(point, coefficients, spread, errors, point.effects.coordinates(point.shares))

    def test(self, functions: Floats) -> tuple[float, float]:
        """F and its denominator df, which depend on the basis: they pool those of its uncorrelated combinations."""
        df = self.df(np.linalg.svd(functions @ self.spread, full_matrices=False).U.T @ functions)
        if np.ptp(df) < 1e-6 * df.min():
            return self.wald(functions), float(df.mean())
        # The t² have the means df / (df − 2), and F is given the mean of those.
        return self.wald(functions), 2.0 if df.min() <= 2 else float(2 + 1 / np.mean(1 / (df - 2)))


class KenwardRoger(Approximation):
    """Kenward and Roger (1997), for a covariance that is linear in its parameters."""

    def __init__(self, point: Profile, coefficients: Floats, spread: Floats) -> None:
        if not point.products.reml:
            raise ValueError("Kenward and Roger's method needs a fit by REML.")
        information, scales = point.information()
        errors = scales[:, None] * pseudo_inverse_root(information / 2, UNIDENTIFIED / 2)
        super().__init__(point, coefficients, spread, errors, point.rescaling)
        inflation = np.eye(len(spread))
        for direction in self.directions:
            along = point.effects.apply(direction, point.fixed_scores)
            inflation += 2 * along.T @ point.times_restricted(along)
        self.spread = spread @ np.linalg.cholesky(inflation)

    def test(self, functions: Floats) -> tuple[float, float]:
        """The scaled F and its denominator df. Both are NaN where no F distribution has the moments called for."""
        rank, basis = len(functions), np.linalg.qr((functions @ self.nominal_spread).T).Q
        changes = [basis.T @ change @ basis for change in self.changes]
        a1, a2 = sum(np.trace(each) ** 2 for each in changes), sum(np.sum(each**2) for each in changes)
        if a1 > rank * a2 * (1 - 1e-9):  # one error term, for which the formulas below can come to 0/0
            return self.wald(functions), float(2 * rank / a2)
        b = (a1 + 6 * a2) / (2 * rank)
        g = ((rank + 1) * a1 - (rank + 4) * a2) / ((rank + 2) * a2)
        c1, c2, c3 = np.array([g, rank - g, rank + 2 - g]) / (3 * rank + 2 * (1 - g))
        inverse_mean = 1 - a2 / rank
        rho = (inverse_mean / (1 - c2 * b)) ** 2 * (1 + c1 * b) / (1 - c3 * b) / rank
        df = 4 + (rank + 2) / (rank * rho - 1)
        scale = inverse_mean * df / (df - 2)
        return (float(scale * self.wald(functions)), float(df)) if df > 0 and scale > 0 else (np.nan, np.nan)

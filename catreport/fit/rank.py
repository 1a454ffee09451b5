"""Which columns the data can tell apart, and least squares on those."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack, solve_triangular

from catreport.data.sample import Floats, Integers

TOLERANCE = 1e-7  # as in R: a column is dependent if less than this share of it is new
FULL_LEVERAGE = 1 - 1e-8
LEAST_CONDITION = 1e-6  # the reciprocal; ten digits are then left


def r_factor(rows: Floats) -> Floats:
    """A triangle with the same cross-products as the rows, or a stack of them."""
    return np.asarray(np.linalg.qr(rows, mode="r"))


def safe_cholesky(products: Floats, size: int) -> Floats | None:
    """The R factor from cross-products, or None if squaring the first `size` columns has cost too many digits.

    A further column is an outcome, which the others may explain wholly.
    """
    scales = np.sqrt(np.diag(products)[:size]).clip(1e-150)
    scaled = products[:size, :size] / scales / scales[:, None]
    square, failed = lapack.dpotrf(scaled)
    if failed or lapack.dpocon(square, np.abs(scaled).sum(axis=0).max())[0] < LEAST_CONDITION:
        return None
    root = np.zeros_like(products)
    root[:size, :size] = square * scales
    if len(root) > size:
        root[:size, -1] = solve_triangular(root[:size, :size], products[:size, -1], trans="T")
        root[-1, -1] = np.sqrt(max(products[-1, -1] - root[:, -1] @ root[:, -1], 0))
    return root


def lengths(rows: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", rows, rows)))


def complement(columns: Floats, full_rank: bool = False) -> Floats:
    """An orthonormal basis of all that is orthogonal to some columns, of a length up to about one."""
    if not columns.size:
        return np.eye(len(columns))
    if full_rank:
        return np.asarray(np.linalg.qr(columns, mode="complete").Q[:, columns.shape[1] :])
    axes, singular, _ = np.linalg.svd(columns)
    return np.asarray(axes[:, np.count_nonzero(singular > TOLERANCE) :])


def orthonormal(columns: Floats) -> Floats:
    return np.asarray(np.linalg.qr(columns).Q)


def independent(vectors: Floats) -> Integers:
    """The columns of an R factor that the ones before them do not explain."""
    columns = np.arange(len(vectors))
    # Columns have a mean square near one, so a far shorter one is only rounding error.
    floors = TOLERANCE * np.maximum(np.linalg.norm(vectors, axis=0), TOLERANCE * np.abs(vectors).max())
    if (np.abs(np.diag(vectors)) > floors).all():
        return columns
    # Past the first dependent column, that diagonal says nothing.
    basis = np.empty_like(vectors)
    kept: list[int] = []
    for column, vector, floor in zip(columns.tolist(), vectors.T, floors, strict=True):
        known = basis[: len(kept)]
        for _ in range(2):
            vector = vector - (known @ vector) @ known
        if (length := np.linalg.norm(vector)) > floor:
            basis[len(kept)] = vector / length
            kept.append(column)
    return np.array(kept, dtype=int)


@dataclass(frozen=True)
class Span:
    """The coefficients that a fit may take, in a design whose unweighted R factor is `triangle`."""

    triangle: Floats
    basis: Floats  # of those coefficients; no combination of it leaves the fitted values alone

    def __len__(self) -> int:
        return int(self.basis.shape[1])

    @cached_property
    def root(self) -> Floats:
        """A, such that the columns of XA are orthonormal."""
        return np.asarray(self.basis @ solve_triangular(r_factor(self.triangle @ self.basis), np.eye(len(self))))

    def aliasing(self, columns: Integers) -> Floats:
        """For each column outside the span, the change to the coefficients that changes no fitted value."""
        explained = self.root @ ((self.triangle @ self.root).T @ self.triangle[:, columns])
        return np.asarray(np.eye(len(self.triangle))[:, columns] - explained)

    def solve(self, with_outcome: Floats) -> Floats:
        """One reweighting step from the R factor of [X y].

        statsmodels' OLS would also invert X'WX, which under separation is singular to working precision.
        """
        if not len(self):
            return np.zeros(len(self.triangle))
        reduced = r_factor(np.column_stack([with_outcome[:, :-1] @ self.basis, with_outcome[:, -1]]))
        reduced = reduced[: len(self)]
        return np.asarray(self.basis @ solve_triangular(reduced[:, :-1], reduced[:, -1], check_finite=False))

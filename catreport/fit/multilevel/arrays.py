"""Operations on stacks of small matrices, and on rows in groups."""

import numpy as np
from scipy.linalg import lapack

from catreport.data.sample import Floats, Integers

FEW_ROWS = 2_000


def times(left: Floats, right: Floats) -> Floats:
    """The matrix product, which NumPy is slow at for stacks of outer products."""
    return left * right if left.shape[-1] == 1 else left @ right


def sum_by(groups: Integers, rows: Floats, count: int) -> Floats:
    width = rows.shape[1]
    if len(rows) <= FEW_ROWS:
        cells = groups[:, None] * width + np.arange(width)
        return np.bincount(cells.ravel(), rows.ravel(), count * width).reshape(count, width).astype(float, copy=False)
    sums = np.empty((count, width))
    for index, column in enumerate(rows.T):
        sums[:, index] = np.bincount(groups, column, count)
    return sums


def runs(starts: Integers, lengths: Integers) -> Integers:
    """The ranges of these starts and lengths, end to end."""
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


def distinct(keys: Integers) -> Integers:
    """Sorted, and much sooner than by `np.unique`."""
    keys = np.sort(keys)
    return keys[np.diff(keys, prepend=-1) != 0]


def inverse_roots(matrices: Floats) -> Floats:
    """For each positive definite matrix of a stack, the upper triangle R whose RR′ is its inverse."""
    if matrices.shape[-1] == 1:
        if not matrices.min() > 0:
            raise np.linalg.LinAlgError
        return 1 / np.sqrt(matrices)
    if len(matrices) > 1:
        return np.asarray(np.linalg.inv(np.linalg.cholesky(matrices, upper=True)), dtype=float)
    lower, failed = lapack.dpotrf(matrices[0].T, lower=True)
    if failed:
        raise np.linalg.LinAlgError
    return np.asarray(lapack.dtrtri(lower, lower=True, overwrite_c=True)[0].T[None])


def squared(roots: Floats) -> Floats:
    """RR′ for each upper triangle of a stack."""
    if len(roots) > 1:
        return times(roots, roots.mT)
    half = lapack.dlauum(roots[0].T, lower=True)[0]
    whole = half.T + half
    np.fill_diagonal(whole, half.diagonal())
    return np.asarray(whole[None])


def pseudo_inverse_root(matrix: Floats, floor: float) -> Floats:
    """R such that RR′ inverts a symmetric matrix along its eigenvalues above the floor."""
    values, vectors = np.linalg.eigh(matrix)
    return np.asarray(vectors[:, values > floor] / np.sqrt(values[values > floor]))


def whitened(columns: Floats) -> tuple[Floats, Floats]:
    """Orthogonal columns with a mean square of 1, and the triangle that turns them back into those given."""
    basis, triangle = np.linalg.qr(columns)
    size = np.sqrt(len(columns))
    return basis * size, triangle / size

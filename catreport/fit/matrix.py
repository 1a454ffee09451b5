"""The design matrix X, without ever building it.

Within a cell (a combination of levels) each row of X is the cell's codes times a few numbers z. So the QR factor of
a cell's z stands in for all of its rows, exactly. Cells are cut into chunks, and chunks of like size are padded with
zeros and stacked, so that numpy handles thousands of them in one call.
"""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from catreport.data.sample import Floats, Integers
from catreport.fit.design import Design
from catreport.fit.rank import r_factor, safe_cholesky

CHUNK_ROWS = 1024
BATCH_ROWS = 32_768
BATCH_VALUES = 2_000_000
KEPT_VALUES = 40_000_000
# From either of these on, cross-products are several times as quick as a QR decomposition.
MANY_COLUMNS = 30
MANY_ROWS = 20_000


@dataclass(frozen=True)
class Batch:
    """Chunks of one size, each from one cell."""

    rows: Integers  # chunk × row; padding points one past the last row
    z: Floats  # chunk × number × row
    levels: Mapping[str, Integers]  # by chunk


class Matrix:
    def __init__(self, design: Design, codes: Mapping[str, Integers], numbers: Mapping[str, Floats], n: int) -> None:
        self.design, self.codes, self.numbers, self.n = design, codes, numbers, n
        products = {atoms: index for index, atoms in enumerate(dict.fromkeys(part.atoms for part in design.parts))}
        self.number_of = np.repeat([products[part.atoms] for part in design.parts], design.widths)
        self.gather = np.eye(len(products))[self.number_of]
        z = np.zeros((len(products), n + 1))
        for atoms, index in products.items():
            z[index, :-1] = design.numbers_of(atoms, numbers)
        self.kept_codes: dict[int, Floats] = {}
        self.batches = [
            Batch(
                chunks,
                np.stack([values.take(chunks) for values in z], axis=1),
                {name: levels[chunks[:, 0]] for name, levels in codes.items()},
            )
            for chunks in stacked_chunks(codes, self.n, len(products) * design.width)
        ]

    def with_level(self, factor: str, level: int) -> Matrix:
        """The same rows, if all of them had one level of a factor."""
        other = copy(self)
        other.codes, other.kept_codes = {**self.codes, factor: np.broadcast_to(level, self.n)}, {}
        other.batches = [
            replace(batch, levels={**batch.levels, factor: np.full(len(batch.rows), level)}) for batch in self.batches
        ]
        return other

    def each(self) -> Iterator[tuple[Batch, Floats]]:
        for index, batch in enumerate(self.batches):
            codes = self.kept_codes.get(index)
            if codes is None:
                codes = self.design.cell_codes(batch.levels, len(batch.rows))
                if index * BATCH_VALUES < KEPT_VALUES:
                    self.kept_codes[index] = codes
            yield batch, codes

    def times(self, coefficients: Floats) -> Floats:
        """X b."""
        result = np.empty(self.n + 1)
        for batch, codes in self.each():
            result[batch.rows] = (((codes * coefficients) @ self.gather)[:, None, :] @ batch.z)[:, 0]
        return result[:-1]

    def sums(self, values: Floats) -> Floats:
        """X'v."""
        padded, total = np.append(values, 0), np.zeros(self.design.width)
        for batch, codes in self.each():
            by_chunk = (batch.z @ padded[batch.rows][:, :, None])[:, :, 0]
            total += (by_chunk[:, self.number_of] * codes).sum(axis=0)
        return total

    def dense(self, rows: Integers) -> Floats:
        """Some rows of X."""
        levels = {name: codes[rows] for name, codes in self.codes.items()}
        return self.design.rows(levels, {name: values[rows] for name, values in self.numbers.items()}, len(rows))

    def squared_lengths(self, root: Floats) -> Floats:
        """|x A|² for each row x, from which leverages come."""
        result = np.empty(self.n + 1)
        members = [np.flatnonzero(column) for column in self.gather.T]
        for batch, codes in self.each():
            by_number = np.stack([codes[:, columns] @ root[columns] for columns in members], axis=2)
            result[batch.rows] = ((r_factor(by_number) @ batch.z) ** 2).sum(axis=1)
        return result[:-1]

    def triangle(self, weights: Floats | None = None, outcome: Floats | None = None) -> Floats:
        """The square R factor of √w [X y], or of √w X without an outcome."""
        width = self.design.width + (outcome is not None)
        if width >= MANY_COLUMNS or self.n >= MANY_ROWS:
            root = safe_cholesky(self.cross_products(weights, outcome), self.design.width)
            if root is not None:
                return root
        pending = [np.zeros((width, width))]
        for block in self.blocks(weights, outcome):
            pending.append(block)
            if sum(map(len, pending)) > 8 * width:
                pending = [r_factor(np.vstack(pending))]
        return r_factor(np.vstack(pending))

    def cross_products(self, weights: Floats | None, outcome: Floats | None) -> Floats:
        """Of √w [X y]."""
        width, numbers = self.design.width + (outcome is not None), self.gather.shape[1]
        number_of, total = np.append(self.number_of, numbers)[:width], np.zeros((width, width))
        members = [np.flatnonzero(number_of == number) for number in range(number_of.max() + 1)]
        for stack, codes in self.stacks(weights, outcome):
            if outcome is not None:
                codes = np.column_stack([codes, np.ones(len(codes))])
            if stack.shape[2] <= stack.shape[1]:  # too few rows to reduce
                rows = (stack.mT[:, :, number_of] * codes[:, None, :]).reshape(-1, width)
                total += rows.T @ rows
                continue
            by_chunk = stack @ stack.mT
            for number, columns in enumerate(members):
                total[columns] += codes[:, columns].T @ (by_chunk[:, number, number_of] * codes)
        return total

    def stacks(self, weights: Floats | None, outcome: Floats | None) -> Iterator[tuple[Floats, Floats]]:
        """√w [z y] as chunk × number × row, with the chunks' codes."""
        roots = None if weights is None else np.append(np.sqrt(weights), 0)
        padded = None if outcome is None else np.append(outcome, 0)
        for batch, codes in self.each():
            stack = batch.z if padded is None else np.concatenate([batch.z, padded[batch.rows][:, None, :]], axis=1)
            yield stack if roots is None else stack * roots[batch.rows][:, None, :], codes

    def blocks(self, weights: Floats | None, outcome: Floats | None) -> Iterator[Floats]:
        """Rows that together have the cross-products of √w [X y]."""
        numbers, width = self.gather.shape[1], self.design.width
        for stack, codes in self.stacks(weights, outcome):
            reduced = r_factor(stack.mT) if stack.shape[2] > stack.shape[1] else stack.mT
            block = np.empty((*reduced.shape[:2], width + (outcome is not None)))
            factors = reduced[:, :, :1] if numbers == 1 else reduced[:, :, self.number_of]
            np.multiply(factors, codes[:, None, :], out=block[:, :, :width])
            block[:, :, width:] = reduced[:, :, numbers:]
            yield block.reshape(-1, block.shape[2])

    def gram(self, weights: Floats, root: Floats) -> Floats:
        """A'X'WXA, for weights that are not negative."""
        reduced = self.triangle(weights) @ root
        return np.asarray(reduced.T @ reduced)


def stacked_chunks(codes: Mapping[str, Integers], n: int, values_per_chunk: int) -> Iterator[Integers]:
    """Row numbers, chunk × row, with n for padding."""
    order = np.lexsort(list(codes.values())) if codes else np.arange(n)
    opens_cell = np.append(True, np.zeros(n - 1, bool))
    for levels in codes.values():
        opens_cell[1:] |= np.diff(levels[order]) != 0
    cell_starts = np.flatnonzero(opens_cell)
    per_cell = -(-np.diff(cell_starts, append=n) // CHUNK_ROWS)
    place_in_cell = np.arange(per_cell.sum()) - np.repeat(per_cell.cumsum() - per_cell, per_cell)
    starts = np.repeat(cell_starts, per_cell) + CHUNK_ROWS * place_in_cell
    lengths = np.diff(starts, append=n)
    # Each size costs a round of calls, which pays only where it saves much padding.
    smallest = min(lengths.max(), max(1, BATCH_ROWS // 8 // len(starts)))
    sizes = np.minimum(2 ** np.ceil(np.log2(np.maximum(lengths, smallest))).astype(int), lengths.max())
    order = np.append(order, n)
    for size in np.unique(sizes):
        chunks, offsets = np.flatnonzero(sizes == size), np.arange(size)
        most = max(1, min(BATCH_ROWS // size, BATCH_VALUES // values_per_chunk))
        for first in range(0, len(chunks), most):
            some = chunks[first : first + most, None]
            yield order[np.where(offsets < lengths[some], starts[some] + offsets, n)]

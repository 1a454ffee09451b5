"""Sets of effects that are eliminated together, and how they reach those that are eliminated later.

A symmetric matrix over all effects, such as A, is one flat array. In it each batch has a stack of fronts: a level's own
square, and beside it the level's entries for later effects. Those hold the sum of an entry and its mirror image.
"""

from dataclasses import dataclass, field

import numpy as np

from catreport.data.sample import Floats, Integers
from catreport.fit.multilevel.arrays import sum_by, times
from catreport.fit.multilevel.random_part import Factor


@dataclass
class Batch:
    """Fronts that each reach a few effects. One that reaches fewer repeats its last, with entries of zero."""

    own: Integers  # fronts × effects
    later: Integers  # fronts × effects reached
    columns: Integers  # of Σ, for each of a front's own effects
    segments: list[tuple[Factor, slice]]  # of those, by grouping; only the core has several levels in a front
    start: int
    untouched: bool  # by any earlier batch
    targets: Integers = field(init=False)  # fronts × reached × reached, as places in the flat array

    @property
    def reach(self) -> int:
        return int(self.later.shape[1])

    @property
    def stop(self) -> int:
        return int(self.start + self.own.size * (self.own.shape[1] + self.reach))

    def fronts(self, flat: Floats) -> tuple[Floats, Floats]:
        """Views of the squares, and of what is beside them."""
        count, width = self.own.shape
        fronts = flat[..., self.start : self.stop].reshape(*flat.shape[:-1], count, width, width + self.reach)
        return fronts[..., :width], fronts[..., width:]

    def subtract_products(self, flat: Floats, left: Floats, right: Floats) -> None:
        """Takes each front's left′ right from the matrix among the effects that it reaches."""
        flat -= np.bincount(self.targets.ravel(), times(left.mT, right).ravel(), len(flat))

    def times_reached(self, left: Floats, flat: Floats) -> Floats:
        return times(left, flat[self.targets])

    def add_to_reached(self, vectors: Floats, left: Floats, right: Floats) -> None:
        products = times(left.mT, right).reshape(self.later.size, vectors.shape[1])
        vectors += sum_by(self.later.ravel(), products, len(vectors))

    def times_vectors(self, left: Floats, vectors: Floats) -> Floats:
        return times(left, vectors[self.later])


class DenseBatch(Batch):
    """Fronts that all reach the whole core, which is the end of the flat array. `later` has one row."""

    def core(self, flat: Floats) -> Floats:
        return flat[-(self.reach**2) :].reshape(self.reach, self.reach)

    def stacked(self, fronts: Floats) -> Floats:
        return fronts.reshape(self.own.size, fronts.shape[-1])

    def subtract_products(self, flat: Floats, left: Floats, right: Floats) -> None:
        self.core(flat)[:] -= self.stacked(left).T @ self.stacked(right)

    def times_reached(self, left: Floats, flat: Floats) -> Floats:
        return np.asarray((left.reshape(-1, self.reach) @ self.core(flat)).reshape(left.shape))

    def add_to_reached(self, vectors: Floats, left: Floats, right: Floats) -> None:
        vectors[self.later[0]] += self.stacked(left).T @ self.stacked(right)

    def times_vectors(self, left: Floats, vectors: Floats) -> Floats:
        return np.asarray((self.stacked(left) @ vectors[self.later[0]]).reshape(*self.own.shape, vectors.shape[1]))


class Places:
    """Finds the entry for two effects in the flat array: it is in the front of whichever goes first."""

    def __init__(self, batches: list[Batch], size: int) -> None:
        self.size = size
        self.front, self.row, self.position, self.width = np.empty((4, size), dtype=np.intp)
        self.dense = np.zeros(size, dtype=bool)
        keys, slots = [np.empty(0, dtype=np.intp)], [np.empty(0, dtype=np.intp)]
        for batch in batches:
            own, width = batch.own, batch.own.shape[1]
            self.row[own] = batch.start + (width + batch.reach) * np.arange(own.size).reshape(own.shape)
            self.front[own], self.position[own], self.width[own] = self.row[own[:, :1]], np.arange(width), width
            if isinstance(batch, DenseBatch):
                self.dense[own] = True
            else:
                keys.append((self.front[own[:, :1]] * size + batch.later).ravel())
                slots.append(np.tile(np.arange(batch.reach), len(own)))
        self.keys, self.slots = np.concatenate(keys), np.concatenate(slots)  # sorted as they stand

    def of(self, rows: Integers, columns: Integers) -> Integers:
        places: Integers = self.row[rows] + self.position[columns]
        apart = self.front[rows] != self.front[columns]
        if apart.any():
            rows, columns = (np.broadcast_to(side, apart.shape)[apart] for side in (rows, columns))
            in_order = self.front[rows] < self.front[columns]
            first, second = np.where(in_order, rows, columns), np.where(in_order, columns, rows)
            slots, listed = self.position[second], ~self.dense[first]
            slots[listed] = self.slots[np.searchsorted(self.keys, (self.front[first] * self.size + second)[listed])]
            places[apart] = self.row[first] + self.width[first] + slots
        return places

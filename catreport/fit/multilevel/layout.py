"""Where each entry of Z′Z is kept, with room for those that eliminating it fills in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from catreport.data.sample import Floats, Integers
from catreport.fit.multilevel import capacity
from catreport.fit.multilevel.arrays import distinct, runs, times
from catreport.fit.multilevel.batches import Batch, DenseBatch, Places
from catreport.fit.multilevel.groupings import Grouping
from catreport.fit.multilevel.random_part import Effects, Factor, slices
from catreport.fit.multilevel.rounds import Graph, Round, plan_rounds


@dataclass(frozen=True)
class Crossing:
    """The cells of two groupings that have rows. Those of a grouping with itself are its levels."""

    left: Factor
    right: Factor
    cells: Integers  # of each row
    levels: tuple[Integers, Integers]  # of each cell


def crossing_of(left: Factor, right: Factor) -> Crossing:
    if left is right:
        return Crossing(left, right, left.levels, (np.arange(left.count), np.arange(left.count)))
    keys, cells = np.unique(left.levels * right.count + right.levels, return_inverse=True)
    return Crossing(left, right, cells, np.divmod(keys, right.count))


def effects_of(factor: Factor, levels: Integers) -> Integers:
    return np.asarray(factor.effects.start + levels[:, None] * factor.width + np.arange(factor.width))


class Layout:
    def __init__(self, effects: Effects) -> None:
        self.effects, factors = effects, effects.factors
        self.crossings = [crossing_of(left, right) for left, right in combinations_with_replacement(factors, 2)]
        counts = [factor.count for factor in factors]
        self.node_groupings = np.repeat(np.arange(len(factors)), counts)
        self.node_widths = np.repeat([factor.width for factor in factors], counts)
        self.node_starts = np.cumsum(self.node_widths) - self.node_widths
        rounds, core = plan_rounds(Graph(self.node_groupings, self.node_widths, np.arange(sum(counts)), self.links()))

        self.batches: list[Batch] = []
        self.size = 0
        for taken in rounds:
            for nodes, later in self.split(taken, core):
                self.add(DenseBatch if taken.dense else Batch, nodes[:, None], later, untouched=taken is rounds[0])
        if len(core):
            self.add(Batch, core[None], np.empty((1, 0), dtype=np.intp), untouched=not rounds)
        # The parameters on which the entries of later fronts depend.
        self.passed_on = np.zeros(len(effects.directions), dtype=bool)
        for batch in self.batches:
            self.passed_on[batch.segments[0][0].parameters] |= batch.reach > 0
        capacity.require_memory(self.size * max(1, int(self.passed_on.sum())), "Remove a grouping or random slopes.")

        places = Places(self.batches, effects.size)
        for batch in self.batches:
            if not isinstance(batch, DenseBatch):
                batch.targets = places.of(batch.later[:, :, None], batch.later[:, None, :])
        self.places = []  # of each crossing's entries, and of their mirror images
        for each in self.crossings:
            left, right = effects_of(each.left, each.levels[0]), effects_of(each.right, each.levels[1])
            rows, columns = left[:, :, None], right[:, None, :]
            self.places.append((places.of(rows, columns), places.of(columns, rows)))

    def links(self) -> Integers:
        links, total = [np.empty(0, dtype=np.intp)], len(self.node_widths)
        for each in self.crossings:
            if each.left is not each.right:
                left = each.levels[0] + np.searchsorted(self.node_starts, each.left.effects.start)
                right = each.levels[1] + np.searchsorted(self.node_starts, each.right.effects.start)
                links += [left * total + right, right * total + left]
        return np.sort(np.concatenate(links))

    def effects_at(self, nodes: Integers) -> Integers:
        return runs(self.node_starts[nodes], self.node_widths[nodes])

    def split(self, taken: Round, core: Integers) -> Iterator[tuple[Integers, Integers]]:
        """A round's nodes in sets of similar reach, with the effects that they reach."""
        if taken.dense:
            yield taken.nodes, self.effects_at(core)[None]
            return
        reached = self.effects_at(taken.neighbours)
        ends = np.append(0, np.cumsum(self.node_widths[taken.neighbours]))[np.cumsum(taken.degrees)]
        reach = np.diff(ends, prepend=0)
        classes = np.where(reach > 0, np.ceil(2 * np.log2(np.maximum(reach, 4))), 0).astype(np.intp)
        for size in distinct(classes):
            chosen = classes == size
            slots = (ends - reach)[chosen, None] + np.arange(reach[chosen].max())
            yield taken.nodes[chosen], reached[np.minimum(slots, ends[chosen, None] - 1)]

    def add(self, kind: type[Batch], nodes: Integers, later: Integers, untouched: bool) -> None:
        """A batch with a front for each row of nodes."""
        groupings, counts = np.unique(self.node_groupings[nodes[0]], return_counts=True)
        present = [(self.effects.factors[grouping], count) for grouping, count in zip(groupings, counts, strict=True)]
        parts = [np.tile(np.arange(factor.span.start, factor.span.stop), count) for factor, count in present]
        segments = list(zip([factor for factor, _ in present], slices([len(part) for part in parts]), strict=True))
        own = self.effects_at(nodes.ravel()).reshape(len(nodes), -1)
        self.batches.append(kind(own, later, np.concatenate(parts), segments, self.size, untouched))
        self.size = self.batches[-1].stop

    def cross_products(self, weights: Floats | float) -> list[Floats]:
        """Z′WZ, as a stack of small matrices for each crossing."""
        columns, stacks = self.effects.columns, []
        for each in self.crossings:
            stack = np.empty((len(each.levels[0]), each.left.width, each.right.width))
            for row, left in enumerate(columns[:, each.left.span].T * weights):
                for column, right in enumerate(columns[:, each.right.span].T):
                    stack[:, row, column] = np.bincount(each.cells, left * right)
            stacks.append(stack)
        return stacks

    def assemble(self, stacks: list[Floats], axes: Floats) -> Floats:
        """Cross-products as a flat array, for the effects along some axes."""
        flat = np.zeros(self.size)
        for each, stack, (places, mirrored) in zip(self.crossings, stacks, self.places, strict=True):
            left, right = each.left.span, each.right.span
            flat[places] = turned = times(times(axes[left, left].T, stack), axes[right, right])
            if each.left is not each.right:
                flat[mirrored] += turned
        return flat

    def row_variances(self, flat: Floats, axes: Floats) -> Floats:
        """The diagonal of ZTZ′."""
        columns, variances = self.effects.columns, np.zeros(self.effects.rows)
        for each, (places, _) in zip(self.crossings, self.places, strict=True):
            down, across = axes[each.left.span, each.left.span], axes[each.right.span, each.right.span]
            stack = times(times(down, flat[places]), across.T)
            left, right = columns[:, each.left.span], columns[:, each.right.span]
            copies = 1 if each.left is each.right else 2
            for row, column in np.ndindex(stack.shape[1:]):
                variances += (copies * stack[:, row, column])[each.cells] * left[:, row] * right[:, column]
        return variances


def layout_of(groupings: Sequence[Grouping], coefficients: int) -> Layout:
    effects = Effects(groupings)
    largest = coefficients * max(effects.size, coefficients * len(effects.directions))
    capacity.require_memory(largest, "Use fewer fixed or random terms.")
    return Layout(effects)

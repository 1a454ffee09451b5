"""The order in which to eliminate the levels of all groupings, chosen from which of them share rows.

Each round takes levels of one grouping that are not linked to each other, so that they can go all at once, and links
their neighbours. Nested groupings vanish in a round each. What is too entangled is left as a dense core.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from catreport.data.sample import Integers
from catreport.fit.multilevel import capacity
from catreport.fit.multilevel.arrays import distinct, runs

# Costs, in floating-point operations of a dense product.
SCATTER_COST = 400
ROUND_COST = 5e6
LEAST_SHARE = 0.02  # of the remaining effects, for a round to be worth trying
SCRAMBLER = 2_654_435_761  # breaks ties out of order, or a chain of levels would lose only its end in each round


@dataclass(frozen=True)
class Round:
    grouping: int
    nodes: Integers  # levels, numbered through all groupings
    degrees: Integers  # how many neighbours each has
    neighbours: Integers  # of each in turn
    products: int  # the entries that eliminating them changes
    dense: bool  # whether it is quicker to take all that remains for the neighbours of each
    saving: float


@dataclass(frozen=True)
class Graph:
    groupings: Integers  # of each node
    widths: Integers
    remaining: Integers
    links: Integers  # both ways and sorted, each as source × nodes + target

    @cached_property
    def ends(self) -> tuple[Integers, Integers]:
        return np.divmod(self.links, len(self.widths))

    @cached_property
    def size(self) -> int:
        return int(self.widths[self.remaining].sum())

    @cached_property
    def reach(self) -> Integers:
        """The number of effects that each node is linked to."""
        sources, targets = self.ends
        return np.bincount(sources, self.widths[targets], len(self.widths)).astype(np.intp)

    def unlinked(self, grouping: int) -> Integers:
        """Nodes of a grouping, with few neighbours and none of them each other's."""
        sources, targets = self.ends
        nodes = self.remaining[self.groupings[self.remaining] == grouping]
        rivals = (self.groupings[sources] == grouping) & (self.groupings[targets] == grouping)
        typical = np.sort(self.reach[nodes])[len(nodes) // 2]
        sources, targets = sources[rivals], targets[rivals]
        turn = self.reach * 2**32 + np.arange(len(self.reach)) * SCRAMBLER % 2**32
        waiting = self.reach > (typical + 2 if len(sources) else 10 * typical + 100)
        waiting[sources[turn[sources] > turn[targets]]] = True
        return np.asarray(nodes[~waiting[nodes]])

    def round_of(self, grouping: int, room: int) -> Round:
        nodes = self.unlinked(grouping)
        sources, targets = self.ends
        starts = np.searchsorted(sources, nodes)
        degrees = np.searchsorted(sources, nodes, side="right") - starts
        taken = int(self.widths[nodes].sum())
        left, products = self.size - taken, int(np.square(self.reach[nodes]).sum())
        sparse_cost = SCATTER_COST * products if products <= room else np.inf
        dense_cost = 4 * taken * left * (left + 100) if left <= capacity.CROSSED_EFFECTS else np.inf
        saving = 2 * (self.size**3 - left**3) + SCATTER_COST * (self.size**2 - left**2) / 4
        saving -= min(sparse_cost, dense_cost) + ROUND_COST
        if taken < LEAST_SHARE * self.size:
            saving = -np.inf
        dense = dense_cost < sparse_cost
        return Round(grouping, nodes, degrees, targets[runs(starts, degrees)], products, dense, saving)

    def without(self, taken: Round) -> Graph:
        stays = np.ones(len(self.widths), dtype=bool)
        stays[taken.nodes] = False
        return Graph(self.groupings, self.widths, self.remaining[stays[self.remaining]], self.links[:0])

    def linked_after(self, taken: Round) -> Graph:
        rest = self.without(taken)
        stays = np.zeros(len(self.widths), dtype=bool)
        stays[rest.remaining] = True
        lengths = np.repeat(taken.degrees, taken.degrees)
        starts = np.repeat(np.cumsum(taken.degrees) - taken.degrees, taken.degrees)
        sources, targets = np.repeat(taken.neighbours, lengths), taken.neighbours[runs(starts, lengths)]
        new = (sources * len(stays) + targets)[sources != targets]
        kept = self.links[stays[self.ends[0]] & stays[self.ends[1]]]
        return Graph(self.groupings, self.widths, rest.remaining, distinct(np.concatenate([kept, new])))


def plan_rounds(graph: Graph) -> tuple[list[Round], Integers]:
    """The rounds, and the nodes of the core."""
    rounds: list[Round] = []
    room = capacity.SCATTERED_PRODUCTS
    while graph.size:
        groupings = distinct(graph.groupings[graph.remaining]).tolist()
        best = max((graph.round_of(grouping, room) for grouping in groupings), key=lambda each: each.saving)
        if best.saving <= 0:
            break
        rounds.append(best)
        room -= best.products
        rest = graph.without(best)
        if best.dense or (best.products > rest.size**2 and rest.size <= capacity.CROSSED_EFFECTS):
            graph = rest
            break
        graph = graph.linked_after(best)
    what = "random effects that are crossed with each other, beyond those of its largest grouping"
    capacity.require(
        graph.size, capacity.CROSSED_EFFECTS, what, "Remove a grouping or random slopes, or use fewer levels."
    )
    return rounds, graph.remaining

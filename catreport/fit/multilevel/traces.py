"""tr(MEᵢMEⱼ) for every two variance parameters, exactly, though M is never formed.

These are the second derivatives of −log|V|. The first derivatives of the fronts are carried through the elimination,
and each pivot adds its own curvature, weighted by T.
"""

from itertools import product

import numpy as np

from catreport.data.sample import Floats, Integers
from catreport.fit.multilevel.arrays import times
from catreport.fit.multilevel.elimination import Elimination, Pivot, by_level
from catreport.fit.multilevel.random_part import Effects, Factor


def own_directions(effects: Effects, factor: Factor) -> Floats:
    return effects.directions[factor.parameters, factor.span, factor.span]


def inner(left: Floats, right: Floats) -> Floats:
    """The sum of the products of all entries, for each of one list of arrays with each of another."""
    return left.reshape(len(left), -1) @ right.reshape(len(right), -1).T


def direct_traces(effects: Effects, pivot: Pivot, loss: Floats | float) -> Floats:
    """The part that comes through the pivot's own Σ."""
    traces = np.zeros((len(effects.directions),) * 2)
    sides = pivot.precision, pivot.precision - 2 * loss if pivot.batch.reach else pivot.precision
    for (first, rows), (second, columns) in product(pivot.batch.segments, repeat=2):
        shape = (-1, first.width, (columns.stop - columns.start) // second.width, second.width)
        left, right = (side[:, rows, columns].reshape(shape).transpose(1, 3, 0, 2) for side in sides)
        down, across = own_directions(effects, first), own_directions(effects, second)
        if len(down) == first.width and len(across) == second.width:  # uncorrelated, and so perhaps very wide
            traces[first.parameters, second.parameters] = np.einsum("ablm,ablm->ab", left, right)
            continue
        pairs = np.tensordot(left, right, axes=([2, 3], [2, 3]))
        halves = np.tensordot(down, pairs, axes=([1, 2], [0, 2]))
        traces[first.parameters, second.parameters] = inner(halves, across)
    return (traces + traces.T) / 2


def inherited_traces(effects: Effects, pivot: Pivot, covariance: Floats, changes: Floats, carried: Integers) -> Floats:
    """The part that comes through earlier pivots, whose changes to this one are also passed on to later ones."""
    batch, sds = pivot.batch, pivot.sds
    squares, beside = batch.fronts(changes)
    relative = times(pivot.inverse, squares * (sds * sds.T))
    among = inner(relative, relative.mT)
    mixed = np.zeros((len(carried), effects.width, effects.width))
    for factor, segment in batch.segments:
        left, right = by_level(relative, factor, segment), by_level(pivot.inverse, factor, segment)
        own = sds[segment][: factor.width]
        mixed[:, factor.span, factor.span] = -times(left, right.mT).sum(axis=(1, 2)) / (own * own.T)
    if batch.reach:
        beside = beside / 2
        net = beside - times(squares, pivot.explained)
        weighted = batch.times_reached(net, covariance)
        among += 2 * inner(weighted, pivot.shrink(net))
        span = batch.segments[0][0].span
        coupled = times(pivot.inverse, sds * times(weighted, pivot.unexplained.mT)) / sds
        mixed[:, span, span] += 2 * coupled.sum(axis=1)
        for change, whole, part in zip(changes, beside, net, strict=True):
            batch.subtract_products(change, whole, pivot.explained)
            batch.subtract_products(change, pivot.explained, part)
    traces = np.zeros((len(effects.directions),) * 2)
    traces[carried] = effects.coordinates(mixed)
    traces[np.ix_(carried, carried)] += among / 2
    return traces + traces.T


def traces_of(elimination: Elimination) -> Floats:
    layout, (covariance, losses) = elimination.layout, elimination.backward
    effects, carried = layout.effects, np.flatnonzero(layout.passed_on)
    traces, changes = np.zeros((len(effects.directions),) * 2), np.zeros((len(carried), layout.size))
    for pivot, loss in zip(elimination.pivots, losses, strict=True):
        batch = pivot.batch
        traces += direct_traces(effects, pivot, loss)
        if len(carried) and not batch.untouched:
            traces += inherited_traces(effects, pivot, covariance, changes, carried)
        if batch.reach:
            factor = batch.segments[0][0]
            first = np.searchsorted(carried, factor.parameters.start)
            for change, direction in zip(changes[first:], own_directions(effects, factor), strict=False):
                batch.subtract_products(change, pivot.unexplained, times(direction, pivot.unexplained))
    return traces

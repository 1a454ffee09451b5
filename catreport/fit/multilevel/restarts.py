"""With few groups and few rows, the deviance can have several local minima. The best is sought from several starts."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from catreport.fit.multilevel.groupings import NotConverged
from catreport.fit.multilevel.position import Position
from catreport.fit.multilevel.search import Point, attempt, minimize

FEW_LEVELS = 20
FEW_ROWS = 2_000
WEAK = 15.0  # curvature per unit of step: an SD is then known to no better than about a third of itself


def is_doubtful(point: Point) -> bool:
    effects, fixed = point.position.effects, len(point.position.fixed)
    if effects.rows > FEW_ROWS or effects.counts.min() > FEW_LEVELS:
        return False
    return bool(np.linalg.eigvalsh(point.rough_hessian()[fixed:, fixed:])[0] < WEAK)


def other_starts(position: Position) -> Iterator[Position]:
    """Rival minima give a variance's work to another, so each SD in turn starts large, and near zero."""
    for axis, (sd, error) in enumerate(zip(position.sds, position.errors, strict=True)):
        for start in [3 * max(position.widths.max(), 1), error / 100][: 2 if sd else 1]:
            sds = np.maximum(position.sds, position.errors / 3)
            sds[axis] = start
            yield position.with_sds(sds)


def best_minimum[P: Point](start: P, confirm: bool = True) -> P:
    first = best = minimize(start, confirm)
    for position in other_starts(first.position) if is_doubtful(first) else ():
        with suppress(NotConverged):
            if other := attempt(first, position):
                rival = minimize(other, confirm=False, known=first)
                best = rival if rival.deviance < best.deviance - best.rounding - 1e-8 else best
    return best if best is first else minimize(best, confirm)

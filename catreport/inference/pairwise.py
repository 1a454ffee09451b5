"""Differences between a factor's levels, within each combination of the other factors of a grid."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import cast

import numpy as np

from catreport.data.sample import Floats, Integers
from catreport.inference.estimates import Images, as_tests, as_verdicts, differences, images_of
from catreport.inference.grid import Grid
from catreport.inference.multiplicity import Comparisons
from catreport.inference.standardizing import Yardstick, paired_yardstick, pooled_yardstick, residual_yardstick
from catreport.results.model import Pair
from catreport.results.scale import Transform

Yardsticks = Mapping[str, Yardstick | None]  # by the field of their effect size


def pairs(grid: Grid, term: str, functions: Floats, with_d: bool = True) -> Iterator[Pair]:
    """`functions` has a row per cell of the grid."""
    fit, images = grid.fit, images_of(grid.fit, functions)
    yardsticks = {"d": residual_yardstick(fit), "cohens_d": pooled_yardstick(fit, grid.factors)} if with_d else {}
    for factor in grid.factors:
        yield from pairs_of_factor(grid, term, factor, images, fit.scale.ratio, yardsticks)


def pairs_of_factor(
    grid: Grid, term: str, factor: str, images: Images, back: Transform | None, yardsticks: Yardsticks
) -> Iterator[Pair]:
    fit, method, coding = grid.fit, grid.fit.plan.options.adjust, grid.fit.plan.codings[factor]

    def spread(first: Integers, second: Integers) -> Floats:
        return images.spread[first] - images.spread[second]

    k = len(coding.levels)
    if method == "dunnett":
        reference = coding.levels.index(coding.reference)
        versus, level = np.full(k - 1, reference), np.delete(np.arange(k), reference)
    else:
        versus, level = np.triu_indices(k, 1)
    cells = grid.along(factor)
    first, second = cells[:, level].ravel(), cells[:, versus].ravel()
    estimates = differences(fit, images, first, second)
    families = []
    for index, own in enumerate(cells):
        some = estimates[index * len(level) : (index + 1) * len(level)]
        tested = np.isfinite(some.se)
        rank = len(np.union1d(level[tested], versus[tested])) - 1
        families.append(Comparisons(some, method, rank, partial(spread, own[level], own[versus])))
    p = np.concatenate([family.p() for family in families])
    if fit.verdicts_only:
        tests = as_verdicts(estimates, p)
    else:
        multipliers = np.concatenate([family.multipliers(fit.plan.alpha) for family in families])
        tests = as_tests(estimates, multipliers, p, back)
    if yardsticks and fit.pairing:
        yardsticks = {**yardsticks, "d_z": paired_yardstick(fit, images.functions[first] - images.functions[second])}
    for field, yardstick in yardsticks.items():
        for pair, size in zip(tests, yardstick.measure(estimates, fit.plan.alpha) if yardstick else (), strict=False):
            cast(dict[str, object], pair)[field] = size
    names = [(coding.levels[one], coding.levels[other]) for one, other in zip(level, versus, strict=True)]
    rows = iter(tests)
    for own, family in zip(cells, families, strict=True):
        at = {name: value for name, value in grid.levels[own[0]].items() if name != factor}
        shared = {"at": at, "adjust": method, "family_size": len(family.members)}
        for (one, other), test in zip(names, rows, strict=False):
            yield cast(Pair, {"term": term, "factor": factor, "level": one, "versus": other, **shared, **test})

"""What a row of weights says about a factor's levels, read from the numbers alone."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

MOST_NAMED = 5  # more levels than this are named as a range or as "the others", where that is true
HIGHEST_TREND = 10


@dataclass(frozen=True)
class Blend:
    """Weights that sum to 1: one level, or a mean that is equal, in proportion to the counts, or otherwise weighted."""

    how: Literal["level", "equal", "sample", "weighted"]
    weights: dict[str, float]
    span: Literal["listed", "range", "others", "all"] = "listed"

    @property
    def levels(self) -> list[str]:
        return list(self.weights)


@dataclass(frozen=True)
class Difference:
    """`scale` × (`plus` − `minus`)."""

    plus: Blend
    minus: Blend
    scale: float = 1

    @property
    def is_half(self) -> bool:
        """One of two levels less their mean, which is more plainly said as half the difference between them."""
        return self.minus.span == "all" and self.minus.how == "equal" and len(self.minus.weights) == 2


@dataclass(frozen=True)
class Trend:
    """An orthogonal polynomial over the levels in their order."""

    degree: int
    evenly_spaced: bool
    weights: dict[str, float]


Reading = Blend | Difference | Trend


def close(first: Sequence[float], second: Sequence[float]) -> bool:
    return all(math.isclose(a, b, rel_tol=1e-7, abs_tol=1e-10) for a, b in zip(first, second, strict=True))


def is_contrast(weights: Mapping[str, float]) -> bool:
    return abs(sum(weights.values())) < 1e-7 * sum(map(abs, weights.values()))


def read(row: Mapping[str, float], counts: Mapping[str, float] | None = None, first: Sequence[float] = ()) -> Reading:
    """`row` has every level, in order. `first` is the coding's first contrast, which holds the spacing of trends."""
    size = max(map(abs, row.values()))
    weighed = sorted((level for level, weight in row.items() if abs(weight) > 1e-10 * size), key=row.__getitem__)
    if len(row) > 3 and len(weighed) == 2 and close([row[level] for level in weighed], [-1, 1]):  # by far the commonest
        return Difference(Blend("level", {weighed[1]: 1}), Blend("level", {weighed[0]: 1}))
    row = {level: weight if abs(weight) > 1e-10 * size else 0.0 for level, weight in row.items()}
    if not is_contrast(row):
        return _blend(row, counts)
    if deviation := _deviation(row, counts):
        return deviation
    scale = sum(weight for weight in row.values() if weight > 0)
    plus, minus = ({level: max(0, sign * weight / scale) for level, weight in row.items()} for sign in (1, -1))
    # A level that weighs exactly 1 is always named.
    abridge = [not any(close([weight * scale], [1]) for weight in side.values()) for side in (plus, minus)]
    whole = all(row.values())
    difference = Difference(
        _blend(plus, counts, abridge[0], whole), _blend(minus, counts, abridge[1], whole), round(scale, 10)
    )
    uneven = "weighted" in (difference.plus.how, difference.minus.how)
    if len(row) > 2 and (uneven or close([math.hypot(*row.values())], [1])):
        return _trend(row, first) or difference
    return difference


def _blend(
    row: Mapping[str, float], counts: Mapping[str, float] | None, abridge: bool = True, whole: bool = False
) -> Blend:
    weights = {level: weight for level, weight in row.items() if weight}
    values, size = list(weights.values()), len(weights)
    if close(values, [1 / size] * size):
        if size == 1:
            return Blend("level", weights)
        how: Literal["equal", "sample"] = "equal"
    elif counts and close(values, _shares([counts[level] for level in weights])):
        how = "sample"
    else:
        return Blend("weighted", weights)
    if size == len(row):
        return Blend(how, weights, "all")
    if abridge and whole and size == len(row) - 1 > 2:
        return Blend(how, weights, "others")
    start = list(row).index(next(iter(weights)))
    in_a_run = list(row)[start : start + size] == list(weights)
    return Blend(how, weights, "range" if abridge and in_a_run and size > MOST_NAMED else "listed")


def _shares(values: Sequence[float]) -> list[float]:
    total = sum(values)
    return [value / total for value in values]


def _deviation(row: Mapping[str, float], counts: Mapping[str, float] | None) -> Difference | None:
    """One level less the mean of them all."""
    top = max(row, key=row.__getitem__)
    rest = _blend({level: (level == top) - weight for level, weight in row.items()}, counts)
    return Difference(Blend("level", {top: 1}), rest) if rest.span == "all" else None


def _trend(row: Mapping[str, float], first: Sequence[float]) -> Trend | None:
    target = _unit(list(row.values()))
    for evenly_spaced, scores in ((True, range(len(row))), (False, first or target)):
        if any(later <= earlier + 1e-9 for earlier, later in pairwise(scores)):
            continue
        basis = [_unit([1.0] * len(row))]
        for degree in range(1, min(len(row), HIGHEST_TREND + 1)):
            vector = [score * value for score, value in zip(scores, basis[-1], strict=True)]
            for earlier in basis:
                overlap = sum(a * b for a, b in zip(vector, earlier, strict=True))
                vector = [a - overlap * b for a, b in zip(vector, earlier, strict=True)]
            basis.append(_unit(vector))
            if math.dist(basis[-1], target) < 1e-6:
                return Trend(degree, evenly_spaced, dict(row))
    return None


def _unit(vector: Sequence[float]) -> list[float]:
    length = math.hypot(*vector)
    return [value / length for value in vector]

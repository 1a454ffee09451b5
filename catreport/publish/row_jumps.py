"""Changes in a model's rows that are more likely a broken extract than a week's news."""

import math
from collections.abc import Iterator

from catreport.results.model import ModelResults

FALL, RISE = 0.1, 0.5  # of the earlier count: data grows of itself, but seldom shrinks
MISSING_POINTS = 0.05
MISSING_ERRORS = 2  # in a small sample, the share that is missing moves by chance


def jumps(old: ModelResults, new: ModelResults) -> Iterator[tuple[str, float, float]]:
    """Each of "read", "missing" and "used" that jumped, with its old and new count or share."""
    if "withheld" in old["flow"] or "withheld" in new["flow"]:
        yield from [("used", old["n"], new["n"])] if has_jumped(old["n"], new["n"]) else ()
        return
    read = old["flow"]["read"], new["flow"]["read"]
    if has_jumped(*read):
        yield "read", *read
    (dropped, rows), (now_dropped, now_rows) = (
        (each["n_dropped"], each["n_dropped"] + each["n"]) for each in (old, new)
    )
    pooled = (dropped + now_dropped) / (rows + now_rows)
    error = math.sqrt(pooled * (1 - pooled) * (1 / rows + 1 / now_rows))
    if abs(now_dropped / now_rows - dropped / rows) >= max(MISSING_POINTS, MISSING_ERRORS * error):
        yield "missing", dropped / rows, now_dropped / now_rows
    elif not has_jumped(*read) and has_jumped(old["n"], new["n"]):
        yield "used", old["n"], new["n"]


def has_jumped(old: int, new: int) -> bool:
    return not -FALL < (new - old) / old < RISE

"""Where a numeric predictor's values lie, also when `privacy` withholds its range."""

from collections.abc import Mapping
from typing import Any

from catreport.results.model import AtomInfo, NumericInfo

MOST_OF_SPAN = 0.8
MOST_OF_SAMPLE = 0.9


def extent(numeric: Mapping[str, Any]) -> tuple[float, float]:
    """A number's range, or what stands in for it."""
    low, high = numeric.get("inner") or (numeric["min"], numeric["max"])
    return low, high


def origin_of(atom: AtomInfo, numeric: NumericInfo) -> float:
    """The column's value, in the file's units, at which an atom is zero."""
    return numeric["center"] + numeric["divisor"] * (atom["function"] or "").startswith("log")


def is_signed(numeric: Mapping[str, Any]) -> bool:
    return bool(numeric.get("signed", extent(numeric)[0] < 0))


def is_extrapolated(region: Mapping[str, Any]) -> bool:
    """A boundary, or much of the sample or of a significant span, lies where only one of two groups was observed."""
    if not (overlap := region.get("overlap")):
        return bool(region.get("extrapolated"))
    inner = {span[end] for span in region["spans"] for end in ("low", "high")} - {region["low"], region["high"]}
    shared = (
        (min(span["high"], overlap["high"]) - max(span["low"], overlap["low"]), span["high"] - span["low"])
        for span in region["spans"]
    )
    return (
        overlap["share"] < MOST_OF_SAMPLE
        or any(not overlap["low"] <= each <= overlap["high"] for each in inner)
        or any(length < MOST_OF_SPAN * whole for length, whole in shared)
    )

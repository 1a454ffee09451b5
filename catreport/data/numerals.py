"""Numbers as people write them: with either decimal mark, grouped digits, a true minus or a currency sign."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from catreport.data.cell_values import Mask, tidied
from catreport.data.readers.table import Decimal
from catreport.data.sample import Floats

SIGN = "[$€£¥₹%]"
GROUPED_BY_DOTS = r"^[+-]?([1-9]\d{0,2}\.\d{3}|\d{1,3})$"


def _form(decimal: str, group: str) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+|[1-9]\d?(,\d\d)+,\d{{3}})"
    return rf"(?i)^[+-]?(({whole}([{decimal}]\d*)?|[{decimal}]\d+)(e[+-]?\d+)?|inf|infinity)$"


FORMS: dict[Decimal, str] = {"point": _form(".", ","), "comma": _form(",", ".")}


@dataclass(frozen=True)
class Reading:
    numbers: Floats  # NaN for a value that is skipped or no number
    plain: Any  # each number as plain text, with a point and no grouping
    sign: str | None = None  # the currency or percent sign that the values carry
    two_ways: Mask | None = None  # where either decimal mark reads the whole column: the values that they differ on


def read_numbers(values: Any, skipped: Mask, decimal: Decimal | None, dots_may_group: bool) -> Reading:
    if skipped.any():
        values = pc.if_else(skipped, pa.scalar(None, values.type), values)
    if values.type != pa.string():
        return Reading(_floats(values), values)
    return (
        (decimal != "comma" and _read_plain(values, ".", doubtful=decimal is None and dots_may_group))
        or (decimal != "point" and _read_plain(values, ",", doubtful=decimal is None))
        or _read_written(values, decimal)
    )


def numbers_in(names: Sequence[str]) -> Floats | None:
    """The names as numbers, if they all are. One that reads two ways is NaN."""
    reading = read_numbers(pa.array(names, pa.string()), np.zeros(len(names), bool), None, False)
    if np.isnan(reading.numbers).any():
        return None
    return reading.numbers if reading.two_ways is None else np.where(reading.two_ways, np.nan, reading.numbers)


def _read_plain(values: Any, mark: str, doubtful: bool) -> Reading | None:
    """A column whose numbers hold nothing but one mark, which needs no pattern to read."""
    if mark == "," and pc.any(pc.match_substring(values, ".")).as_py():
        return None
    plain = values if mark == "." else pc.replace_substring(values, ",", ".")
    try:
        _floats(plain[:16])  # a cast takes long to fail on much text
        numbers = _floats(plain)
    except pa.ArrowInvalid:
        return None
    if doubtful and not (np.abs(numbers) >= 1000).any() and matches(plain, GROUPED_BY_DOTS, True).all():
        marked = matches(plain, r"\.")
        return Reading(numbers, plain, two_ways=marked if marked.any() else None)
    return Reading(numbers, plain)


def _read_written(values: Any, decimal: Decimal | None) -> Reading:
    values, sign = _without_sign(pc.replace_substring_regex(tidied(values), "^[−–] ?", "-"))
    fits = {mark: matches(values, form) for mark, form in FORMS.items() if decimal in (None, mark)}
    best = max(fits, key=lambda mark: int(fits[mark].sum()))
    plain = pc.if_else(fits[best], values, pa.scalar(None, pa.string()))
    marked = matches(plain, "[.,]")
    two_ways = decimal is None and marked.any() and all(fit[fits[best]].all() for fit in fits.values())
    plain = pc.replace_substring_regex(plain, "[, '’]" if best == "point" else "[. '’]", "")
    plain = pc.replace_substring(plain, ",", ".")
    return Reading(_floats(plain), plain, sign, marked if two_ways else None)


def _without_sign(values: Any) -> tuple[Any, str | None]:
    """A sign is dropped only where every value has the same one: 5% beside 0.05 is no column of numbers."""
    signed = matches(values, SIGN)
    if not signed.any():
        return values, None
    sign = re.findall(SIGN, values[int(np.argmax(signed))].as_py())[0]
    if not (matches(values, f"[{sign}]") == matches(values, r"\d")).all():
        return values, None
    return pc.replace_substring_regex(values, f"^(-?)[{sign}] ?| ?[{sign}]$", r"\1"), sign


def matches(values: Any, pattern: str, if_null: bool = False) -> Mask:
    return np.asarray(pc.match_substring_regex(values, pattern).fill_null(if_null))


def _floats(values: Any) -> Floats:
    return np.array(values.cast(pa.float64(), safe=False), dtype=np.float64)

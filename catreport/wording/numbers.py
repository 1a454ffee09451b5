"""The one number formatter, by APA's rules. Verdicts are reached before rounding, and never from these strings."""

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Any

from catreport.results.extents import extent
from catreport.wording.text import RAISED

DASH = "—"  # what cannot be estimated
WITHHELD = "[withheld]"  # under `privacy`
STARS = (0.05, 0.01, 0.001)
MOST_DECIMALS = 7  # a number that needs more is written with a power of ten
ROUNDING = Context(prec=60, rounding=ROUND_HALF_UP)
YEARS = (1500, 2200)
WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def _rounded(value: float, decimals: int) -> Decimal:
    # Going by 15 digits sheds binary noise, so that 2.675 rounds up as it would on paper.
    return ROUNDING.quantize(Decimal(f"{value:.15g}"), Decimal(1).scaleb(-decimals))


def _decimals_to_show(value: float, digits: int) -> int:
    return digits - 1 - math.floor(math.log10(abs(value))) if value else 0


def _fixed(value: float, decimals: int) -> str:
    rounded = _rounded(value, decimals)
    return f"{'−' if rounded < 0 else ''}{abs(rounded):,f}"


def number(value: float | None, decimals: int = 2) -> str:
    """With thousands marks and a true minus, and no sign on a zero."""
    if value is None or not math.isfinite(value):
        return DASH
    if abs(value) >= 1e12 or (decimals > MOST_DECIMALS and 0 < abs(value) < 1e-4):
        mantissa, exponent = f"{value:.2e}".split("e")
        return f"{mantissa.replace('-', '−')} × 10{_fixed(int(exponent), 0).translate(RAISED)}"
    return _fixed(value, decimals)


def bounded(value: float | None, decimals: int = 2) -> str:
    """A quantity that cannot exceed 1, without its leading zero."""
    text = number(value, decimals)
    return text.replace("0.", ".", 1) if text.lstrip("−").startswith("0.") else text


def share(value: float | None, decimals: int = 2) -> str:
    """R², η² or a correlation, with the digits that it takes not to pass for 1, or for 0 down to .001."""
    decimals = _decimals_to_avoid(value, max(decimals, 2), (-1, 1))
    return bounded(value, max(decimals, 3) if value and 0.0005 <= abs(value) < 0.005 else decimals)


def explained(value: float | None, decimals: int = 2) -> str:
    """A share of variance, which may be too small to show."""
    return "< .001" if value and 0 < value < 0.0005 else share(value, decimals)


def decimals_for(value: float | None, decimals: int = 2, digits: int = 2) -> int:
    """At least `decimals`, and enough for so many significant digits of the value."""
    return max(decimals, _decimals_to_show(value or 0, digits))


def amount(value: float | None, decimals: int = 2, digits: int = 2) -> str:
    """A lone value in the data's units, which keeps its digits however small it is."""
    return number(value, decimals_for(value, decimals, digits))


def _at_most(decimals: int, spread: float | None) -> int:
    """The usual two decimals shrink where three digits of an error or SD need fewer. More are the user's wish."""
    return min(decimals, max(0, _decimals_to_show(spread, 3))) if spread and decimals <= 2 else decimals


def decimals_for_spread(sd: float | None, decimals: int = 2) -> int:
    """For a mean and its SD, of which the mean is the more precise."""
    return max(_at_most(decimals, sd and sd / 10), _decimals_to_show(sd or 0, 2))


def tally(value: float | None) -> str:
    """A count, which is None where `privacy` withholds it."""
    return WITHHELD if value is None else count(value)


def of_column(value: float, column: Mapping[str, Any], decimals: int = 2) -> str:
    """A value in a numeric column's own units. A year takes no comma."""
    text = number(value, decimals_for_spread(column["sd"], decimals))
    return text.replace(",", "") if _is_years(column) else text


def _is_years(column: Mapping[str, Any]) -> bool:
    low, high = extent(column)
    return bool(column["whole"] and YEARS[0] <= low <= high <= YEARS[1])


def rough_in(value: float, column: Mapping[str, Any]) -> str:
    """As `rough`, where the column shows whether the value is a year."""
    return count(int(value)) if value >= 1000 and value == int(value) and not _is_years(column) else rough(value)


def exact(value: float) -> str:
    """A value that was typed or counted, without padding."""
    exponent = int(Decimal(f"{value:.10g}").normalize().as_tuple().exponent)
    text = number(value, max(0, -exponent))
    return text.replace(",", "") if YEARS[0] <= value <= YEARS[1] and exponent >= 0 else text  # very likely a year


def rough(value: float) -> str:
    """A value from the data: as it is if that is short, else rounded."""
    return min(exact(value), amount(value), key=len)


def weight(value: float) -> str:
    """A contrast's weight or code: whole, a simple fraction, or else to three digits."""
    fraction = Fraction(value).limit_denominator(100)
    if abs(fraction - value) < 1e-9:
        return str(fraction).replace("-", "−")
    return amount(value, 3)


def count(value: float) -> str:
    return f"{round(value):,}"


def words(value: int) -> str:
    """A count in running text: words up to nine."""
    return WORDS[value] if 0 <= value < len(WORDS) else count(value)


def degrees(value: float | None) -> str:
    """Degrees of freedom, which take no thousands marks."""
    return DASH if value is None else number(value, 0 if abs(value - round(value)) < 0.005 else 2).replace(",", "")


def percent(proportion: float | None, decimals: int = 1) -> str:
    """Without the sign. Only nothing is 0 and only everything is 100."""
    if proportion is None:
        return DASH
    while decimals < 6 and 0 < proportion < 1 and _rounded(100 * proportion, decimals) in (0, 100):
        decimals += 1
    return number(100 * proportion, decimals)


def as_percentage(proportion: float | None) -> str:
    """A probability, as the share of people that it is."""
    return DASH if proportion is None else f"{percent(proportion)}%"


def in_points(row: Mapping[str, Any]) -> dict[str, Any]:
    """A difference between proportions, in percentage points."""
    return {**row, **{field: row[field] and 100 * row[field] for field in ("estimate", "se", "ci_low", "ci_high")}}


def confidence(alpha: float) -> str:
    """The intervals' level, such as "95%"."""
    return f"{exact(100 * (1 - alpha))}%"


def threshold(alpha: float) -> str:
    """A significance level, such as ".05"."""
    return bounded(alpha, max(2, len(exact(alpha)) - 2))


def p_value(p: float | None, alpha: float = 0.05, stars: bool = False) -> str:
    """For a table: ".021" or "< .001". It takes the digits needed to stay on its own side of every threshold."""
    if p is None:
        return DASH
    floor = min(0.001, alpha)
    if p < floor:
        return f"< {threshold(floor)}"
    if p > 0.999:
        return "> .999"
    marks = (alpha, *STARS) if stars else (alpha,)
    decimals = max(3, _decimals_to_show(p, 1))
    while decimals < 15 and any(_side(float(_rounded(p, decimals)), mark) != _side(p, mark) for mark in marks):
        decimals += 1
    return _fixed(p, decimals).removeprefix("0")


def _side(value: float, mark: float) -> int:
    return (value > mark) - (value < mark)


def related(text: str) -> str:
    """What follows a symbol in a sentence: "= .021" or "< .001"."""
    return text if text[0] in "<>" else f"= {text}"


def asterisks(p: float | None) -> str:
    return "" if p is None else "*" * sum(p < mark for mark in STARS)


def column_decimals(rows: Iterable[Mapping[str, Any]], decimals: int = 2, null: float = 0) -> int:
    """The decimals for estimates in one unit: two digits of the largest, and one of the typical interval's width."""
    limits = [(row["ci_low"], row["ci_high"]) for row in rows if None not in (row["ci_low"], row["ci_high"])]
    if not limits:
        return decimals
    largest = max(abs(limit - null) for pair in limits for limit in pair)
    width = sorted(high - low for low, high in limits)[len(limits) // 2]
    # A ratio's interval can be wide above, though its estimate is small.
    spread = min(width / 4, *(low for low, _ in limits)) if null else width / 4
    return max(_at_most(decimals, spread), _decimals_to_show(largest, 2), _decimals_to_show(width / 4, 1))


def row_decimals(row: Mapping[str, Any], decimals: int = 2, null: float = 0) -> int:
    """The decimals for one estimate, so that neither it nor a limit passes for the `null` value (1 for a ratio)."""
    least = column_decimals([row], decimals, null)
    avoid = {"estimate": (0, null), "ci_low": (null,), "ci_high": (null,)}
    return max(_decimals_to_avoid(row[key], least, values) for key, values in avoid.items())


def _decimals_to_avoid(value: float | None, decimals: int, values: tuple[float, ...]) -> int:
    """A difference that three further decimals would not show is taken for rounding error."""
    if value is None or not abs(value) < 1e12:
        return decimals
    return next((more for more in range(decimals, decimals + 4) if _rounded(value, more) not in values), decimals)


def probability(value: float | None, decimals: int = 2) -> str:
    """With the digits that it takes not to pass for an impossibility or a certainty."""
    return bounded(value, _decimals_to_avoid(value, max(decimals, 2), (0, 1)))


def interval(row: Mapping[str, Any], decimals: int, is_probability: bool = False) -> str:
    """The limits in brackets. One that keeps zero out is not rounded to zero."""
    low, high = row["ci_low"], row["ci_high"]
    if low is None or high is None:
        return DASH
    if is_probability:
        return f"[{probability(low, decimals)}, {probability(high, decimals)}]"
    hidden = [low * high > 0 and abs(end) < 0.5 * 10**-decimals for end in (low, high)]
    ends = (
        amount(end, decimals, 1) if lost else number(end, decimals)
        for end, lost in zip((low, high), hidden, strict=True)
    )
    return "[{}, {}]".format(*ends)


def with_interval(row: Mapping[str, Any], decimals: int) -> str:
    """Such as "0.94 [0.65, 1.35]"."""
    value = number(row["estimate"], decimals)
    return value if row["estimate"] is None else f"{value} {interval(row, decimals)}"


def share_limits(limits: Sequence[float | None] | None, decimals: int = 2) -> str:
    """The interval of R², η² or ω²."""
    if not limits or None in limits:
        return DASH
    return "[{}, {}]".format(*(share(end, decimals) for end in limits))

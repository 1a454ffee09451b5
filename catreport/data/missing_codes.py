"""What passes for a value and may stand for none: an all-nines code, a "Don't know", or NA among regions."""

import re
from collections.abc import Sequence

import numpy as np

from catreport.data.sample import Floats, Integers

ALL_NINES = re.compile(r"-?9+(\.9+)?")
# What codebooks put beside 999, such as 998 and 777.
COMPANION = re.compile(r"-?(9+(\.9*)?[5-9]|9\.9+|9|77+|88+)|-[1-8]|[78]")
NO_ANSWER = re.compile(
    r"(?:^\W*|[/(,;:] ?| or |\d\W+)(?:i )?("
    r"do(?:es)?(?: ?n.?t| not) (?:know|remember|recall|apply)|can(?:.?t| ?not) (?:say|choose|remember|tell)"
    r"|(?:(?:would )?rather|prefers?) not|(?:system |item |user.)?missing|refus(?:ed|al|é|e)?|declined?|skipped"
    r"|no (?:answer|response|opinion|data)|non.?response|unknown|unsure"
    r"|not (?:sure|known|applicable|asked|answered|ascertained|stated|reported|available|recorded)|inapplicable"
    r"|(?:dk|dna|iap|n/?a|nsp|k\. ?a)(?![\w -])|wei(?:ss|ß) nicht|keine angabe|ne sai[st] pas|no sabe|weet niet"
    r")\b"
)
UPPER_CASE_CODE = re.compile(r"[A-Z]{2,}([ &/_-]+[A-Z]+)*")
ANSWERS_IN_CAPITALS = {"TRUE", "FALSE", "YES", "NO", "MALE", "FEMALE"}


def no_answers(labels: Sequence[str]) -> list[str]:
    """Those of a variable's labels that mean no answer. "No response" is an answer beside "Partial response"."""
    found = {label: NO_ANSWER.search(label.casefold()) for label in labels}
    words = {word for label, match in found.items() if not match for word in re.findall(r"\w+", label.casefold())}
    return [label for label, match in found.items() if match and match[1].split()[-1] not in words - {"not"}]


def are_upper_case_codes(values: Sequence[str]) -> bool:
    """As regions, countries and genotypes are written, so that NA may be one more."""
    codes = sum(bool(UPPER_CASE_CODE.fullmatch(value)) and value not in ANSWERS_IN_CAPITALS for value in values)
    return codes > 0 and 2 * codes >= len(values)


def far_codes(numbers: Floats, rows: Integers) -> list[float]:
    """The all-nines codes that stand far apart from the other numbers, and their companions. Each number has `rows`."""
    finite = np.isfinite(numbers)
    ends = numbers.min(where=finite, initial=np.inf), numbers.max(where=finite, initial=-np.inf)
    if not any(_is(COMPANION, end) for end in ends):
        return []
    values, places = np.unique(numbers[finite], return_inverse=True)
    counts = np.bincount(places, rows[finite])
    # A code at one end would widen the range by which the other end is judged, so both are tried together.
    for start in range(_codes_at_start(values), -1, -1):
        for end in range(len(values) - _codes_at_start(values[::-1]), len(values) + 1):
            sides = [side for side in (slice(0, start), slice(end, None)) if len(values[side])]
            rest, others = values[start:end], counts[start:end].sum()
            if sides and len(rest) > 1 and all(_is_far(values[s], counts[s].sum(), rest, others) for s in sides):
                return [float(code) for side in sides for code in values[side]]
    return []


def _is(form: re.Pattern[str], number: float) -> bool:
    return bool(form.fullmatch(f"{number:.15g}"))


def _codes_at_start(values: Floats) -> int:
    return next((place for place, value in enumerate(values) if not _is(COMPANION, value)), len(values))


def _is_far(codes: Floats, times: float, rest: Floats, rows: float) -> bool:
    """`codes` lie on one side of `rest`, and fill `times` rows beside its `rows`."""
    nines = [code for code in codes if _is(ALL_NINES, code)]
    if not nines:
        return False
    if codes[-1] < 0 <= rest[0]:  # nothing else is negative, however wide the range is
        is_scale = codes.tolist() == [*range(-9, 0)]  # no codebook uses all nine
        return not is_scale and bool(nines[0] < -9 or times > 1 or rows >= 20)
    if nines == [9] and max(4 * times, 10) > rows:  # one arm of a design, as of doses 0, 1, 2 and 9, or too few rows
        return False
    if all(f"{value:.15g}".endswith("9") for value in rest[-3:]) and len(rest) <= rows / 2:  # prices
        return False
    gap = max(codes[0] - rest[-1], rest[0] - codes[-1])
    # Scores of 88, 96 and 99 are as far from each other as from the rest.
    widest = max(np.diff(rest).max(), np.ptp(codes) / 2 if len(nines) < len(codes) else 0)
    # A lone value may be the tail of its column. One that recurs beyond a gap is no tail.
    return bool(gap >= np.ptp(rest) / min(times / len(codes), 5) and gap > 3 * widest)

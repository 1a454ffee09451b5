"""The order of levels whose words give one: a familiar scale, or ranges of numbers."""

import re
from collections.abc import Sequence
from typing import Any

from catreport.config.spelling import fold

# Steps run from low to high, and `/` parts the wordings of one step.
SCALES = (
    "none, very low, low/lo, medium/med/mid/middle/moderate, high/hi, very high",
    "none/absent, minimal, mild/slight, moderate, severe, very severe",
    "very small, small, medium/midsize, large, very large",
    "never, almost never/very rarely, rarely/seldom, occasionally, sometimes, about half the time, often/frequently, "
    "very often, usually/most of the time, almost always, always",
    "terrible/very poor/very bad, poor/bad, fair/average, good, very good, excellent",
    "not at all, a little/slightly, somewhat, moderately, quite a bit/quite, very/a lot/very much, extremely",
    "much worse, worse, same/no change/unchanged/about the same, better, much better",
    "too little, about right, too much",
    "baseline/pre/pretest/pre-test/before, mid/during, post/posttest/post-test/after, follow-up/followup/follow up",
    *(
        f"extremely {no}, strongly {no}/very {no}, {no}/moderately {no}, somewhat {no}, slightly {no}, "
        f"neutral/undecided/neither {yes} nor {no}/neither {no} nor {yes}, "
        f"slightly {yes}, somewhat {yes}, {yes}/moderately {yes}, strongly {yes}/very {yes}, extremely {yes}"
        for no, yes in (("disagree", "agree"), ("dissatisfied", "satisfied"), ("unlikely", "likely"))
    ),
)
STEPS = [{word: at for at, step in enumerate(scale.split(", ")) for word in step.split("/")} for scale in SCALES]
NUMBER = r"[$€£]?(?P<number>-?\d+(,\d{3})*(\.\d+)?)"
BELOW = r"<=?|≤|under|below|less than|fewer than|up to|younger than"
ABOVE = r">=?|≥|over|above|more than|greater than|at least|older than"
AMOUNT = re.compile(rf"((?P<below>{BELOW})|(?P<above>{ABOVE}))? ?{NUMBER}.*")
BOUND = re.compile(
    rf"({BELOW}|{ABOVE}) ?[$€£]?-?[.\d].*"
    r"|[$€£]?-?\d[\d.,]* ?(\w+ )?"
    r"(\+( ?[^\W\d]+)?|plus|(or|and|&) (over|above|more|older|higher|up|under|below|less|fewer|younger))"
)


def is_bound(value: str) -> bool:
    """As `90 or over` and `<5` are, which tell something of a number and so are not missing."""
    return bool(BOUND.fullmatch(fold(value)))


def in_order(levels: Sequence[str]) -> list[str] | None:
    """None unless each level has a place of its own."""
    words = [fold(level) for level in levels]
    readings: list[list[Any]] = [[steps.get(word) for word in words] for steps in STEPS]
    readings.append([*map(_amount, words)])
    for places in readings:
        if None not in places and len({*places}) == len(levels):
            return [level for _, level in sorted(zip(places, levels, strict=True))]
    return None


def _amount(word: str) -> tuple[float, int] | None:
    if not (found := AMOUNT.fullmatch(word)):
        return None
    side = -1 if found["below"] else int(bool(found["above"]) or is_bound(word))
    return float(found["number"].replace(",", "")), side

"""Data whose truth is known, and ways to read a report of it.

Each row has a twin with the opposite error, so a fit returns exactly the numbers that went in.
"""

import re
from itertools import product

import pandas as pd
import pytest

X = [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]
DOSES = {"dose": {"levels": ["low", "medium", "high"]}}
GRADES = {"y": {"levels": ["poor", "fair", "good"]}}
FULL = {"detail": "full"}


def both(names, *words):
    """The words for a positive sign, then those for a negative one."""
    cases = [(sign, *([each] if isinstance(each, str) else each)) for sign, each in zip((1, -1), words, strict=True)]
    return pytest.mark.parametrize(f"sign, {names}", cases, ids=["plus", "minus"])


HIGHER = both("word", "higher", "lower")
INCREASED = both("word", "increased", "decreased")


def signed(value):
    return f"{value:.2f}".replace("-", "−")


def exact(mean, **columns):
    """Every combination of the columns' values, with an outcome whose mean there is `mean` of them."""
    errors = [-1, -0.5, 0.5, 1]
    rows = [dict(zip(columns, values, strict=True)) for values in product(*columns.values())]
    return pd.DataFrame([{**row, "y": mean(**row) + error} for row in rows for error in errors])


def arms(*means):
    by_arm = dict(zip("ABCDEFGHIJKLMNOPQRST", means, strict=False))
    return exact(lambda arm: by_arm[arm], arm=by_arm)


def tallied(**counts):
    """Rows from each arm's count of each outcome."""
    return pd.DataFrame([{"arm": arm, "y": y} for arm, of in counts.items() for y, n in of.items() for _ in range(n)])


def figure(report, key):
    [found] = [block for block in report.document.blocks if hasattr(block, "alt") and block.key == key]
    return found


def alt(report, key):
    return " ".join(figure(report, key).alt.split())


def says(text, *pieces):
    """One sentence holds these pieces, in this order."""
    assert re.search(r"(?:(?!\. [A-Z]).)*".join(map(re.escape, pieces)), text), f"{pieces} not in:\n{text}"

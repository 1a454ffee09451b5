"""What imputation cost the focal coefficients, and where the complete cases disagree with them."""

from collections.abc import Collection, Iterable
from math import ceil

from catreport.claims.judging import Judge
from catreport.results.tables import Row

MOST_UNSTEADY = 0.02  # the share of a variance that may be due to the number of copies


def focal_coefficients(judge: Judge, without: Collection[str] = ()) -> dict[int, Row]:
    """By their places. The intercept counts only where there is no other."""
    every: dict[int, Row] = dict(enumerate(judge.model["coefficients"]))
    slopes = {index: row for index, row in every.items() if row["term"] not in ("Intercept", *without)}
    return {index: row for index, row in slopes.items() if judge.is_focal(judge.term_columns[row["term"]])} or every


def copies_needed(judge: Judge, rows: Iterable[Row]) -> int | None:
    """In tens, if there are too few. The part of the FMI that is due to few df is no reason for more."""
    parts = [(row["fmi"], 2 / (row["df"] + 3)) for row in rows if row["fmi"] is not None]
    needed = max(((fmi - own) / (1 - own) for fmi, own in parts), default=0) / MOST_UNSTEADY
    return 10 * ceil(needed / 10) if needed > judge.model["imputation"]["copies"] else None


def disputed_terms(judge: Judge) -> list[str]:
    """Those with a coefficient whose estimate in each analysis lies outside the other's interval."""

    def is_outside(one: Row, other: Row) -> bool:
        return other["ci_low"] is not None and not other["ci_low"] <= one["estimate"] <= other["ci_high"]

    terms = (
        row["term"]
        for analysis in judge.model["sensitivity"]
        if "coefficients" in analysis
        for index, row in focal_coefficients(judge).items()
        if (other := analysis["coefficients"][index]) and None not in (row["estimate"], other["estimate"])
        if row["term"] != "Intercept" and is_outside(row, other) and is_outside(other, row)
    )
    return list(dict.fromkeys(terms))

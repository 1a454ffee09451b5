"""Do the findings hold? The inference is done again in each way that the checks call for."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import numpy as np
from scipy.special import ndtr

from catreport.errors import InputError
from catreport.fit.checks import thresholds
from catreport.fit.estimator import Fit, SecondAnalysis
from catreport.fit.rank import TOLERANCE
from catreport.inference.term_tests import hypothesis_of
from catreport.inference.tested import Tested, tested_tables
from catreport.results.model import Change, Sensitivity, Test
from catreport.results.tables import TABLES, Row, have_one_p, key_of, rows_of

TEST_FIELDS = tuple(Test.__annotations__)


def sensitivity(fit: Fit, tables: Tested) -> Iterator[Sensitivity]:
    for analysis in fit.diagnosis.second_analyses(fit.diagnosis.checks) if fit.diagnosis else ():
        found = Sensitivity(
            check=analysis.check,
            method=analysis.method,
            rows=analysis.rows,
            possible=False,
            compared=0,
            changes=[],
            within_chance=[],
        )
        try:
            second = Fit(fit.plan, fit.link, fit.errors, analysis.estimator(), verdicts_only=True)
            again = tested_tables(second)
        except InputError:
            yield found
            continue
        found["possible"] = True
        for table in (name for name, kind in TABLES.items() if kind.has_verdicts):
            compare(found, Rerun(analysis, fit, second), table, tables, again)
        if analysis.check is None:
            by_key = {
                key_of(row): {key: row[key] for key in TEST_FIELDS if key in row}
                for row in rows_of(again, "coefficients")
            }
            found["coefficients"] = [cast(Test | None, by_key.get(key_of(row))) for row in tables["coefficients"]]
        yield found


@dataclass(frozen=True)
class Rerun:
    analysis: SecondAnalysis
    first: Fit
    second: Fit

    def is_telling(self, before: Row, after: Row, rivals: int) -> bool:
        """Where the check did not fail, a verdict may change merely because the second method has less power.

        So only a lost finding counts, and only if its own variance rose by more than chance would make it, among the
        significant `rivals` of its table, or if it is far from significant without the rows that were named.
        """
        if self.analysis.failed:
            return True
        alpha = self.first.plan.alpha
        if before["p"] >= alpha or after.get("p") is None or "df_untested" in after:
            return False
        if self.analysis.rows:
            is_tiny = self.first.plan.sample.n - self.first.design.rank < thresholds.TINY_SAMPLE
            return not is_tiny and after["p"] > thresholds.FAR_FROM_SIGNIFICANT * alpha
        if "se" in before:
            ratio, df, level = (after["se"] / before["se"]) ** 2, "df", thresholds.ESTIMATE_LOST_BY_CHANCE
        else:
            ratio, df, level = self.variance_ratio(before["term"]), "df_resid", thresholds.TERM_LOST_BY_CHANCE
        # The log of a variance on ν df has a variance near 2 / ν, and the pooled one is part of the other.
        chance = 2 / (after[df] or np.inf) - 2 / (before[df] or np.inf)
        return bool(ndtr(-np.log(ratio) / np.sqrt(max(chance, TOLERANCE))) < level / rivals)

    def variance_ratio(self, name: str) -> float:
        """Its mean over the directions of a term's test."""
        [term] = (term for term in self.first.design.terms if term.name == name)
        tested = hypothesis_of(self.first, term).tested
        first, second = (tested @ fit.estimator.spread for fit in (self.first, self.second))
        return float(np.sum(np.linalg.lstsq(first @ first.T, second)[0] * second) / len(tested))


def compare(found: Sensitivity, rerun: Rerun, table: str, tables: Tested, again: Tested) -> None:
    alpha, before, after = rerun.first.plan.alpha, rows_of(tables, table), rows_of(again, table)
    if rerun.first.design.terms != rerun.second.design.terms:  # rows that are left out may take a term with them
        by_key = {key_of(row): row for row in after}
        after = [by_key.get(key_of(row), {}) for row in before]
    judged = [
        (index, row, other)
        for index, (row, other) in enumerate(zip(before, after, strict=True))
        if row["p"] is not None
        and ("weights" not in row or is_conclusion(row))
        # The complete cases may lack a level, and then a term's test is of another hypothesis.
        and (rerun.analysis.check or table != "terms" or other.get("p") is None or other["df"] == row["df"])
    ]
    found["compared"] += len(judged)
    significant = sum(row["p"] < alpha for _, row, _ in judged)
    # One estimate may be all that its term's test asks about, and then it shares that test's fate.
    lost_terms = [tables["terms"][each["index"]] for each in found["changes"] if each["table"] == "terms"]
    for index, row, other in judged:
        estimate, statistic, p = (other.get(key) for key in ("estimate", "statistic", "p"))
        change = Change(table=table, index=index, estimate=estimate, statistic=statistic, p=p)
        if conclusion(row, alpha) == conclusion(other, alpha):
            if rerun.analysis.rows and has_moved(row, estimate, alpha):
                found.setdefault("moved", []).append(change)
        else:
            is_twin = any(term["term"] == row["term"] and have_one_p(term, row) for term in lost_terms)
            found["changes" if is_twin or rerun.is_telling(row, other, significant) else "within_chance"].append(change)


def has_moved(row: Row, estimate: float | None, alpha: float) -> bool:
    """Whether a finding's size rests on a few rows: it moves by an SE, and by enough to matter."""
    if estimate is None or row["p"] >= alpha:
        return False
    return bool(abs(estimate - row["estimate"]) > max(row["se"], thresholds.MOVED * abs(row["estimate"])))


def is_conclusion(coefficient: Row) -> bool:
    """A mean's test is no finding. A slope, a pair and a planned contrast are each judged in a table of their own."""
    compared = [levels for name in coefficient["own"] if (levels := len(coefficient["weights"][name])) > 1]
    if len(compared) + len(coefficient["per"]) > 1:
        return not (compared == [2] and len(coefficient["per"]) == 1) or bool(coefficient["planned"])
    return bool(compared) and compared != [2] and not coefficient["planned"]


def conclusion(row: Row, alpha: float) -> int:
    """The sign of a significant estimate, or 0."""
    if row.get("p") is None or row["p"] >= alpha:
        return 0
    return 1 if row.get("estimate", 1) > 0 else -1

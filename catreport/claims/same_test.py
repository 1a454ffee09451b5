"""A coefficient is often the very test of a pair, a slope or a term, and then it shares what became of that."""

from catreport.claims.judging import Judge, name_of
from catreport.claims.kinds import Overturn
from catreport.results.tables import Row, changed_row, have_one_p, is_adjusted


def overturns_of(judge: Judge, row: Row) -> tuple[Overturn, ...]:
    """One for each second analysis that changes the verdict of this row's test, under whichever name."""
    own = {name_of(each.analysis): each for each in judge.overturns(row)}
    for analysis in filter(judge.heeds, judge.model["sensitivity"]) if "weights" in row else ():
        for change in analysis["changes"] + analysis["within_chance"]:
            if _is_same_test(judge, row, changed_row(judge.model, change)):
                own.setdefault(name_of(analysis), judge.overturn(analysis, change))
    return tuple(own.values())


def _is_same_test(judge: Judge, coefficient: Row, other: Row) -> bool:
    """In a balanced design two tests may have one p, so they must be about the same variables and levels too."""
    if coefficient["kind"] == "mean" or "weights" in other or is_adjusted(other):
        return False
    levels = [*other.get("at", {}).items(), *other.get("levels", {}).items()]
    levels += [(other["factor"], other[side]) for side in ("level", "versus") if side in other]
    return (
        have_one_p(coefficient, other)
        and {*judge.parts(coefficient["term"])} <= {*judge.parts(other["term"])}
        and all(level in coefficient["weights"].get(factor, ()) for factor, level in levels)
    )

"""Claims about how the outcome moves along a number, or along ordered levels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import NormalDist

from catreport.claims.judging import Judge
from catreport.claims.kinds import (
    Claim,
    Conditions,
    Curve,
    Importance,
    Significance,
    Slope,
    SlopeRange,
    Trend,
    WholeCurve,
)
from catreport.results.extents import extent
from catreport.results.model import Coefficient
from catreport.results.tables import Row
from catreport.wording import weights

MOST_SPELT = 4


def slope_claim(judge: Judge, row: Row) -> Slope:
    atom = row["variable"]
    conditions = judge.conditions([judge.column(atom)], row)
    if judge.siblings(atom) and row.get("moderator") != judge.column(atom):
        conditions = replace(conditions, at_means=(*conditions.at_means, judge.column(atom)))
    return Slope(
        section="slopes",
        conditions=conditions,
        verdict=judge.verdict(row),
        row=row,
        atom=atom,
        rises=(row["estimate"] or 0) > 0,
        is_tangent=bool(judge.siblings(atom)),
        bent=_is_bent(judge, judge.column(atom)),
    )


def _is_bent(judge: Judge, column: str) -> bool:
    check = judge.checks.get("curvature", {})
    return bool(check.get("failed")) and [column] in [check["subjects"], *check.get("also", ())]


def is_slope(judge: Judge, row: Row) -> bool:
    """Beside another form of its number, a function has only a coefficient."""
    atom = row["variable"]
    return row["estimate"] is not None and not (judge.model["atoms"][atom]["function"] and judge.siblings(atom))


def among_slopes(judge: Judge, rows: Sequence[Row]) -> list[Claim]:
    """One number's slope in each group, or at each value of another."""
    known = [row for row in rows if is_slope(judge, row) and judge.is_inside(row)]
    if not known:
        return []
    if len(known) > MOST_SPELT and "moderator" in known[0]:
        known = [known[0], known[-1]]
    if len(known) <= MOST_SPELT:
        return [replace(slope_claim(judge, row), importance=Importance.HEADLINE) for row in known]
    ends = [pick(known, key=lambda row: row["estimate"]) for pick in (min, max)]
    claim = slope_claim(judge, known[0])
    is_in_doubt = any(row["p"] is None or judge.overturns(row) for row in known)
    return [
        SlopeRange(
            section="slopes",
            importance=Importance.HEADLINE,
            conditions=replace(claim.conditions, at={}),
            atom=claim.atom,
            lowest=ends[0],
            highest=ends[1],
            tested=len(known),
            found=None
            if is_in_doubt
            else dict(Counter(row["estimate"] > 0 for row in known if judge.significant(row))),
        )
    ]


def significance(judge: Judge, term: str, leading: str) -> list[Claim]:
    """Of what the interaction's other sentences compare. Without a boundary, they have said as much already."""
    claims = [
        Significance(section="slopes" if "variable" in row else "pairs", conditions=judge.along(row), region=row)
        for row in judge.rows_by_term("regions", term)
        if leading == row.get("variable", row.get("factor"))
    ]
    # Where a value to probe lies outside the data, the other two show only one side of a boundary.
    probes = [*judge.rows_by_term("probes", term), *judge.rows_by_term("marginal_slopes", term)]
    probed = {row.get("sds") for row in probes if judge.is_inside(row)}
    told = Importance.HEADLINE if 0 in probed and len(probed) < 3 else Importance.SUPPORT
    return [replace(each, importance=told if each.has_boundary else Importance.DETAIL) for each in claims]


def curve_claim(judge: Judge, rows: Sequence[Row]) -> Curve | None:
    """From a number's marginal slopes, if they are those of a line and a significant square."""
    atoms = judge.model["atoms"]
    forms = {(atoms[row["variable"]]["function"], atoms[row["variable"]]["power"]): row for row in rows}
    if forms.keys() != {(None, 1), ("power", 2)} or any(row["estimate"] is None for row in rows):
        return None
    line, square = forms[None, 1], forms["power", 2]
    if not judge.significant(square):
        return None
    column = judge.column(line["variable"])
    x = judge.model["numerics"][column]
    turn = x["mean"] - line["estimate"] / (2 * square["estimate"]) * x["divisor"]
    misfits = _is_bent(judge, column)  # then where a parabola turns says little
    low, high = extent(x)
    turns = low < turn < high
    may_turn = turns or "inner" in x  # the data reach beyond an inner range, and may hold the turn
    return Curve(
        section="slopes",
        importance=Importance.HEADLINE,
        conditions=judge.conditions([column], {}),
        verdict=judge.verdict(square),
        row=square,
        column=column,
        turn=turn if turns and not misfits and _turns_clearly(judge, column, line, square) else None,
        is_monotone=not (may_turn or misfits),
        bends_up=square["estimate"] > 0,
        steepens=turn <= low,
    )


def _turns_clearly(judge: Judge, column: str, line: Row, square: Row) -> bool:
    """Lind and Mehlum's test: at the two ends of the data, the slopes are significant in opposite directions."""
    x, bend = judge.model["numerics"][column], 2 * square["se"]
    probes: list[Row] = [
        row for row in judge.model["tangents"] if row["moderator"] == column and row["sds"] and row["se"]
    ]
    if not probes or line["se"] is None:
        return False
    # A slope's variance is a parabola in the distance from the mean, which one more slope's error fixes.
    known = (probes[0]["value"] - x["mean"]) / x["divisor"]
    cross = (probes[0]["se"] ** 2 - line["se"] ** 2 - (bend * known) ** 2) / known
    return all(
        (line["estimate"] + 2 * square["estimate"] * at) ** 2
        > NormalDist().inv_cdf(1 - judge.alpha) ** 2 * (line["se"] ** 2 + cross * at + (bend * at) ** 2)
        for at in ((end - x["mean"]) / x["divisor"] for end in extent(x))
    )


def whole_curve(judge: Judge, column: str) -> Iterator[WholeCurve]:
    for row in judge.model["curves"]:
        if row["variable"] == column and row["p"] is not None:
            conditions = judge.conditions([column], {})
            yield WholeCurve(section="tests", conditions=conditions, verdict=judge.verdict(row), row=row)


def tangents(judge: Judge, column: str) -> list[Claim]:
    """A curve's slope at the lowest and the highest of the values that it was probed at."""
    rows = [row for row in judge.model["tangents"] if row["moderator"] == column]
    return among_slopes(judge, rows[::2] if rows[2:] else rows)


def coefficient_conditions(judge: Judge, row: Coefficient, compared: Sequence[str]) -> Conditions | None:
    """None where it holds outside the data, or at a mixture of levels that no short phrase names."""
    held = {name: judge.reading(name, each) for name, each in row["weights"].items() if name not in compared}
    blends = {name: each for name, each in held.items() if isinstance(each, weights.Blend)}
    if judge.outside(row["at_zero"]) or any(each.how != "level" and each.span != "all" for each in blends.values()):
        return None
    return Conditions(
        at={name: each.levels[0] for name, each in blends.items() if each.how == "level"},
        averaged=tuple(name for name, each in blends.items() if each.how != "level"),
        equally=all(each.how in ("level", "equal") for each in blends.values()),
        zeros=tuple(row["at_zero"]),
        adjusted=judge.others([*row["weights"], *map(judge.column, row["at_zero"])]),
    )


def trends(judge: Judge, factor: str) -> list[Trend]:
    """The linear one leads unless the means bend. A higher one is worth a sentence only if it is significant."""
    rows = [row for row in judge.rows_by_term("trends", factor) if row["p"] is not None]
    bends = any(row["degree"] > 1 and judge.significant(row) for row in rows)

    def importance(row: Row) -> Importance:
        if row["degree"] == 1:
            return Importance.HEADLINE if judge.significant(row) and not bends else Importance.SUPPORT
        return Importance.SUPPORT if judge.significant(row) or judge.overturns(row) else Importance.DETAIL

    return [
        Trend(
            section="coefficients",
            importance=importance(row),
            conditions=judge.conditions([factor], {}),
            verdict=judge.verdict(row),
            row=row,
            factor=factor,
            positive=row["estimate"] > 0,
        )
        for row in rows
    ]

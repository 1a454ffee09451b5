"""Claims about one difference, planned comparison or range of a factor's means."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isclose, prod

from catreport.claims.judging import Judge
from catreport.claims.kinds import (
    Beyond,
    Conditions,
    Difference,
    DoubleDifference,
    MeanRange,
    Side,
    WeightedSum,
)
from catreport.claims.orientation import reversed_pair
from catreport.fit.checks.thresholds import UNLIKELY
from catreport.results.model import Contrast, Levels, Pair
from catreport.results.tables import Row, grouped, readable
from catreport.wording import weights


def side(judge: Judge, levels: Levels, at: Levels) -> Side:
    """With its mean, where the comparison is of those very means."""
    is_indirect = judge.has_risks or judge.model["outcome"]["function"] in ("log1p", "sqrt", "power")
    row = None if is_indirect else judge.mean_at(at | levels)
    return Side(levels, mean=readable(row)["estimate"] if row and "category" not in row else None)


def outside_of(judge: Judge, cells: Sequence[Levels]) -> tuple[Beyond, ...]:
    found = [(column, row["levels"]) for row in filter(None, map(judge.mean_at, cells)) for column in row["outside"]]
    by_column = grouped(found, lambda each: each[0])
    return tuple(Beyond(column, tuple(cell for _, cell in alike)) for column, alike in by_column.items())


def means_of(judge: Judge, term: str) -> tuple[Row, ...]:
    return tuple(judge.rows_by_term("means", term))


def placed_on_curves(judge: Judge, conditions: Conditions) -> Conditions:
    """For a claim that gives means. On a curve or a link, they can all lie above or below the sample's."""
    atoms = judge.model["atoms"]
    bent = {judge.column(atom) for atom in judge.predictors if atom in atoms and atoms[atom]["function"]}
    bent |= {*judge.columns} if judge.has_shifted_means else set()
    held = tuple(column for column in conditions.adjusted if column in bent)
    numbers = tuple(each for each in held if each in judge.model["numerics"])
    skewed = numbers if any(map(judge.share_if_atypical, numbers)) else ()
    return replace(conditions, means_at=held, skewed=skewed)


def pair_claim(judge: Judge, pair: Pair) -> Difference:
    factor, at = pair["factor"], pair["at"]
    cells = [{factor: pair["level"]}, {factor: pair["versus"]}]
    outside: tuple[Beyond, ...]
    if "sds" in pair:
        sides, outside = (
            [Side(cell) for cell in cells],
            (Beyond(pair["variable"], tuple(pair["beyond"])),) if pair["beyond"] else (),
        )
    else:
        sides, outside = [side(judge, cell, at) for cell in cells], outside_of(judge, [at | cell for cell in cells])
    conditions = judge.conditions([factor], pair)
    if sides[0].mean is None:  # so only a number that the difference depends on can make it an extrapolation
        outside = tuple(each for each in outside if conditions.probe or each.column in conditions.at_means)
    return Difference(
        section="pairs",
        conditions=conditions if sides[0].mean is None else placed_on_curves(judge, conditions),
        verdict=judge.verdict(pair),
        row=pair,
        factor=factor,
        first=sides[0],
        second=sides[1],
        higher=(pair["estimate"] or 0) > 0,
        outside=outside,
        means=means_of(judge, pair["term"]),
    )


def contrast_claim(judge: Judge, row: Contrast) -> Difference | DoubleDifference | WeightedSum:
    factors = list(row["cells"][0])
    by_cell = {", ".join(cell.values()): weight for cell, weight in zip(row["cells"], row["cell_weights"], strict=True)}
    conditions = judge.of_cells(factors)
    verdict, sides = judge.verdict(row), _sides(judge, row, by_cell)
    if crossing := _crossing(judge, row):
        factor, levels, places = crossing
        return DoubleDifference(
            section="contrasts",
            conditions=conditions,
            verdict=verdict,
            row=row,
            name=row["name"],
            factor=factor,
            levels=levels,
            places=places,
            parts=_simple_effects(judge, factor, levels, places),
            higher=(row["estimate"] or 0) > 0,
        )
    if sides is None:
        named = {f"({cell})" if factors[1:] else cell: weight for cell, weight in by_cell.items()}
        return WeightedSum(
            section="contrasts", conditions=conditions, verdict=verdict, row=row, name=row["name"], weights=named
        )
    has_means = None not in (sides[0].mean, sides[1].mean)
    shared = {name: level for name, level in sides[0].levels.items() if sides[1].levels.get(name) == level}
    if shared:  # said once, as the place of the comparison
        conditions = replace(conditions, at=shared)
        sides = [replace(each, levels={k: v for k, v in each.levels.items() if k not in shared}) for each in sides]
    return Difference(
        section="contrasts" if row["name"] else "pairs",
        conditions=placed_on_curves(judge, conditions) if has_means else conditions,
        verdict=verdict,
        row=row,
        factor=None if factors[1:] else factors[0],
        first=sides[0],
        second=sides[1],
        higher=(row["estimate"] or 0) > 0,
        name=row["name"],
        outside=tuple(
            each for each in outside_of(judge, row["cells"]) if has_means or each.column in conditions.at_means
        ),
        means=tuple(filter(None, map(judge.mean_at, row["cells"]))),
    )


def _crossing(judge: Judge, row: Contrast) -> tuple[str, tuple[str, str], tuple[Levels, Levels]] | None:
    """The factor, its two levels and the two places, where the weights are those of (a − b) here less (a − b) there."""
    weight = {frozenset(cell.items()): each for cell, each in zip(row["cells"], row["cell_weights"], strict=True)}
    if sorted(weight.values()) != [-1, -1, 1, 1] or row["estimate"] is None:
        return None
    factor = judge.by_focus(row["cells"][0])[0]
    plus = [cell for cell in row["cells"] if weight[frozenset(cell.items())] == 1]
    plus.sort(key=lambda cell: cell[factor] == judge.reference(factor))
    (a, b), (here, there) = (cell[factor] for cell in plus), ({k: c[k] for k in c if k != factor} for c in plus)
    minus = (weight.get(frozenset(cell.items())) for cell in (here | {factor: b}, there | {factor: a}))
    return (factor, (a, b), (here, there)) if all(each == -1 for each in minus) else None


def _simple_effects(judge: Judge, factor: str, levels: tuple[str, str], places: Sequence[Levels]) -> tuple[Row, ...]:
    found = [
        pair if pair["level"] == levels[0] else reversed_pair(pair)
        for place in places
        for pair in judge.model["pairwise"]
        if (pair["factor"], pair["at"], {pair["level"], pair["versus"]}) == (factor, place, {*levels})
    ]
    return tuple(found) if len(found) == 2 and all(pair["estimate"] is not None for pair in found) else ()


def _sides(judge: Judge, row: Contrast, by_cell: dict[str, float]) -> list[Side] | None:
    if sorted(row["cell_weights"]) == [-1, 1]:
        return [side(judge, row["cells"][row["cell_weights"].index(sign)], {}) for sign in (1, -1)]
    [factor, *others] = row["cells"][0]
    if others:
        return _averaged_cells(judge, row)
    reading = judge.reading(factor, by_cell)
    if not isinstance(reading, weights.Difference) or reading.scale != 1:
        return None
    return [
        side(judge, {factor: blend.levels[0]}, {}) if blend.how == "level" else Side({}, blend)
        for blend in (reading.plus, reading.minus)
    ]


def _averaged_cells(judge: Judge, row: Contrast) -> list[Side] | None:
    """Where the weights are those of one plain average of cells less another."""
    weighted, sides = list(zip(row["cells"], row["cell_weights"], strict=True)), []
    is_every = len(weighted) == prod(len(judge.model["factors"][name]["levels"]) for name in row["cells"][0])
    for sign in (1, -1):
        own = [(cell, weight) for cell, weight in weighted if sign * weight > 0]
        if not own or not all(isclose(sign * weight * len(own), 1) for _, weight in own):
            return None
        cells, is_rest = tuple(cell for cell, _ in own), is_every and sign < 0 and len(own) == len(weighted) - 1
        sides.append(Side({}, cells=cells, is_rest=is_rest) if own[1:] else side(judge, cells[0], {}))
    return sides


def mean_range(judge: Judge, term: str) -> Iterator[MeanRange]:
    rows = [row for row in judge.level_rows if row["term"] == term]
    known = sorted(
        (row for row in rows if readable(row)["estimate"] is not None), key=lambda r: readable(r)["estimate"]
    )
    # Where the odds are not proportional, the model's probabilities of one level can be far from the data's.
    odds = judge.checks.get("proportional_odds")
    if len(known) < 2 or (odds and odds["p"] is not None and odds["p"] < UNLIKELY):
        return
    at_reference = (row for row in known[1:-1] if all(judge.reference(f) == each for f, each in row["levels"].items()))
    reference = next(at_reference, None) if len(known[0]["levels"]) == 1 else None
    factors = list(known[0]["levels"])
    yield MeanRange(
        section="means",
        conditions=Conditions(adjusted=judge.others(factors))
        if judge.has_risks
        else placed_on_curves(judge, judge.of_cells(factors)),
        means=tuple(known),
        lowest=known[0],
        highest=known[-1],
        reference=reference,
        several=len(known) > 2,
        partial=len(known) < sum(row["observed"]["n"] > 0 for row in rows),
        outside=outside_of(judge, [row["levels"] for row in (known[0], known[-1], reference) if row]),
    )

"""What differs between two builds' results: the content of changes.json."""

import math
from collections.abc import Hashable, Mapping
from operator import itemgetter
from typing import Any, Literal, TypedDict

from catreport.config.families import OUTCOME_KINDS
from catreport.publish.causes import Entry, Jump, Notice, notices_of
from catreport.publish.comparable_cells import comparable_characteristics, comparable_correlations
from catreport.publish.comparable_rows import (
    ComparableRow,
    Scale,
    comparable_rows,
    comparable_steps,
    new_name,
    renamed_cell,
)
from catreport.publish.level_shifts import LevelShift, Renames, dataset_of, level_shifts
from catreport.publish.row_jumps import has_jumped, jumps
from catreport.results.file_format import Provenance, Results
from catreport.results.flow import by_reasons
from catreport.results.model import FactorInfo, ModelResults
from catreport.results.tables import Row, grouped

FORMAT = 1
NOISE = 1e-6  # in standard errors: what a change of row order can do to an iterated fit


class LevelChange(TypedDict):
    model: str
    subject: str
    added: list[str]
    vanished: list[str]


class Movement(Entry):
    """`old` and `new` are estimates on `scale`, where there are any. `shift` is in the old standard errors."""

    table: str
    scale: Scale
    shift: float | None


class Flip(Movement):
    turn: Literal["gained", "lost", "reversed", "testable", "untestable"]
    old_p: float | None
    new_p: float | None


class Changes(TypedDict):
    format: int
    title: str | None
    group: dict[str, str]
    old: Provenance
    new: Provenance
    alpha: float
    references: list[Entry]  # by factor
    jumps: list[Jump]  # in the rows "read" or "used", or in the share that is "missing"
    models: list[Entry]  # "fitted", "failed" or "absent"
    settings: list[Entry]
    rows: list[Entry]
    levels: list[LevelChange]
    conclusions: list[Flip]
    checks: list[Entry]  # whether it failed
    estimates: list[Movement]  # the furthest first
    characteristics: list[Movement]  # of Table 1, likewise, with `shift` in the old SDs
    notices: list[Notice]  # the references, jumps and lost levels again, by their causes


def compare_results(old: Results, new: Results) -> Changes:
    alpha = min((model["method"]["alpha"] for each in (old, new) for model in each["models"].values()), default=0.05)
    changes = Changes(
        format=FORMAT, title=new["title"], group=new["group"], old=old["provenance"], new=new["provenance"],
        alpha=alpha, references=[], jumps=[], models=[], settings=[], rows=[], levels=[], conclusions=[], checks=[],
        estimates=[], characteristics=[], notices=[],
    )  # fmt: skip
    for name in {**_standing(new), **_standing(old)}:
        before, after = ({"model": _standing(each).get(name, "absent")} for each in (old, new))
        changes["models"] += _differences(name, before, after)
    shifts = list(level_shifts(old, new))
    changes["levels"] = [
        LevelChange(model=name, subject=shift.column, added=[*shift.added], vanished=[*shift.vanished])
        for shift in shifts
        for name in shift.owners
    ]
    for name, was, now in _in_both(old, new, "models"):
        _compare_models(changes, name, was, now, _renames(shifts, now))
    for name, was, now in _in_both(old, new, "comparisons"):
        _compare_rows(changes, name, comparable_steps(was), comparable_steps(now))
    _compare_tables(changes, old, new, shifts)
    for moved in (changes["estimates"], changes["characteristics"]):
        moved.sort(key=lambda each: -math.inf if each["shift"] is None else -abs(each["shift"]))
    changes["notices"] = _notices(changes, old, new, shifts)
    # Models share their rows.
    changes["jumps"] = [alike[0] for alike in grouped(changes["jumps"], itemgetter("subject", "old", "new")).values()]
    return changes


def _in_both(old: Row, new: Row, *sections: str) -> list[tuple[str, Any, Any]]:
    return [
        (name, old[section][name], each)
        for section in sections
        for name, each in new.get(section, {}).items()
        if name in old.get(section, ())
    ]


def _renames(shifts: list[LevelShift], model_or_table: Row) -> Renames:
    renames: dict[str, dict[str, str]] = {}
    for shift in shifts:
        if shift.renamed and shift.dataset == dataset_of(model_or_table):
            renames.setdefault(shift.column, {}).update(shift.renamed)
    return renames


def _notices(changes: Changes, old: Results, new: Results, shifts: list[LevelShift]) -> list[Notice]:
    both = _in_both(old, new, "models", "descriptives", "correlations")
    events = [
        Entry(model=name, subject=new["models"][name]["outcome"]["column"], old=each["old"], new=each["new"])
        for each in changes["settings"]
        if each["subject"] == "event" and (name := each["model"])
    ]
    datasets = {name: dataset_of(after) for name, _, after in both}
    gains = {name: after["n"] - before["n"] for name, before, after in both}
    return list(notices_of(shifts, changes["references"], events, changes["jumps"], datasets, gains))


def _compare_tables(changes: Changes, old: Results, new: Results, shifts: list[LevelShift]) -> None:
    modeled = {dataset_of(model) for model in new["models"].values()}
    for name, before, after in _in_both(old, new, "descriptives", "correlations"):
        changes["rows"] += _differences(name, {"used": before["n"]}, {"used": after["n"]})
        if dataset_of(after) not in modeled and has_jumped(before["n"], after["n"]):
            changes["jumps"].append(_jump(name, "used", before["n"], after["n"]))
    for name, before, after in _in_both(old, new, "correlations"):
        renames = _renames(shifts, after)
        _compare_rows(changes, name, comparable_correlations(before, renames), comparable_correlations(after, {}))
    for name, before, after in _in_both(old, new, "descriptives"):
        cells = comparable_characteristics(before, _renames(shifts, after)), comparable_characteristics(after, {})
        _compare_rows(changes, name, *cells, into="characteristics")


def _jump(name: str, subject: str, old: float, new: float) -> Jump:
    return Jump(model=name, subject=subject, old=old, new=new, direction="rose" if new > old else "fell")


def _standing(results: Results) -> dict[str, str]:
    tables = [*results.get("descriptives", ()), *results.get("correlations", ())]
    fitted = dict.fromkeys([*results["models"], *results["comparisons"], *tables], "fitted")
    return fitted | dict.fromkeys(results["failed"], "failed")


def _differences(model: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Entry]:
    return [
        Entry(model=model, subject=key, old=old[key], new=new[key])
        for key in new
        if key in old and old[key] != new[key]
    ]


def _compare_models(changes: Changes, name: str, old: ModelResults, new: ModelResults, renames: Renames) -> None:
    references = renamed_cell(renames, _references(old))
    changes["references"] += _differences(name, references, _references(new))
    if event := old["outcome"]["event"]:
        old = old | {"outcome": old["outcome"] | {"event": new_name(renames, old["outcome"]["column"], event)}}
    changes["settings"] += _differences(name, _settings(old), _settings(new))
    changes["rows"] += _differences(name, _rows(old), _rows(new))
    changes["jumps"] += [_jump(name, *jump) for jump in jumps(old, new)]
    changes["checks"] += _differences(name, _checks(old), _checks(new))
    if _quantity(old) == _quantity(new):
        _compare_rows(changes, name, comparable_rows(old, renames), comparable_rows(new, {}))


def _references(model: ModelResults) -> dict[str, str]:
    """Only those that some number rests on."""
    dunnett = model["method"]["adjust"] == "dunnett"
    return {name: info["reference"] for name, info in model["factors"].items() if dunnett or _uses_reference(info)}


def _uses_reference(factor: FactorInfo) -> bool:
    place = factor["levels"].index(factor["reference"])
    intercept, *contrasts = (row[place] for row in factor["weights"])
    return math.isclose(intercept, 1) or all(math.isclose(weight, -1) for weight in contrasts)


def _settings(model: ModelResults) -> dict[str, Any]:
    method: Mapping[str, Any] = model["method"]
    return {
        "formula": model["formula"],
        "event": model["outcome"]["event"],
        "subset": model["flow"]["subset"],
        **({"exclusions": rules} if (rules := _exclusions(model)) else {}),
        # The data can change two of these by itself: ids that start to repeat, and a cell that empties.
        **{key: method[key] for key in ("family", "alpha", "se", "anova", "adjust", "means")},
        **{key: method[key] for key in ("within", "estimation", "df") if method.get(key)},
        # Results without this field have Stata's correction, if they are clustered.
        **({"correction": method.get("correction", "CR1")} if method["se"] == "cluster" else {}),
        **{f"coding of {name}": info["scheme"] for name, info in model["factors"].items()},
        **{f"scale of {name}": info["scale"] for name, info in model["numerics"].items()},
        **{f"type of {name}": "categorical" for name in model["factors"]},
        **{f"type of {name}": "numeric" for name in model["numerics"]},
    }


def _exclusions(model: ModelResults) -> dict[str, Any]:
    flow = model["flow"]
    return {each["reason"]: each.get("rules") for each in flow["exclusions"]["reasons"]} if "exclusions" in flow else {}


def _rows(model: ModelResults) -> dict[str, int]:
    flow = model["flow"]
    if "withheld" in flow:
        return {"used": model["n"]}
    left_out = {"removed": by_reasons(flow), "excluded": flow["excluded"] - by_reasons(flow)}
    return {"read": flow["read"], **left_out, "dropped": model["n_dropped"], "used": model["n"]}


def _checks(model: ModelResults) -> dict[str, bool]:
    return {check["name"]: check["failed"] for check in model["checks"]}


def _quantity(model: ModelResults) -> tuple[object, ...]:
    """Estimates of different quantities cannot be compared."""
    outcome, kind = model["outcome"], OUTCOME_KINDS.get(model["method"]["family"])
    return kind, outcome["column"], outcome["function"], outcome["power"], outcome["event"]


def _compare_rows(
    changes: Changes,
    name: str,
    old: Mapping[Hashable, ComparableRow],
    new: Mapping[Hashable, ComparableRow],
    into: Literal["estimates", "characteristics"] = "estimates",
) -> None:
    for key, after in new.items():
        if (before := old.get(key)) is None:
            continue
        estimate, back = before.facing(after)
        distance = None if estimate is None or after.estimate is None else after.estimate - estimate
        shift = distance / before.se if distance is not None and before.se else None
        movement = Movement(
            model=name, table=after.table, subject=after.label, scale=after.scale, old=back, new=after.back, shift=shift
        )
        if estimate != after.estimate and (shift is None or abs(shift) > NOISE):
            changes[into].append(movement)
        reversed_ = (estimate or 0) * (after.estimate or 0) < 0
        if turn := _turn(before.significant, after.significant, reversed_):
            changes["conclusions"].append(Flip(**movement, turn=turn, old_p=before.p, new_p=after.p))


def _turn(
    before: bool | None, after: bool | None, reversed_: bool
) -> Literal["gained", "lost", "reversed", "testable", "untestable"] | None:
    if before == after:
        return "reversed" if after and reversed_ else None
    if before is None or after is None:
        return "testable" if before is None else "untestable"
    return "gained" if after else "lost"

"""What differs between two builds' results: the content of changes.json."""

import math
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, Literal, TypedDict

from catreport.config.families import OUTCOME_KINDS
from catreport.publish.comparable_rows import ComparableRow, Scale, comparable_rows, comparable_steps
from catreport.publish.row_jumps import jumps
from catreport.results.file_format import Provenance, Results
from catreport.results.flow import by_reasons
from catreport.results.model import FactorInfo, ModelResults

FORMAT = 1
NOISE = 1e-6  # in standard errors: what a change of row order can do to an iterated fit


class Entry(TypedDict):
    """Something of a model's that was `old` and is `new`."""

    model: str
    subject: str
    old: Any
    new: Any


class Jump(Entry):
    direction: Literal["rose", "fell"]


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


def compare_results(old: Results, new: Results) -> Changes:
    alpha = min((model["method"]["alpha"] for each in (old, new) for model in each["models"].values()), default=0.05)
    changes = Changes(
        format=FORMAT, title=new["title"], group=new["group"], old=old["provenance"], new=new["provenance"],
        alpha=alpha, references=[], jumps=[], models=[], settings=[], rows=[], levels=[], conclusions=[], checks=[],
        estimates=[],
    )  # fmt: skip
    for name in {**_standing(new), **_standing(old)}:
        before, after = ({"model": _standing(each).get(name, "absent")} for each in (old, new))
        changes["models"] += _differences(name, before, after)
    for name, model in new["models"].items():
        if name in old["models"]:
            _compare_models(changes, name, old["models"][name], model)
    for name, comparison in new["comparisons"].items():
        if name in old["comparisons"]:
            _compare_rows(changes, name, comparable_steps(old["comparisons"][name]), comparable_steps(comparison))
    changes["estimates"].sort(key=lambda moved: -math.inf if moved["shift"] is None else -abs(moved["shift"]))
    return changes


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


def _compare_models(changes: Changes, name: str, old: ModelResults, new: ModelResults) -> None:
    changes["references"] += _differences(name, _references(old), _references(new))
    changes["settings"] += _differences(name, _settings(old), _settings(new))
    changes["rows"] += _differences(name, _rows(old), _rows(new))
    told = [(entry["subject"], entry["old"], entry["new"]) for entry in changes["jumps"]]  # models share their rows
    changes["jumps"] += [
        Jump(model=name, subject=subject, old=was, new=now, direction="rose" if now > was else "fell")
        for subject, was, now in jumps(old, new)
        if (subject, was, now) not in told
    ]
    changes["levels"] += _level_changes(name, old, new)
    changes["checks"] += _differences(name, _checks(old), _checks(new))
    if _quantity(old) == _quantity(new):
        _compare_rows(changes, name, comparable_rows(old), comparable_rows(new))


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
    return {each["reason"]: each["rules"] for each in flow["exclusions"]["reasons"]} if "exclusions" in flow else {}


def _rows(model: ModelResults) -> dict[str, int]:
    flow = model["flow"]
    left_out = {"removed": by_reasons(flow), "excluded": flow["excluded"] - by_reasons(flow)}
    return {"read": flow["read"], **left_out, "dropped": model["n_dropped"], "used": model["n"]}


def _checks(model: ModelResults) -> dict[str, bool]:
    return {check["name"]: check["failed"] for check in model["checks"]}


def _level_changes(name: str, old: ModelResults, new: ModelResults) -> Iterator[LevelChange]:
    before, after = (
        {key: info["levels"] for key, info in each["factors"].items()}
        | {each["outcome"]["column"]: each["outcome"]["levels"]}
        for each in (old, new)
    )
    for factor in after:
        if factor in before and set(before[factor]) != set(after[factor]):
            yield LevelChange(
                model=name,
                subject=factor,
                added=[level for level in after[factor] if level not in before[factor]],
                vanished=[level for level in before[factor] if level not in after[factor]],
            )


def _quantity(model: ModelResults) -> tuple[object, ...]:
    """Estimates of different quantities cannot be compared."""
    outcome, kind = model["outcome"], OUTCOME_KINDS.get(model["method"]["family"])
    return kind, outcome["column"], outcome["function"], outcome["power"], outcome["event"]


def _compare_rows(
    changes: Changes, name: str, old: Mapping[Hashable, ComparableRow], new: Mapping[Hashable, ComparableRow]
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
            changes["estimates"].append(movement)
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

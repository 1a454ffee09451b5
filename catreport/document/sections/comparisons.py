"""Models side by side on the same rows."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any

from markupsafe import Markup

from catreport.document.blocks import Block, Finding, Table, Use
from catreport.document.sections import tabulate
from catreport.document.sections.comparison_table import side_by_side
from catreport.document.sections.fit_rows import (
    has_criteria,
    is_ascending,
    is_hierarchy,
    share_an_outcome,
    statistic,
    statistic_head,
    test_of,
    verdict_of,
)
from catreport.document.sections.means import named_cells
from catreport.document.sections.model_view import ModelView, owners_of, paragraph
from catreport.document.sections.tabulate import series
from catreport.results.comparison import Comparison, Shift, Step
from catreport.results.model import Coefficient
from catreport.results.tables import grouped, readable
from catreport.wording import numbers

MOST_SHIFTS = 3
STEADY = 0.02  # a relative change
SLIGHT = 0.1  # one that counts as steady if it is also a small part of a standard error


def section(
    name: str,
    comparison: Comparison,
    views: Sequence[ModelView],
    mentioned: Collection[str],
    whole: bool,
    cautions: list[Block],
) -> list[Block]:
    """`views` are those of the comparison's own fits. Its table may have to give the `whole` of the last.

    `cautions` are those of the models that have no section of their own.
    """
    first, owners = views[0], owners_of(views)
    tables = [side_by_side(name, comparison, views, whole)]
    refitted = any(view.model["flow"]["unshared"] for view in views)
    said = [first.say("comparisons.opening", models=owners, refitted=refitted, table=tables[0].key)]
    said += [first.say("mixed.refitted", continuous=first.vocabulary.continuous)] if comparison["refitted"] else []
    if comparison["same_fit"]:
        tables += [_means(name, views)] if first.model["means"] else []
        said.append(first.say("comparisons.same_fit", tables=[table.key for table in tables[1:]]))
    if is_hierarchy(comparison) and first.model["terms"] and first.model["fit"].get("r2_about_mean"):
        terms = first.vocabulary.terms(test["term"] for test in first.model["terms"])
        said.append(first.say("comparisons.first_step", called=first.called, terms=terms))
    elif is_hierarchy(comparison):
        said.append(first.opening([first]))
    said += _tested(comparison, views)
    untabled = comparison["steps"][1:] and not is_ascending(comparison)
    if comparison["steps"] and (untabled or first.thorough or f"{name}.table.steps" in mentioned):
        tables.append(_steps(name, comparison, views))
        said[-1] = first.wording.phrase("results.citing", sentence=said[-1], tables=[tables[-1].key], figures=[])
    tested = [{step["smaller"], step["larger"]} for step in comparison["steps"]]
    if not share_an_outcome(views):
        said.append(first.say("comparisons.incomparable"))
    elif not comparison["same_fit"]:
        apart = [two for two in pairwise(views) if {view.name for view in two} not in tested]
        said += [first.say("comparisons.untested", models=owners_of(two)) for two in apart]
    if (
        not comparison["same_fit"]
        and has_criteria(comparison, views)
        and all("aic" in view.model["fit"] for view in views)
    ):
        aic = min(views, key=lambda view: view.model["fit"]["aic"])
        bic = min(views, key=lambda view: view.model["fit"]["bic"])
        said.append(first.say("comparisons.criteria", aic=aic.called, bic=bic.called))
    uses = [*(view.use("coefficients") for view in views), *_uses(comparison, views)]
    uses += [view.use("introduced") for view in views if is_hierarchy(comparison)]
    return [*paragraph(*said, uses=uses), *paragraph(*_shifts(comparison, first, views[-1])), *cautions, *tables]


def findings(comparison: Comparison, views: Sequence[ModelView]) -> list[Finding]:
    shown = comparison["steps"] and all("summary" in view.sections for view in views)
    return (
        [Finding((), "", tuple(_tested(comparison, views)), uses=frozenset(_uses(comparison, views)))] if shown else []
    )


def _tested(comparison: Comparison, views: Sequence[ModelView]) -> list[Markup]:
    by_name, called = {view.name: view for view in views}, {view.name: view.called for view in views}
    return [
        view.say(
            "comparisons.step", step=step, called=called, verdict=verdict_of(view, step), added=_added(step, by_name)
        )
        for step in comparison["steps"]
        for view in [by_name[step["larger"]]]
    ]


def _added(step: Step, views: Mapping[str, ModelView]) -> list[Markup]:
    """The fixed terms, then what is new among the random effects."""
    smaller, larger = views[step["smaller"]], views[step["larger"]]

    def effects(view: ModelView) -> list[tuple[frozenset[str], frozenset[str]]]:
        return [(frozenset(row["group"].split(":")), frozenset(row["term"].split(":"))) for row in view.model["random"]]

    new = [row for row, key in zip(larger.model["random"], effects(larger), strict=True) if key not in effects(smaller)]
    terms = {
        name: list(dict.fromkeys(row["term"] for row in own)) for name, own in grouped(new, itemgetter("group")).items()
    }
    random = [larger.say("mixed.added", group=name, terms=own) for name, own in terms.items() if step.get("variances")]
    if step.get("correlations") and not random:
        random = [larger.say("mixed.added_correlations")]
    return [*larger.vocabulary.terms(step["added"]), *random]


def _uses(comparison: Comparison, views: Sequence[ModelView]) -> list[Use]:
    boundary = [Use(step["larger"], "boundary") for step in comparison["steps"] if step.get("variances")]
    return [*(view.use("model") for view in views), *boundary]


def _shifts(comparison: Comparison, first: ModelView, last: ModelView) -> list[Markup]:
    def rows(shift: Shift) -> tuple[Coefficient, Coefficient]:
        return first.model["coefficients"][shift["before"]], last.model["coefficients"][shift["after"]]

    shifts = [
        each
        for each in comparison["shifts"]
        if all(view.judge.is_focal(first.judge.term_columns[rows(each)[0]["term"]]) for view in (first, last))
    ]
    # A curve's coefficients mean nothing one by one.
    shifts = [each for each in shifts if all(map(_stands_alone, (first, last), rows(each), strict=True))]
    if not (first.model["focus"] or last.model["focus"]):  # so these may be mere controls
        shifts = [each for each in shifts if any(map(first.judge.significant, rows(each)))]
    if not shifts or not comparison["adjusted_for"]:
        return []
    if len(shifts) > MOST_SHIFTS:
        shifts.sort(key=lambda shift: -abs(shift["change"]) / (rows(shift)[0]["se"] or 1))
    moves = [_move(first, shift, *rows(shift)) for shift in shifts]
    steady = [move for move in moves if move["way"] == "steady"]
    moved = {move["before"]["term"] for move in moves if move not in steady}
    # Several that are steady are named by their terms, and their numbers are left to the table.
    terms = dict.fromkeys(term for move in steady if steady[1:] and (term := move["before"]["term"]) not in moved)
    moves = [move for move in moves if not steady[1:] or move not in steady][:MOST_SHIFTS]
    # Non-collapsibility moves an odds ratio away from 1, and never across it.
    collapsing = last.model["method"]["link"] == "logit" and any(move["way"] == "further" for move in moves)
    facts = {"moves": moves, "steady": list(terms), "collapsing": collapsing}
    return [last.say("comparisons.shifts", terms=comparison["adjusted_for"], **facts)]


def _stands_alone(view: ModelView, row: Coefficient) -> bool:
    return not (view.judge.outside(row["at_zero"]) or any(map(view.judge.siblings, row["per"])))


def _move(first: ModelView, shift: Shift, before: Coefficient, after: Coefficient) -> dict[str, Any]:
    change = shift["relative_change"] or 0
    is_slight = abs(change) < SLIGHT and abs(shift["change"]) < (before["se"] or 0) / 4
    way = (
        "steady"
        if abs(change) < STEADY or is_slight
        else "reversed"
        if change < -1
        else "nearer"
        if change < 0
        else "further"
    )
    is_slope = len(before["per"]) == 1 and not (before["weights"] or before["at_zero"])
    atom = before["per"][0] if is_slope and first.vocabulary.ratios else None
    sides = sorted(before["weights"][before["own"][0]].items(), key=lambda each: -each[1]) if before["own"] else []
    is_pair = len(before["weights"]) == 1 and not before["per"] and [round(w, 9) for _, w in sides] == [1, -1]
    return {
        "before": first.vocabulary.stepped(before, atom) if atom else before,
        "after": first.vocabulary.stepped(after, atom) if atom else after,
        "atom": atom,
        "pair": [level for level, _ in sides] if is_pair and not before["at_zero"] else [],
        "way": way,
        "size": abs(change) if first.judge.significant(before) else None,
    }


def _steps(name: str, comparison: Comparison, views: Sequence[ModelView]) -> Table:
    first, steps, decimals = views[0], comparison["steps"], views[0].wording.decimals
    by_name = {view.name: view for view in views}
    larger = [by_name[step["larger"]] for step in steps]
    names = [f"{by_name[step['smaller']].number} → {view.number}" for step, view in zip(steps, larger, strict=True)]
    added = [Markup(", ").join(_added(step, by_name)) for step in steps]
    columns = [tabulate.stub(first, "models", names), tabulate.stub(first, "added", added)]
    if any("delta_r2" in step for step in steps):
        columns.append(series(first, "r2", [statistic(view, "r2") for view in larger]))
        columns.append(series(first, "delta_r2", [numbers.explained(step.get("delta_r2"), decimals) for step in steps]))
    kinds = [test_of(view, step) for step, view in zip(steps, larger, strict=True)]
    degrees = [
        ", ".join(numbers.degrees(df) for df in (step["df"], step["df_resid"]) if df is not None) for step in steps
    ]
    columns += [
        series(
            first,
            statistic_head(zip(larger, steps, strict=True)),
            [numbers.number(step["statistic"], decimals) for step in steps],
        ),
        series(first, "df", degrees, align="center"),
        tabulate.p_values(first, steps),
        *(
            series(first, key, [statistic(view, key) for view in larger])
            for key in ("aic", "bic")
            if key in first.model["fit"]
        ),
    ]
    tests = {kind: owners_of([view for own, view in zip(kinds, larger, strict=True) if own == kind]) for kind in kinds}
    title, note = first.wording.phrase("tables.steps_title"), first.say("tables.steps_note", tests=tests)
    return tabulate.table(first, f"{name}.table.steps", title, columns, [note], owners=owners_of(views))


def _means(name: str, views: Sequence[ModelView]) -> Table:
    first = views[0]
    cells, groups = named_cells(first, first.model["means"])
    order = [frozenset(row["levels"].items()) for row in first.model["means"]]
    columns = [cells]
    for view in views:
        means = {frozenset(row["levels"].items()): readable(row) for row in view.model["means"]}
        rows = [means.get(cell, tabulate.NOTHING) for cell in order]
        values = tabulate.values(rows, "estimate", tabulate.places(view, rows), view.vocabulary.scale == "odds")
        columns.append(series(view, view.called, values))
    title, note = first.wording.phrase("tables.comparison_means_title"), first.say("tables.comparison_means_note")
    key = f"{name}.table.comparison_means"
    return tabulate.table(first, key, title, columns, [note], groups=groups, owners=owners_of(views))

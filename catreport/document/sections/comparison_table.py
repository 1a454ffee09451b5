"""The coefficients of several models side by side, which for nested ones is the hierarchical regression table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from markupsafe import Markup

from catreport.claims.same_test import overturns_of
from catreport.document.blocks import Table
from catreport.document.sections import fit_rows, tabulate
from catreport.document.sections.coefficient_rows import Entry, aligned
from catreport.document.sections.coefficients import folded_terms
from catreport.document.sections.fit_rows import FitRow
from catreport.document.sections.lettering import Lettering
from catreport.document.sections.model_view import ModelView, owners_of
from catreport.document.sections.tabulate import Series, series
from catreport.results.comparison import Comparison
from catreport.results.model import Coefficient, TermTest
from catreport.results.tables import Row, grouped
from catreport.wording import numbers
from catreport.wording.grammar import capitalized

MOST_WITH_P = 3  # more models than this get asterisks, which are narrower

type Line = Mapping[ModelView, Entry[Coefficient]]


def side_by_side(name: str, comparison: Comparison, views: Sequence[ModelView], whole: bool) -> Table:
    """The last model is `whole`, with intervals and exact p values, where it has no table of its own."""
    first, last, lettering = views[0], views[-1], Lettering()
    folded, steps = _folded(views), fit_rows.changes(comparison, views)
    rows = aligned({view: _shown(view, [own[view] for own in folded if view in own]) for view in views})
    starred, codings = len(views) > MOST_WITH_P, comparison["same_fit"]
    columns = {view: _estimates(view, rows, starred, codings, whole and view is last, lettering) for view in views}
    labels = [next(iter(row.values())).label for row in rows]
    for tests in folded:
        view, test = next(iter(tests.items()))
        labels.append(view.say("tables.folded", term=test["term"], count=len(view.judge.coefficients_of[test["term"]])))
        for view, own in columns.items():
            _add_control(view, tests.get(view), own, starred, lettering)
    heads = tabulate.stub(first, "", labels).cells
    for head, cells in _beneath(comparison, views, steps, lettering):
        heads.append(head)
        for view, own in columns.items():
            for place, column in enumerate(own):
                column.cells.append("" if place else cells.get(view.name, ""))
    is_hierarchy = fit_rows.is_hierarchy(comparison)
    table = tabulate.table(
        first,
        f"{name}.table.comparison",
        last.say("comparisons.hierarchy_title") if is_hierarchy else first.wording.phrase("tables.comparison_title"),
        [
            tabulate.stub(first, "predictor", heads, levels=True),
            *(column for own in columns.values() for column in own),
        ],
        _notes(views, [entry for row in rows for entry in row.values()], steps, codings, bool(folded)),
        lettering.notes,
        owners=owners_of(views),
        uses=lettering.uses,
    )
    return replace(table, notes=(*table.notes, first.wording.say("tables.stars"))) if starred else table


def _has_ratios(view: ModelView) -> bool:
    """A logged outcome is tabled as it was fitted, beside its β and R²."""
    return view.vocabulary.ratios and not view.vocabulary.continuous


def _folded(views: Sequence[ModelView]) -> list[dict[ModelView, TermTest]]:
    """The controls that take one row, each with its test in the models that have it."""
    focus = {column for view in views for column in view.model["focus"]}
    terms = dict.fromkeys(
        frozenset(view.judge.parts(test["term"]))
        for view in views
        for test in folded_terms(view)
        if focus.isdisjoint(view.judge.term_columns[test["term"]])
    )
    return [
        {view: test for view in views for test in view.model["terms"] if {*view.judge.parts(test["term"])} == parts}
        for parts in terms
    ]


def _shown(view: ModelView, folded: Sequence[TermTest]) -> list[Coefficient]:
    """Among ratios, an intercept has no place."""
    terms = {test["term"] for test in folded}
    rows = (row for row in view.model["coefficients"] if row["term"] not in terms)
    return [row for row in rows if not (_has_ratios(view) and row["kind"] == "mean")]


def _tabled(view: ModelView, row: Coefficient) -> Row:
    return (row.get("back") or tabulate.NOTHING) if _has_ratios(view) else row


def _decimals(line: Line) -> int:
    """The same along a row."""
    return max(
        numbers.row_decimals(_tabled(view, entry.row), view.wording.decimals, int(_has_ratios(view)))
        for view, entry in line.items()
    )


def _held(view: ModelView, conditions: Markup, outside: bool) -> list[Markup]:
    return [view.wording.phrase("comparisons.held", conditions=conditions, outside=outside)] if conditions else []


def _estimates(
    view: ModelView, lines: Sequence[Line], starred: bool, codings: bool, whole: bool, lettering: Lettering
) -> list[Series]:
    ratios = _has_ratios(view)
    heads = ["b", "ci" if ratios or codings else "se"]
    heads += ["ci"] * (whole and "ci" not in heads)
    heads += ["beta"] * (view.vocabulary.continuous and not codings) + ["p"] * (whole or not starred)

    def cells(entry: Entry[Coefficient], places: int) -> dict[str, str]:
        row, decimals, shown = entry.row, view.wording.decimals, _tabled(view, entry.row)
        notes, changed = (
            _held(view, entry.conditions, entry.outside),
            lettering.changed(view, overturns_of(view.judge, row)),
        )
        estimate = numbers.number(shown["estimate"], places) + numbers.asterisks(row["p"]) * starred
        return {
            "b": lettering.marked(estimate, notes + changed * starred),
            "se": numbers.number(row["se"], places),
            "ci": numbers.interval(shown, places),
            "beta": numbers.number(row["beta"]["estimate"], max(decimals, 2)) if "beta" in row else "",
            "p": lettering.marked(tabulate.p_values(view, [row]).cells[0], changed),
        }

    rows = [cells(line[view], _decimals(line)) if view in line else dict.fromkeys(heads, "") for line in lines]
    named = {"b": view.say("tables.ratio_head")} if ratios else {}
    return [series(view, named.get(head, head), [row[head] for row in rows], view.called) for head in heads]


def _add_control(
    view: ModelView, test: TermTest | None, columns: Sequence[Series], starred: bool, lettering: Lettering
) -> None:
    cells = [""] * len(columns)
    if test:
        cells[0] = view.wording.phrase("comparisons.included") + numbers.asterisks(test["p"]) * starred
        place = 0 if starred else -1
        verdict = cells[0] if starred else tabulate.p_values(view, [test]).cells[0]
        cells[place] = lettering.marked(verdict, lettering.changed(view, view.judge.overturns(test)))
        lettering.uses.add(view.use("tests"))
    for column, cell in zip(columns, cells, strict=True):
        column.cells.append(cell)


def _spreads(views: Sequence[ModelView], lettering: Lettering) -> list[FitRow]:
    """Of the random effects, and then of the residuals."""
    rows, decimals = [], views[0].wording.decimals
    for group in dict.fromkeys(row["group"] for view in views for row in view.model["random"]):
        for line in aligned({view: [row for row in view.model["random"] if row["group"] == group] for view in views}):
            cells = {
                view.name: lettering.marked(
                    numbers.amount(each.row["sd"], decimals), _held(view, each.conditions, each.outside)
                )
                for view, each in line.items()
            }
            view, entry = next(iter(line.items()))
            rows.append(FitRow(view.say("comparisons.spread", group=group, label=capitalized(entry.label)), cells))
    fits = {view.name: view.model["fit"] for view in views}
    residual = {name: numbers.amount(fit["sigma"], decimals) for name, fit in fits.items() if "sigma" in fit}
    return rows + [FitRow(views[0].wording.phrase("comparisons.residual_spread"), residual)] * bool(rows and residual)


def _beneath(
    comparison: Comparison, views: Sequence[ModelView], steps: Mapping[ModelView, Row], lettering: Lettering
) -> list[FitRow]:
    tests = fit_rows.tests(steps)
    if tests:
        head, p = tests.pop()
        changed = {
            view.name: lettering.changed(view, fit_rows.verdict_of(view, steps[view]).overturns) for view in steps
        }
        tests.append(FitRow(head, {model: lettering.marked(cell, changed[model]) for model, cell in p.items()}))
    criteria = fit_rows.measures(views, fit_rows.CRITERIA) if fit_rows.has_criteria(comparison, views) else []
    return [*_spreads(views, lettering), *fit_rows.measures(views, fit_rows.SHARES), *criteria, *tests]


def _notes(
    views: Sequence[ModelView],
    entries: Sequence[Entry[Coefficient]],
    steps: Mapping[ModelView, Row],
    codings: bool,
    folded: bool,
) -> list[Markup]:
    first = views[0]

    def owners(alike: Mapping[Markup, list[ModelView]]) -> dict[Markup, Markup]:
        return {said: owners_of(same) for said, same in alike.items()}

    quantities = owners(grouped(views, lambda view: view.say("tables.compared", ratios=_has_ratios(view))))
    ratios = {view.vocabulary.ratio: view.vocabulary for view in views if _has_ratios(view)}
    tests = grouped(steps, lambda view: view.say("comparisons.test_name", kind=fit_rows.test_of(view, steps[view])))
    standardized = [entry.row for entry in entries if "beta" in entry.row and not codings]
    linear = [(view, row) for view in views if view.vocabulary.continuous for row in view.model["coefficients"]]
    betas = {
        "products": any("beta" in row and _is_product(view, row) for view, row in linear),
        "groups": any(row["own"] and not row["per"] for row in standardized),
        "omitted": any("beta" not in row and row["kind"] != "mean" for _, row in linear),
    }
    return [
        first.say("tables.comparison_note", quantities=quantities, ratios=list(ratios.values())),
        first.say(
            "comparisons.table_note",
            errors=owners(grouped(views, lambda view: view.say("tables.errors"))),
            betas=betas if linear and not codings else None,
            tests=owners(tests),
            first=first in steps,
            conditional=any(entry.conditions for entry in entries),
            folded=folded,
        ),
    ]


def _is_product(view: ModelView, row: Coefficient) -> bool:
    return len(row["per"]) > 1 or any(map(view.judge.siblings, row["per"]))

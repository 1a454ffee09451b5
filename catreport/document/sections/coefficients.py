"""The tables of coefficients and of thresholds."""

from markupsafe import Markup

from catreport.claims.same_test import overturns_of
from catreport.document.blocks import Table
from catreport.document.sections import tabulate
from catreport.document.sections.lettering import Lettering
from catreport.document.sections.model_view import ModelView
from catreport.document.sections.tabulate import series
from catreport.results.model import Coefficient, TermTest
from catreport.wording import meanings, numbers

MOST_FOR_CONTROL = 6  # coefficients, past which a control takes one row


def folded_terms(view: ModelView) -> list[TermTest]:
    """The controls that take one row each."""
    judge = view.judge
    return [
        test
        for test in view.model["terms"]
        if len(judge.coefficients_of[test["term"]]) > MOST_FOR_CONTROL
        and not judge.is_focal(judge.term_columns[test["term"]])
        and view.spec.detail == "short"
    ]


def table(view: ModelView) -> Table:
    model, judge, folded = view.model, view.judge, folded_terms(view)
    rows = [
        row
        for term, own in list(judge.coefficients_of.items())
        if term not in {test["term"] for test in folded}
        for row in (*own, *judge.rows_by_term("left_out", term))
    ]
    intercept = next((row for row in rows if row["term"] == "Intercept"), None)
    if intercept and judge.outside(intercept["at_zero"]) and len(rows) > 2 and not view.asks_for("coefficients"):
        rows.remove(intercept)
        hidden, intercept = True, None
    else:
        hidden = False
    lettering = Lettering()
    letters = [lettering.letters(lettering.changed(view, overturns_of(judge, row))) for row in (*rows, *folded)]
    specific = lettering.notes
    beyond = [bool(judge.outside(meanings.zeroed(view.vocabulary, row))) for row in rows]
    signs = ["†" * (row in model["left_out"]) + "‡" * outside for row, outside in zip(rows, beyond, strict=True)]
    labels = [
        Markup("{}<sup>{}</sup>").format(row["label"], sign) if sign else row["label"]
        for row, sign in zip(rows, signs, strict=True)
    ]
    columns = [tabulate.stub(view, "coefficient", labels), *tabulate.estimates(view, rows, "b", not model["atoms"])]
    columns += [*(betas := _standardized(view, rows)), *(tests := tabulate.tests(view, rows, letters))]
    if view.vocabulary.imputation:
        columns.insert(
            -len(tests), series(view, "fmi", [numbers.share(row["fmi"], view.wording.decimals) for row in rows])
        )
    for test, letter in zip(folded, letters[len(rows) :], strict=True):
        label = view.say("tables.folded", term=test["term"], count=len(judge.coefficients_of[test["term"]]))
        cells = [
            *tabulate.stub(view, "", [label]).cells,
            *[""] * (len(columns) - 2),
            *tabulate.p_values(view, [test], [letter]).cells,
        ]
        for column, cell in zip(columns, cells, strict=True):
            column.cells.append(cell)
    note = view.say(
        "tables.coefficients_note",
        intercept=intercept and _conditions(view, intercept),
        hidden=hidden,
        conditional=any(map(_is_conditional, rows)),
        cell_means=any(row["kind"] == "mean" and row["own"] for row in rows),
        folded=folded,
        antilogs=view.vocabulary.ratios and any(map(_is_rescaled, rows)),
        df=tabulate.shared_df(rows),
    )
    if any(row in model["left_out"] for row in rows):
        specific.append(view.wording.phrase("tables.left_out_note"))
    if any(beyond):
        specific.append(view.wording.phrase("tables.beyond_note"))
    title, uses = (
        view.say("tables.coefficients_title"),
        [view.use("coefficients"), *([view.use("tests")] if folded else []), *lettering.uses],
    )
    return tabulate.table(
        view,
        view.key("coefficients"),
        title,
        columns,
        [note, _beta_note(view, rows) if betas else ""],
        specific,
        uses=uses,
    )


def _conditions(view: ModelView, intercept: Coefficient) -> Markup:
    """Nothing where its label says it all."""
    _, held = meanings.parts_of(view.vocabulary, intercept["weights"], {})
    # Groups that differ only in their slopes share it.
    placed = {*test["factors"] for test in view.model["terms"] if not test["atoms"]}
    conditions = meanings.conditions(
        view.vocabulary, [each for each in held if each.factor in placed], intercept["at_zero"]
    )
    return Markup() if conditions.striptags() in intercept["label"] else conditions


def _is_rescaled(row: Coefficient) -> bool:
    """As a trend is, whose weights compare no two means."""
    plus = (sum(weight for weight in row["weights"][name].values() if weight > 0) for name in row["own"])
    return any(abs(total - 1) > 1e-6 for total in plus) and all(
        min(row["weights"][name].values()) < 0 for name in row["own"]
    )


def _is_conditional(row: Coefficient) -> bool:
    fixed = any(len(weights) == 1 for name, weights in row["weights"].items() if name not in row["own"])
    return row["kind"] != "mean" and (fixed or bool(row["at_zero"]))


def _beta_note(view: ModelView, rows: list[Coefficient]) -> Markup:
    groups = any("beta" in row and not row["per"] for row in rows)
    omitted = any("beta" not in row and row["kind"] != "mean" for row in rows)
    return view.wording.phrase("comparisons.beta_note", groups=groups, omitted=omitted)


def _standardized(view: ModelView, rows: list[Coefficient]) -> list[tabulate.Series]:
    """Groups alone get no such column, as their differences have Cohen's d."""
    if not any("beta" in row and row["per"] for row in rows):
        return []
    standard, decimals = (
        [row.get("beta") or tabulate.NOTHING for row in rows],
        [max(view.wording.decimals, 2)] * len(rows),
    )
    shown = tabulate.values(standard, "estimate", decimals), tabulate.intervals(standard, decimals)
    beta, ci = ([cell if "beta" in row else "" for row, cell in zip(rows, each, strict=True)] for each in shown)
    return [series(view, "beta", beta), *([series(view, "ci", ci)] if view.thorough else [])]


def thresholds(view: ModelView) -> Table:
    rows = view.model["thresholds"]
    decimals = tabulate.places(view, rows)
    columns = [
        tabulate.stub(view, "threshold", [f"{row['below']} | {row['above']}" for row in rows], levels=True),
        series(view, "estimate", tabulate.values(rows, "estimate", decimals)),
        series(view, "se", tabulate.values(rows, "se", decimals)),
        series(view, "ci", tabulate.intervals(rows, decimals)),
    ]
    _, held = meanings.parts_of(view.vocabulary, rows[0]["weights"], {})
    note = view.say("tables.thresholds_note", conditions=meanings.conditions(view.vocabulary, held, rows[0]["at_zero"]))
    title, uses = view.wording.phrase("tables.thresholds_title"), [view.use("coefficients")]
    return tabulate.table(view, view.key("thresholds"), title, columns, [note], uses=uses)

"""The table of term tests."""

from string import ascii_lowercase

from markupsafe import Markup

from catreport.document.blocks import Table
from catreport.document.sections import tabulate
from catreport.document.sections.model_view import ModelView
from catreport.document.sections.tabulate import Series, series
from catreport.results.tables import Row
from catreport.wording import numbers


def table(view: ModelView) -> Table:
    rows, fit, decimals = view.model["terms"], view.model["fit"], view.wording.decimals
    letters, specific = tabulate.marks(view, rows)
    is_f, denominators = view.model["method"]["statistic"] == "t", tabulate.differing_df(view, rows, "df_resid", "df2")
    if partial_tests := [index for index, row in enumerate(rows) if row["p"] is not None and "df_untested" in row]:
        letter = ascii_lowercase[len(specific)]
        specific.append(view.say("tables.partial_note", letter=letter))
        for index in partial_tests:
            letters[index] = ",".join(filter(None, [letters[index], letter]))
    columns = [
        tabulate.stub(view, "term", [view.vocabulary.term(row["term"]) for row in rows]),
        series(view, "df1" if denominators else "df", [numbers.degrees(row["df"]) for row in rows]),
        *denominators,
        series(view, "f" if is_f else "chi2", [numbers.number(row["statistic"], decimals) for row in rows]),
        tabulate.p_values(view, rows, letters),
    ]
    if any("mse" in row for row in rows):
        return _with_own_errors(view, columns[0], columns[-2:], specific)
    squares = any("ss" in row for row in rows)
    if squares:
        columns += _effect_sizes(view, "eta2_partial") + (
            _effect_sizes(view, "omega2_partial") if view.thorough else []
        )
        residual_df = fit.get("df_resid") or 1
        sums = [*((row.get("ss"), row["df"]) for row in rows), (fit["ss_resid"], residual_df)]
        places = 0 if fit["sigma"] > 100 else numbers.decimals_for(fit["sigma"] ** 2, decimals, 3)
        last = [view.wording.phrase("tables.residual"), numbers.degrees(residual_df)]
        for index, column in enumerate(columns):
            column.cells.append(last[index] if index < len(last) else "")
        columns.insert(1, series(view, "ss", [numbers.number(ss if df else None, places) for ss, df in sums]))
        means = [ss / df if ss is not None and df else None for ss, df in sums]
        columns.insert(3, series(view, "ms", [numbers.number(mean, places) for mean in means]))
    biased = any(row["eta2_partial"] > (row["eta2_partial_ci"][1] or 0) > 0 for row in rows if "eta2_partial" in row)
    note = view.say(
        "tables.tests_note",
        squares=squares,
        thorough=view.thorough,
        biased=biased,
        df=tabulate.shared_df(rows, "df_resid"),
    )
    return tabulate.table(
        view, view.key("tests"), view.say("tables.tests_title"), columns, [note], specific, uses=[view.use("tests")]
    )


def _with_own_errors(view: ModelView, stub: Series, test: list[Series], specific: list[Markup]) -> Table:
    """A repeated-measures ANOVA, with the corrected df beside those that they come from."""
    rows: tabulate.Rows = view.model["terms"]
    decimals, corrected = view.wording.decimals, any("sphericity" in row for row in rows)

    def degrees(row: Row) -> str:
        return f"{numbers.degrees(row['df'])}, {numbers.degrees(row['df_resid'])}"

    columns = [stub, series(view, "df", [degrees(row.get("sphericity", row)) for row in rows], align="center")]
    if corrected:
        epsilons = [
            numbers.share(row["sphericity"]["epsilon"], decimals) if "sphericity" in row else "" for row in rows
        ]
        after = [degrees(row) if "sphericity" in row else "" for row in rows]
        columns += [series(view, "epsilon", epsilons), series(view, "df_corrected", after, align="center")]
    errors = [row.get("mse") for row in rows]
    places = numbers.decimals_for(min(filter(None, errors)), decimals, 3)
    columns += [series(view, "mse", [numbers.number(each, places) for each in errors]), *test]
    for name in ("eta2_partial", "eta2_generalized"):
        columns.append(series(view, name, [numbers.explained(row.get(name), decimals) for row in rows]))
    note, uses = view.say("repeated.tests_note", corrected=corrected), [view.use("tests"), view.use("sizes", "eta")]
    return tabulate.table(view, view.key("tests"), view.say("tables.tests_title"), columns, [note], specific, uses=uses)


def _effect_sizes(view: ModelView, name: str) -> list[Series]:
    rows: tabulate.Rows = view.model["terms"]
    decimals = view.wording.decimals
    limits = [numbers.share_limits(row.get(f"{name}_ci"), decimals) for row in rows]
    return [
        series(view, name, [numbers.explained(row.get(name), decimals) for row in rows]),
        series(view, "ci", limits),
    ]

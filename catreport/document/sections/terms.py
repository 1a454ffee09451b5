"""The table of term tests."""

from string import ascii_lowercase

from catreport.document.blocks import Table
from catreport.document.sections import tabulate
from catreport.document.sections.model_view import ModelView
from catreport.document.sections.tabulate import Series, series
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


def _effect_sizes(view: ModelView, name: str) -> list[Series]:
    rows: tabulate.Rows = view.model["terms"]
    decimals = view.wording.decimals
    limits = [numbers.share_limits(row.get(f"{name}_ci"), decimals) for row in rows]
    return [
        series(view, name, [numbers.explained(row.get(name), decimals) for row in rows]),
        series(view, "ci", limits),
    ]

"""Of imputed data: what was missing, what that cost, and what the complete cases would have given."""

from collections.abc import Sequence

from markupsafe import Markup, escape

from catreport.claims.imputation_costs import copies_needed, focal_coefficients
from catreport.document.blocks import Block, Figure, Table
from catreport.document.sections import tabulate
from catreport.document.sections.coefficients import folded_terms
from catreport.document.sections.model_view import ModelView, keys, paragraph
from catreport.document.sections.tabulate import series
from catreport.results.imputation import Gaps, Imputation
from catreport.results.tables import Row
from catreport.wording import numbers


def described(view: ModelView, owners: Markup) -> tuple[list[Markup], list[Table | Figure]]:
    if not (found := view.model.get("imputation")):
        return [], []
    gaps = [(view.vocabulary.label(column), own["total"]) for column, own in found.get("missing", {}).items()]
    factors = _focal_factors(view, found) if gaps else []
    adds = view.may_choose("tables") and (factors or gaps[4:])
    tables = [_table(view, found, factors, owners)] if gaps and (adds or view.asks_for("missing")) else []
    share = found["incomplete"]["total"] / view.model["n"] if gaps else None
    return [view.say("imputation.flow", gaps=gaps, share=share, tables=keys(tables))], [*tables]


def _focal_factors(view: ModelView, found: Imputation) -> list[str]:
    asked = view.model["focus"] or [column for story in view.stories[:1] for column in story.columns]
    return [name for name in found["cases"]["by_level"] if name in asked]


def _table(view: ModelView, found: Imputation, factors: list[str], owners: Markup) -> Table:
    """Variables by groups, or the other way round where that takes fewer columns."""
    head = {
        what: view.wording.phrase("imputation.missing_head", what=what) for what in ("any", "all", "unknown", "size")
    }
    groups: list[tuple[str, str, str | None, int]] = [("", head["all"], None, 0)]
    for name in factors:
        levels, sizes = [*view.model["factors"][name]["levels"], head["unknown"]], found["cases"]["by_level"][name]
        groups += [(view.vocabulary.label(name), level, name, at) for at, level in enumerate(levels) if sizes[at]]

    def counts(gaps: Gaps) -> list[int]:
        return [gaps["by_level"][name][at] if name else gaps["total"] for _, _, name, at in groups]

    sizes = counts(found["cases"])
    lacking: list[tuple[str, Gaps]] = [(view.vocabulary.label(name), own) for name, own in found["missing"].items()]
    lacking += [(head["any"], found["incomplete"])] if lacking[1:] else []
    names = [head["size"], *(escape(label) for label, _ in lacking)]
    cells = [[*map(numbers.count, sizes)]]
    cells += [
        [f"{numbers.count(n)} ({numbers.percent(n / of)})" for n, of in zip(counts(own), sizes, strict=True)]
        for _, own in lacking
    ]
    spanners: Sequence[str] = ()
    if len(groups) <= len(names):
        columns = [tabulate.stub(view, "variable", names)]
        for (label, level, _, _), own in zip(groups, zip(*cells, strict=True), strict=True):
            columns.append(series(view, tabulate.level_head(str(level)), own, escape(label), "center"))
    else:
        columns = [tabulate.stub(view, "group", [level for _, level, _, _ in groups], levels=True)]
        columns += [series(view, name, own, align="center") for name, own in zip(names, cells, strict=True)]
        spanners = [label for label, _, _, _ in groups]
    title, note = view.wording.phrase("imputation.missing_title"), view.say("imputation.missing_note", grouped=factors)
    return tabulate.table(view, view.key("missing"), title, columns, [note], groups=spanners, owners=owners)


def assessed(view: ModelView) -> list[Block]:
    if not (found := view.model.get("imputation")):
        return []
    rows = focal_coefficients(view.judge, without={test["term"] for test in folded_terms(view)})
    shares = sorted(share for row in rows.values() if (share := row["fmi"]) is not None)
    seconds = [each["coefficients"] for each in view.model["sensitivity"] if "coefficients" in each]
    wanted = rows and (view.asks_for("complete_cases") or view.may_choose("tables"))
    tables = [
        _beside(view, [*rows.values()], [own[index] or tabulate.NOTHING | {"p": None} for index in rows], found)
        for own in seconds
        if wanted
    ]
    said = view.say(
        "imputation.information",
        least=shares[0] if shares[1:] else None,
        most=max(shares, default=None),
        needed=copies_needed(view.judge, rows.values()),
        tables=keys(tables),
    )
    return [*paragraph(said), *tables]


def _beside(view: ModelView, pooled: Sequence[Row], complete: Sequence[Row], found: Imputation) -> Table:
    columns, ratios = [tabulate.stub(view, "coefficient", [row["label"] for row in pooled])], view.vocabulary.ratios
    shown = [[row.get("back", row) if ratios else row for row in rows] for rows in (pooled, complete)]
    decimals = tabulate.places(view, shown[0], int(ratios), one_unit=False)
    for rows, estimates in zip((pooled, complete), shown, strict=True):
        count = view.model["n"] - (0 if rows is pooled else found["incomplete"]["total"])
        spanner = view.wording.phrase("imputation.cases_head", pooled=rows is pooled, count=count)
        columns += [
            series(
                view,
                view.say("tables.ratio_head") if ratios else "b",
                tabulate.values(estimates, "estimate", decimals),
                spanner,
            ),
            series(view, "ci", tabulate.intervals(estimates, decimals), spanner),
            series(view, "p", tabulate.p_values(view, rows).cells, spanner),
        ]
    title, note = view.wording.phrase("imputation.cases_title"), view.say("imputation.cases_note")
    uses = [view.use("coefficients"), view.use("second", "complete_cases")]
    return tabulate.table(view, view.key("complete_cases"), title, columns, [note], uses=uses)

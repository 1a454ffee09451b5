"""The checks in words, what follows from them, and whether the findings hold."""

from collections.abc import Sequence

from markupsafe import Markup

from catreport.document.blocks import Block, Table
from catreport.document.sections import tabulate
from catreport.document.sections.changes import beside, by_analysis, changes_in
from catreport.document.sections.model_view import ModelView, grouped, headed, keys, owners_of, paragraph
from catreport.document.sections.tabulate import series
from catreport.fit.checks import thresholds
from catreport.results.model import Check
from catreport.wording import numbers

MOST_BY_CHANCE = 3
LIMITS = {"UNLIKELY": thresholds.UNLIKELY, "COOKS_DISTANCE": thresholds.COOKS_DISTANCE}


def worries(view: ModelView) -> list[Check]:
    """The failed checks that the model does not allow for already. Separation is told with the results."""
    robust = view.model["method"]["se"] != "classical"
    allowed = {"separation", *(("breusch_pagan", "dispersion") if robust else ())}
    failed = [check for check in view.model["checks"] if check["failed"]]
    named = {check["name"]: set(check["rows"]) for check in failed if "rows" in check}
    if named:  # a few such rows can mimic any term
        allowed |= {"missing_interaction", "curvature"}
    if named.get("outlier", set()) <= named.get("influence", set()):
        allowed.add("outlier")
    return [check for check in failed if check["name"] not in allowed]


def suggests_counts(view: ModelView) -> bool:
    unsuited = any(
        check["failed"] and check["name"] in ("breusch_pagan", "shapiro_wilk", "jarque_bera")
        for check in view.model["checks"]
    )
    return unsuited and view.model["outcome"]["looks_like_counts"] and view.vocabulary.continuous


def section(views: Sequence[ModelView]) -> list[Block]:
    """Residuals do not depend on the coding, so models that differ only in that are checked together."""
    blocks = []
    shown = [view for view in views if "diagnostics" in view.sections and view.model["checks"]]
    for alike in grouped(shown, lambda view: (view.fit, view.table_kinds, view.figure_kinds)).values():
        first, owners = alike[0], owners_of(alike)
        body = [*_checks(first, owners), *_sensitivity(alike)]
        blocks += headed(owners, 2, body) if owners else body
    return blocks


def _checks(view: ModelView, owners: Markup) -> list[Block]:
    figures = view.figures("diagnostics", owners=owners)
    tabled = len(view.model["inflation"]) > 2 and "collinearity" in view.table_kinds
    tables = [_inflation(view, owners)] if tabled else []
    said = [view.say("checks.plots", figures=keys(figures))]
    for check in sorted(view.model["checks"], key=lambda check: not check["failed"]):
        macro = {"shapiro_wilk": "normality", "jarque_bera": "normality"}.get(check["name"], check["name"])
        extra: dict[str, object] = {"tables": keys(tables)} if macro == "collinearity" else {}
        extra |= {"limits": LIMITS} if macro in ("breusch_pagan", "normality", "influence") else {}
        if check["statistic"] is not None:
            said.append(view.say(f"checks.{macro}", check=check, **extra))
    if suggests_counts(view):
        said.append(view.say("checks.counts"))
    return [*paragraph(*said), *figures, *tables]


def _inflation(view: ModelView, owners: Markup) -> Table:
    rows, decimals = view.model["inflation"], view.wording.decimals
    columns = [
        tabulate.stub(view, "term", [view.vocabulary.term(row["term"]) for row in rows]),
        series(view, "gvif", [numbers.number(row["gvif"], decimals) for row in rows]),
        series(view, "df", [numbers.degrees(row["df"]) for row in rows]),
        series(view, "gvif_scaled", [numbers.number(row["gvif_scaled"], decimals) for row in rows]),
    ]
    title, note = (view.wording.phrase(f"tables.collinearity_{part}") for part in ("title", "note"))
    return tabulate.table(view, view.key("collinearity"), title, columns, [note], owners=owners)


def _sensitivity(alike: Sequence[ModelView]) -> list[Block]:
    blocks: list[Block] = []
    redone = [view for view in alike if view.model["sensitivity"]]
    for same in grouped(redone, _outcome).values():
        view, owners = same[0], owners_of(same)
        changes = changes_in(view)
        tables = [_changes(view, owners)] if changes and "changes" in view.table_kinds else []
        scope = owners if len(same) < len(alike) else None
        said = view.say("checks.hold", changes=by_analysis(changes), tables=keys(tables), models=scope)
        blocks += [*paragraph(said, style="caution" if changes else "body"), *paragraph(*_within_chance(view)), *tables]
    return blocks


def _within_chance(view: ModelView) -> list[Markup]:
    crossed = [beside(view, analysis, analysis["within_chance"]) for analysis in view.model["sensitivity"]]
    return [view.say("checks.within_chance", changes=each, most=MOST_BY_CHANCE) for each in crossed if each]


def _outcome(view: ModelView) -> tuple[object, ...]:
    """Equal where the second analyses of two models would read the same."""
    changes = [view.say("checks.outcome", change=change) for change in changes_in(view)]
    return *[(each["method"], each["possible"]) for each in view.model["sensitivity"]], *changes, *_within_chance(view)


def _changes(view: ModelView, owners: Markup) -> Table:
    changes = changes_in(view)
    columns = [tabulate.stub(view, "conclusion", [view.say("checks.subject", change=change) for change in changes])]
    sides: dict[str, tabulate.Rows] = {
        "declared": [change.before for change in changes],
        "second": [change.after for change in changes],
    }
    decimals = [numbers.decimals_for(change.before.get("estimate"), view.wording.decimals) for change in changes]
    for spanner, rows in sides.items():
        cells = [
            "" if change.table == "terms" else numbers.number(row["estimate"], places)
            for change, row, places in zip(changes, rows, decimals, strict=True)
        ]
        if any(cells):
            columns.append(series(view, "estimate", cells, spanner))
        columns.append(series(view, "p", tabulate.p_values(view, rows).cells, spanner))
    groups = [view.say("checks.analysis_head", analysis=change.analysis) for change in changes]
    title, note = view.wording.phrase("tables.changes_title"), view.say("tables.changes_note")
    return tabulate.table(view, view.key("changes"), title, columns, [note], groups=groups, owners=owners)

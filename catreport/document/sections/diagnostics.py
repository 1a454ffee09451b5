"""The checks in words, what follows from them, and whether the findings hold."""

from collections.abc import Sequence

from markupsafe import Markup

from catreport.document.blocks import Block, Table
from catreport.document.sections import tabulate
from catreport.document.sections.changes import beside, by_analysis, changes_in
from catreport.document.sections.page import Page, grouped, headed, keys, owners_of, paragraph
from catreport.document.sections.tabulate import series
from catreport.fit.checks import thresholds
from catreport.results.model import Check
from catreport.wording import numbers

MOST_BY_CHANCE = 3
LIMITS = {"UNLIKELY": thresholds.UNLIKELY, "COOKS_DISTANCE": thresholds.COOKS_DISTANCE}


def worries(page: Page) -> list[Check]:
    """The failed checks that the model does not allow for already. Separation is told with the results."""
    robust = page.model["method"]["se"] != "classical"
    allowed = {"separation", *(("breusch_pagan", "dispersion") if robust else ())}
    failed = [check for check in page.model["checks"] if check["failed"]]
    named = {check["name"]: set(check["rows"]) for check in failed if "rows" in check}
    if named:  # a few such rows can mimic any term
        allowed |= {"missing_interaction", "curvature"}
    if named.get("outlier", set()) <= named.get("influence", set()):
        allowed.add("outlier")
    return [check for check in failed if check["name"] not in allowed]


def suggests_counts(page: Page) -> bool:
    unsuited = any(
        check["failed"] and check["name"] in ("breusch_pagan", "shapiro_wilk", "jarque_bera")
        for check in page.model["checks"]
    )
    return unsuited and page.model["outcome"]["looks_like_counts"] and page.v.continuous


def section(pages: Sequence[Page]) -> list[Block]:
    """Residuals do not depend on the coding, so models that differ only in that are checked together."""
    blocks = []
    shown = [page for page in pages if "diagnostics" in page.sections and page.model["checks"]]
    for alike in grouped(shown, lambda page: (page.fit, page.table_kinds, page.figure_kinds)).values():
        first, owners = alike[0], owners_of(alike)
        body = [*_checks(first, owners), *_sensitivity(alike)]
        blocks += headed(owners, 2, body) if owners else body
    return blocks


def _checks(page: Page, owners: Markup) -> list[Block]:
    figures = page.figures("diagnostics", owners=owners)
    tabled = len(page.model["inflation"]) > 2 and "collinearity" in page.table_kinds
    tables = [_inflation(page, owners)] if tabled else []
    said = [page.say("checks.plots", figures=keys(figures))]
    for check in sorted(page.model["checks"], key=lambda check: not check["failed"]):
        macro = {"shapiro_wilk": "normality", "jarque_bera": "normality"}.get(check["name"], check["name"])
        extra: dict[str, object] = {"tables": keys(tables)} if macro == "collinearity" else {}
        extra |= {"limits": LIMITS} if macro in ("breusch_pagan", "normality", "influence") else {}
        if check["statistic"] is not None:
            said.append(page.say(f"checks.{macro}", check=check, **extra))
    if suggests_counts(page):
        said.append(page.say("checks.counts"))
    return [*paragraph(*said), *figures, *tables]


def _inflation(page: Page, owners: Markup) -> Table:
    rows, decimals = page.model["inflation"], page.wording.decimals
    columns = [
        tabulate.stub(page, "term", [page.v.term(row["term"]) for row in rows]),
        series(page, "gvif", [numbers.number(row["gvif"], decimals) for row in rows]),
        series(page, "df", [numbers.degrees(row["df"]) for row in rows]),
        series(page, "gvif_scaled", [numbers.number(row["gvif_scaled"], decimals) for row in rows]),
    ]
    title, note = (page.wording.phrase(f"tables.collinearity_{part}") for part in ("title", "note"))
    return tabulate.table(page, page.key("collinearity"), title, columns, [note], owners=owners)


def _sensitivity(alike: Sequence[Page]) -> list[Block]:
    blocks: list[Block] = []
    redone = [page for page in alike if page.model["sensitivity"]]
    for same in grouped(redone, _outcome).values():
        page, owners = same[0], owners_of(same)
        changes = changes_in(page)
        tables = [_changes(page, owners)] if changes and "changes" in page.table_kinds else []
        scope = owners if len(same) < len(alike) else None
        said = page.say("checks.hold", changes=by_analysis(changes), tables=keys(tables), models=scope)
        blocks += [*paragraph(said, style="caution" if changes else "body"), *paragraph(*_within_chance(page)), *tables]
    return blocks


def _within_chance(page: Page) -> list[Markup]:
    crossed = [beside(page, analysis, analysis["within_chance"]) for analysis in page.model["sensitivity"]]
    return [page.say("checks.within_chance", changes=each, most=MOST_BY_CHANCE) for each in crossed if each]


def _outcome(page: Page) -> tuple[object, ...]:
    """Equal where the second analyses of two models would read the same."""
    changes = [page.say("checks.outcome", change=change) for change in changes_in(page)]
    return *[(each["method"], each["possible"]) for each in page.model["sensitivity"]], *changes, *_within_chance(page)


def _changes(page: Page, owners: Markup) -> Table:
    changes = changes_in(page)
    columns = [tabulate.stub(page, "conclusion", [page.say("checks.subject", change=change) for change in changes])]
    sides: dict[str, tabulate.Rows] = {
        "declared": [change.before for change in changes],
        "second": [change.after for change in changes],
    }
    decimals = [numbers.decimals_for(change.before.get("estimate"), page.wording.decimals) for change in changes]
    for spanner, rows in sides.items():
        cells = [
            "" if change.table == "terms" else numbers.number(row["estimate"], places)
            for change, row, places in zip(changes, rows, decimals, strict=True)
        ]
        if any(cells):
            columns.append(series(page, "estimate", cells, spanner))
        columns.append(series(page, "p", tabulate.p_values(page, rows).cells, spanner))
    groups = [page.say("checks.analysis_head", analysis=change.analysis) for change in changes]
    title, note = page.wording.phrase("tables.changes_title"), page.say("tables.changes_note")
    return tabulate.table(page, page.key("changes"), title, columns, [note], groups=groups, owners=owners)

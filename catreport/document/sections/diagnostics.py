"""The checks in words, what follows from them, and whether the findings hold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from markupsafe import Markup

from catreport.claims import assumptions
from catreport.claims.assumptions import Changed, Checked
from catreport.claims.kinds import Turnover
from catreport.document.blocks import Block, Paragraph, Table, Use
from catreport.document.sections import missing_values, second_looks, tabulate
from catreport.document.sections.methods import LIMITS
from catreport.document.sections.model_view import ModelView, headed, keys, owners_of, paragraph
from catreport.document.sections.tabulate import series
from catreport.results.tables import grouped
from catreport.wording import numbers

MOST_LISTED = 2


def section(views: Sequence[ModelView]) -> list[Block]:
    """Residuals do not depend on the coding, so models that differ only in that are checked together."""
    blocks = []
    shown = [
        view
        for view in views
        if "diagnostics" in view.sections and (view.model["checks"] or view.vocabulary.imputation)
    ]
    by_fit = grouped(shown, lambda view: (view.fit, view.table_kinds, view.figure_kinds, view.mentioned and view.name))
    for alike in by_fit.values():
        owners = owners_of(alike)
        body = sorted(
            [*_checks(alike, owners), *_second_analyses(alike), *missing_values.assessed(alike[0])],
            key=lambda each: not isinstance(each, Paragraph),
        )
        blocks += headed(owners, 2, body) if owners else body
    return blocks


def _checks(alike: Sequence[ModelView], owners: Markup) -> list[Block]:
    view = alike[0]
    figures = view.figures("diagnostics", chosen=["diagnostics"], owners=owners)
    effects = view.figures("random", chosen=["random"], owners=owners)
    tabled = len(view.model["inflation"]) > 1 and view.asks_for("collinearity")
    tables = [_inflation(view, owners)] if tabled else []
    every = [
        each for each in assumptions.checked(view.judge) if each.check["statistic"] is not None or "rows" in each.check
    ]
    every = [each for each in every if view.thorough or not each.is_negligible]
    every = [each if view.thorough or _is_asked(view, each) else replace(each, is_directed=False) for each in every]
    # These get a sentence with their numbers. The rest are named together as having passed.
    leading = {each["check"] for each in second_looks.told(view)}
    told = [each for each in every if view.thorough or each.is_notable or each.check["name"] in leading]
    said = [view.say(f"checks.{each.macro}", checked=each, check=each.check, limits=LIMITS) for each in told]
    if view.thorough and assumptions.suggests_counts(view.judge):
        said.append(view.say("checks.counts"))
    overdispersed = view.judge.checks.get("dispersion", {}).get("failed")  # so the distribution is wrong in any case
    rest = [
        each
        for each in every
        if each not in told and each.macro not in ("convergence", "singular", overdispersed and "normality")
    ]
    # A doubt about randomized residuals may be gone in the next draw.
    rest = [each for each in rest if each.grade == "clear" or each.macro != "normality" or view.vocabulary.continuous]
    doubts = {each.macro: each.check for each in rest if each.grade != "clear" and each.consequence != "allowed"}
    names, exhibits = (
        [each.macro for each in rest if each.grade == "clear" and "partial" not in each.check],
        {"figures": keys(figures), "tables": keys(tables)},
    )
    # A row may sway a verdict from well within the limit for Cook's distance.
    names = [name for name in names if name != "influence" or "outlier" not in doubts]
    names = [] if names == ["collinearity"] else names
    said.append(view.say("checks.passed", names=names, doubts=doubts, **exhibits))
    said += [view.say("mixed.figure", key=figure.key) for figure in effects]
    return [*paragraph(*said, uses=(each.use("checks") for each in alike)), *figures, *effects, *tables]


def _is_asked(view: ModelView, checked: Checked) -> bool:
    return any(name in view.model["focus"] for name in checked.check.get("subjects", ()))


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


def _second_analyses(alike: Sequence[ModelView]) -> list[Block]:
    """Once for the models whose analyses read the same."""
    blocks: list[Block] = []
    for same in grouped(alike, lambda view: tuple(_sentences(view, []))).values():
        view, owners = same[0], owners_of(same)
        by_analysis = [
            second_looks.differing(view, each)
            for each in (view.model["sensitivity"] if view.asks_for("changes") else second_looks.told(view))
        ]
        changes = [*each for each in by_analysis]
        many = any(
            len(second_looks.unstated(view, second_looks.in_text(view, each))) > MOST_LISTED for each in by_analysis
        ) and view.may_choose("tables")
        tables = [_changes(view, changes, owners)] if changes and (many or view.asks_for("changes")) else []
        if said := list(_sentences(view, keys(tables))):
            lead = view.wording.phrase("overview.lead", models=owners) if len(same) < len(alike) else ""
            made = (view.use("second", each["method"]) for each in second_looks.told(view) if each["possible"])
            uses = {*made, *_adjustments(view, changes)}
            blocks += [*paragraph(lead, *said, uses=uses), *tables]
    return blocks


def _sentences(view: ModelView, tables: list[str]) -> Iterator[Markup]:
    held = []
    for analysis in second_looks.told(view):
        differing = second_looks.differing(view, analysis)
        changes = differing if tables else second_looks.in_text(view, differing)
        listed, moved = second_looks.unstated(view, changes), second_looks.moved(view, analysis)[:MOST_LISTED]
        if not analysis["possible"]:
            yield view.say("checks.impossible", analysis=analysis)
        elif listed:
            counts = Turnover.of([each.overturn for each in changes])
            yield view.say(
                "checks.changes",
                analysis=analysis,
                listed=listed,
                counts=counts if tables or len(listed) > MOST_LISTED else None,
                tables=tables,
            )
        elif not (moved or changes or analysis["method"] == "with_term"):  # which may have changed every size
            held.append(analysis)
        if moved:
            yield view.say("checks.moved", analysis=analysis, moved=moved)
    if held and view.stories:  # an early step of a hierarchy may have no conclusion
        yield view.say("checks.held", analyses=held)


def _adjustments(view: ModelView, changes: list[Changed]) -> Iterator[Use]:
    for change in changes:
        if adjust := view.judge.verdict(change.before).adjust:
            yield view.use("contrasts" if change.table == "contrasts" else "pairs", adjust)


def _changes(view: ModelView, changes: list[Changed], owners: Markup) -> Table:
    columns = [tabulate.stub(view, "conclusion", [view.say("checks.subject", change=change) for change in changes])]
    sides: dict[str, tabulate.Rows] = {
        "declared": [change.before for change in changes],
        "second": [change.after for change in changes],
    }
    decimals = [
        numbers.row_decimals(change.before, view.wording.decimals) if "estimate" in change.before else None
        for change in changes
    ]
    for spanner, rows in sides.items():
        cells = [
            "" if places is None else numbers.number(row["estimate"], places)
            for row, places in zip(rows, decimals, strict=True)
        ]
        ps = [*tabulate.p_values(view, rows).cells]
        for at in (at for at, row in enumerate(rows) if "significant" in row):
            cells[at], ps[at] = "", view.wording.phrase("privacy.verdict", significant=rows[at]["significant"])
        if any(cells):
            columns.append(series(view, "estimate", cells, spanner))
        columns.append(series(view, "p", ps, spanner))
    groups = [view.say("checks.analysis_head", analysis=change.overturn.analysis) for change in changes]
    title, note = view.wording.phrase("tables.changes_title"), view.say("tables.changes_note")
    return tabulate.table(view, view.key("changes"), title, columns, [note], groups=groups, owners=owners)

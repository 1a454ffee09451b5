"""Codes beside weights, what each coefficient estimates, and the fitted equations."""

from collections.abc import Sequence

from markupsafe import Markup, escape

from catreport.document.blocks import Block, Table
from catreport.document.sections import tabulate
from catreport.document.sections.methods import coded_factors
from catreport.document.sections.model_view import ModelView, headed, keys, owners_of, paragraph
from catreport.document.sections.tabulate import series
from catreport.results.model import Coefficient, FactorInfo
from catreport.results.tables import grouped, weight_of
from catreport.wording import numbers
from catreport.wording.meanings import describe_contrast
from catreport.wording.weights import close, is_contrast

MOST_LEVELS_TABLED = 12  # the matrices of a larger factor are left to results.json
MOST_MEANINGS = 60
MOST_IN_EQUATION = 30
EQUATION_DIGITS = 4


def section(views: Sequence[ModelView]) -> list[Block]:
    coded = [view for view in views if "coding" in view.sections]
    wording = views[0].wording
    passages = {"coding": _codings(coded, len(views)), "meanings": _meanings(coded, len(views))}
    equations = _equations([view for view in views if "equation" in view.sections])
    return [
        *headed(wording.phrase("appendix.coding_heading"), 2, views[0].in_order(passages)),
        *headed(wording.phrase("appendix.equation_heading", several=len(views) > 1), 2, equations),
    ]


def _codings(views: Sequence[ModelView], models: int) -> list[Block]:
    uses = [
        (view, name, view.model["factors"][name])
        for view in views
        if view.asks_for_any("coding")
        for name in coded_factors(view)
    ]
    tables, large = [], {}
    for same in grouped(
        uses, lambda use: repr([use[2][key] for key in ("label", "levels", "codes", "names")])
    ).values():
        view, name, info = same[0]
        if len(info["levels"]) > MOST_LEVELS_TABLED:
            large[info["label"]] = True
        else:
            owners = owners_of([use[0] for use in same]) if len(same) < models else Markup()
            tables.append(_coding_table(view, name, info, owners))
    said = views[0].wording.phrase("appendix.codings", tables=keys(tables), large=list(large)) if uses else ""
    return [*paragraph(said), *tables]


def _coding_table(view: ModelView, name: str, info: FactorInfo, owners: Markup) -> Table:
    levels, counts = info["levels"], {group["level"]: weight_of(group) for group in info["groups"]}
    columns = [tabulate.stub(view, escape(info["label"]), levels, levels=True)]
    for index, codes in enumerate(zip(*info["codes"], strict=True), 1):
        columns.append(series(view, escape(index), map(numbers.weight, codes), "codes", "center"))
    for index, weights in enumerate(info["weights"]):
        head = escape(index) if index else "intercept"
        columns.append(series(view, head, map(numbers.weight, weights), "weights", "center"))
    contrasts = [
        describe_contrast(
            view.wording, info["label"], dict(zip(levels, row, strict=True)), given, counts, info["weights"][1]
        )[0]
        for row, given in zip(info["weights"][1 : info["presented"] + 1], info["names"], strict=False)
    ]
    title = view.wording.phrase("tables.coding_title", label=info["label"])
    note = view.wording.phrase("tables.coding_note", contrasts=contrasts, fillers=len(levels) - 1 - len(contrasts))
    return tabulate.table(view, view.key("coding", name), title, columns, [note], owners=owners)


def _meanings(views: Sequence[ModelView], models: int) -> list[Block]:
    tables = []
    listed = [view for view in views if view.asks_for("meanings") and 1 < len(_explained(view)) <= MOST_MEANINGS]
    for rows, same in grouped(listed, _explained).items():
        view, owners = same[0], owners_of(same) if len(same) < models else Markup()
        labels, meanings = zip(*rows, strict=True)
        columns = [tabulate.stub(view, "coefficient", labels), tabulate.stub(view, "meaning", meanings)]
        title = view.wording.phrase("tables.meanings_title")
        tables.append(tabulate.table(view, view.key("meanings"), title, columns, owners=owners))
    said = views[0].wording.phrase("appendix.meanings", tables=keys(tables)) if tables else ""
    return [*paragraph(said), *tables]


def _explained(view: ModelView) -> tuple[tuple[str, str], ...]:
    return tuple((row["label"], row["meaning"]) for row in view.model["coefficients"])


def _code(view: ModelView, row: Coefficient, factor: str) -> tuple[str, int | str]:
    """A factor's label, with the number of the coefficient's column of codes, or the level of an indicator."""
    info, weights = view.model["factors"][factor], row["weights"][factor]
    if not is_contrast(weights):
        return info["label"], next(iter(weights))
    own = [weights.get(level, 0.0) for level in info["levels"]]
    return info["label"], next(index for index, each in enumerate(info["weights"]) if close(each, own))


def _equations(views: Sequence[ModelView]) -> list[Block]:
    """Models that differ only in their coding have the same lines, which are given once."""
    written = [view for view in views if view.in_appendix and _is_written(view)]
    owns = [row["weights"][name] for view in written for row in view.model["coefficients"] for name in row["own"]]
    coded, indicated = any(map(is_contrast, owns)), not all(map(is_contrast, owns))
    notation = views[0].wording.phrase("appendix.notation", coded=coded, indicated=indicated) if written else Markup()
    blocks = []
    lined = grouped((view for view in views if view.model["lines"] and view.asks_for("lines")), _lines_key)
    for view in views:
        blocks += _equation(view, notation if view in written[:1] else Markup()) if view.in_appendix else []
        for same in (same for same in lined.values() if same[0] is view):
            table, first = _lines(view, owners_of(same)), same is next(iter(lined.values()))
            blocks += [*paragraph(view.say("appendix.lines", table=table.key, first=first)), table]
    return blocks


def _lines_key(view: ModelView) -> str:
    # An ordinal model's lines start from its thresholds, which move with the coding.
    return view.name if view.vocabulary.scale == "ordinal" else repr((view.fit, view.model["numerics"]))


def _is_written(view: ModelView) -> bool:
    rows = [*view.model["coefficients"], *view.model["fillers"]]
    return len(rows) <= MOST_IN_EQUATION and all(row["estimate"] is not None for row in rows)


def _equation(view: ModelView, notation: Markup) -> list[Block]:
    rows = [*view.model["coefficients"], *view.model["fillers"]]
    if not _is_written(view):
        return paragraph(view.say("appendix.no_equation", models=view.called, long=len(rows) > MOST_IN_EQUATION))
    addends = [
        {
            "negative": _cleaned(row) < 0,
            "size": numbers.amount(abs(_cleaned(row)), view.wording.decimals, EQUATION_DIGITS),
            "atoms": row["per"],
            "codes": [_code(view, row, factor) for factor in row["own"]],
        }
        for row in rows
    ]
    opening = paragraph(notation, view.say("appendix.equation_opening", models=view.called))
    return [*opening, *paragraph(view.say("appendix.equation", addends=addends), style="equation")]


def _cleaned(row: Coefficient) -> float:
    """An estimate, or 0 where it is nothing but rounding error."""
    estimate = row["estimate"] or 0.0
    return 0.0 if abs(estimate) < 1e-9 * (row["se"] or 0) else estimate


def _lines(view: ModelView, owners: Markup) -> Table:
    vocabulary, lines = view.vocabulary, view.model["lines"]
    head = view.wording.phrase("names.term", parts=vocabulary.labels(lines[0]["levels"]))
    columns = [tabulate.stub(view, head, [", ".join(line["levels"].values()) for line in lines], levels=True)]
    parts = {"": [line["intercept"] for line in lines]}
    parts |= {term: [line["slopes"][term] for line in lines] for term in lines[0]["slopes"]}
    for term, values in parts.items():
        decimals = numbers.decimals_for(max(abs(value or 0) for value in values), view.wording.decimals, 3)
        cells = [numbers.number(value, decimals) for value in values]
        columns.append(
            series(view, vocabulary.term(term), cells, "slopes") if term else series(view, "intercept", cells)
        )
    title, note = view.wording.phrase("tables.lines_title"), view.say("tables.lines_note")
    return tabulate.table(view, view.key("lines"), title, columns, [note], owners=owners)

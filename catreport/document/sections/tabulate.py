"""Tables from columns of formatted numbers. No template runs for a single cell, as there are thousands."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from markupsafe import Markup

from catreport.document.blocks import Column, Row, Table, Use
from catreport.document.sections.lettering import Lettering
from catreport.document.sections.model_view import ModelView
from catreport.results.tables import is_adjusted
from catreport.wording import numbers
from catreport.wording.grammar import capitalized
from catreport.wording.sentences import styled
from catreport.wording.text import Run, Text

Rows = Sequence[Mapping[str, Any]]
NOTHING = {"estimate": None, "ci_low": None, "ci_high": None}


@dataclass(frozen=True)
class Series:
    """A column with its cells. Markup in a cell is styled; other text is taken as it is."""

    column: Column
    cells: list[str]


def series(
    view: ModelView,
    head: str | Text,
    cells: Iterable[str],
    spanner: str | Text = "",
    align: Literal["left", "center", "decimal"] = "decimal",
) -> Series:
    """`head` and `spanner` are a label as Markup, a `level_head`, or else names that the macro `tables.head` knows."""
    return Series(Column(_head(view, head), align, _head(view, spanner)), list(cells))


def stub(view: ModelView, head: str, cells: Iterable[str], levels: bool = False) -> Series:
    """Cells start with a capital, unless they start with `levels`, whose case may be all that tells them apart."""
    return series(view, head, cells if levels else map(capitalized, cells), align="left")


def level_head(level: str) -> Text:
    return (Run(level),)


def _head(view: ModelView, head: str | Text) -> Text:
    if isinstance(head, tuple):
        return head
    if isinstance(head, Markup) or not head:
        return styled(str(capitalized(head)))
    return view.wording.say("tables.head", name=head, alpha=view.vocabulary.alpha)


def _cell(text: str) -> Text:
    if isinstance(text, Markup):
        return styled(str(text))
    return (Run(text),) if text else ()


def places(view: ModelView, rows: Rows, null: float = 0, one_unit: bool = True) -> list[int]:
    """Each row's decimals: the same throughout where the rows share a unit."""
    decimals = view.wording.decimals
    if one_unit:
        return [numbers.column_decimals(rows, decimals, null)] * len(rows)
    return [numbers.row_decimals(row, decimals, null) for row in rows]


def values(rows: Rows, field: str, decimals: Sequence[int], probability: bool = False) -> list[str]:
    write = numbers.probability if probability else numbers.number
    return [write(row[field], each) for row, each in zip(rows, decimals, strict=True)]


def intervals(rows: Rows, decimals: Sequence[int], probability: bool = False) -> list[str]:
    return [numbers.interval(row, each, probability) for row, each in zip(rows, decimals, strict=True)]


def estimates(view: ModelView, rows: Rows, head: str, one_unit: bool = True) -> list[Series]:
    """The estimate, its standard error and its interval; for a ratio, the interval is the ratio's."""
    decimals = places(view, rows, 0, one_unit)
    columns = [series(view, head, values(rows, "estimate", decimals)), series(view, "se", values(rows, "se", decimals))]
    if not view.vocabulary.ratios:
        return [*columns, series(view, "ci", intervals(rows, decimals))]
    ratios = [row.get("back") or NOTHING for row in rows]
    decimals = places(view, ratios, 1, one_unit=False)
    shown = values(ratios, "estimate", decimals), intervals(ratios, decimals)
    # The antilog of an intercept is no ratio.
    ratio, ci = (["" if row.get("kind") == "mean" else x for row, x in zip(rows, each, strict=True)] for each in shown)
    return [*columns, series(view, view.say("tables.ratio_head"), ratio), series(view, "ci", ci)]


def tests(view: ModelView, rows: Rows, marks: Sequence[str] = ()) -> list[Series]:
    """t or z, and p. Degrees of freedom get a column where they differ, and else go in the note."""
    statistics = [numbers.number(row["statistic"], view.wording.decimals) for row in rows]
    columns = [series(view, view.model["method"]["statistic"], statistics)]
    return [*columns, *differing_df(view, rows, "df", "df"), p_values(view, rows, marks)]


def _printed_df(rows: Rows, field: str) -> list[str]:
    return [numbers.degrees(None if row["p"] is None else row[field]) for row in rows]


def differing_df(view: ModelView, rows: Rows, field: str, head: str) -> list[Series]:
    cells = _printed_df(rows, field)
    return [series(view, head, cells)] if len({*cells} - {numbers.DASH}) > 1 else []


def shared_df(rows: Rows, field: str = "df") -> float | None:
    """The df of every test in these rows, if they all have the same."""
    if len({*_printed_df(rows, field)} - {numbers.DASH}) != 1:
        return None
    return float(next(row[field] for row in rows if row["p"] is not None))


def p_values(view: ModelView, rows: Rows, marks: Sequence[str] = ()) -> Series:
    """`marks` are the letters of specific notes, one for each row."""
    stars, cells = view.spec.stars, []
    for index, row in enumerate(rows):
        cell = numbers.p_value(row["p"], view.vocabulary.alpha, stars) + (numbers.asterisks(row["p"]) if stars else "")
        cells.append(Markup("{}<sup>{}</sup>").format(cell, marks[index]) if marks and marks[index] else cell)
    adjusted = any(map(is_adjusted, rows))
    return series(view, "p_adjusted" if adjusted else "p", cells)


def marks(view: ModelView, rows: Rows) -> tuple[list[str], list[Markup]]:
    """The note letters of rows whose verdict a second analysis changes, and the specific notes that explain them."""
    lettering = Lettering()
    letters = [lettering.letters(lettering.changed(view, view.judge.overturns(row))) for row in rows]
    return letters, lettering.notes


def adjustments(view: ModelView, what: str, rows: Rows) -> set[Use]:
    return {view.use(what, row["adjust"] if row["family_size"] > 1 else "") for row in rows}


def effect_sizes(view: ModelView, rows: Rows) -> list[Series]:
    if not any("cohens_d" in row for row in rows):
        return []
    effects, decimals = [row.get("cohens_d") or NOTHING for row in rows], [max(view.wording.decimals, 2)] * len(rows)
    columns = [
        series(view, "d", values(effects, "estimate", decimals)),
        series(view, "ci", intervals(effects, decimals)),
    ]
    return columns if view.thorough else columns[:1]


def paired_sizes(view: ModelView, rows: Rows) -> list[Series]:
    sizes = [row.get("d_z", NOTHING)["estimate"] for row in rows]
    cells = ["" if each is None else numbers.number(each, max(view.wording.decimals, 2)) for each in sizes]
    return [series(view, "d_z", cells)] if any(cells) else []


def table(
    view: ModelView,
    key: str,
    title: Markup,
    columns: Sequence[Series],
    note: Sequence[str] = (),
    specific: Sequence[str] = (),
    groups: Sequence[str] = (),
    owners: Markup | None = None,
    uses: Iterable[Use] = (),
) -> Table:
    """`groups` has each row's table spanner, if any, and `owners` the models that the table speaks for."""
    rows, group = [], ""
    for index, cells in enumerate(zip(*(column.cells for column in columns), strict=True)):
        if groups and groups[index] and groups[index] != group:
            rows.append(Row((_cell(capitalized(groups[index])),), spanner=True))
        group = groups[index] if groups else ""
        rows.append(Row(tuple(map(_cell, cells)), indent=bool(group)))
    say = view.wording.phrase
    everything = [cell for column in columns[1:] for cell in column.cells]
    general = say("tables.note", text=Markup(" ").join(note), dashes=numbers.DASH in everything)
    starred = view.spec.stars and any(
        column.column.head in (_head(view, "p"), _head(view, "p_adjusted")) for column in columns
    )
    notes = [general, Markup(" ").join(specific), say("tables.stars") if starred else ""]
    if owners := view.called if owners is None else owners:
        title += " " + say("tables.of_models", models=owners)
    heads = tuple(column.column for column in columns)
    said = tuple(styled(str(note)) for note in notes if note)
    return Table(key, styled(str(title)), heads, tuple(rows), said, uses=frozenset([view.use("model"), *uses]))

"""A trial's table of a binary outcome: each level's events, and its comparison with the reference."""

from collections.abc import Sequence
from dataclasses import replace

from catreport.document.blocks import Table
from catreport.document.sections import tabulate
from catreport.document.sections.model_view import ModelView
from catreport.document.sections.tabulate import Series, series
from catreport.results.tables import Row, grouped
from catreport.wording import numbers


def table(view: ModelView, term: str) -> Table:
    judge, vocabulary = view.judge, view.vocabulary
    factor = judge.rows_by_term("risk_ratios", term)[0]["factor"]
    pairs = {
        frozenset({**pair["at"], factor: pair["level"]}.items()): pair
        for pair in judge.rows_by_term("pairwise", term)
        if pair["factor"] == factor and judge.faces_reference(pair)
    }
    subgroups = grouped(judge.rows_by_term("means", term), lambda row: vocabulary.where(_others(row, factor)))
    means = [
        row
        for own in subgroups.values()
        if any(row["observed"]["n"] for row in own)
        for row in sorted(own, key=lambda row: frozenset(row["levels"].items()) in pairs)
    ]
    places = [pairs.get(frozenset(row["levels"].items())) for row in means]
    tested = [pair for pair in places if pair]
    differences, ratios = zip(*filter(None, map(judge.risks_of, tested)), strict=True)
    letters, specific = tabulate.marks(view, tested)
    adjusted = judge.others(means[0]["levels"])

    def estimates(head: str, rows: Sequence[Row], null: int, decimals: int) -> Series:
        cells = [numbers.with_interval(row, numbers.row_decimals(row, decimals, null)) for row in rows]
        return series(view, view.say("trials.head", name=head), cells, align="center")

    def beside_levels(column: Series) -> Series:
        cells = iter(column.cells)
        return replace(column, cells=[next(cells) if pair else "" for pair in places])

    decimals = view.wording.decimals
    compared = [
        estimates("difference", [numbers.in_points(row) for row in differences], 0, max(decimals - 1, 0)),
        estimates("ratio", [row["back"] for row in ratios], 1, decimals),
        estimates("odds", [row["back"] for row in tested], 1, decimals),
        tabulate.p_values(view, tested, letters),
    ]
    observed = [vocabulary.observed_risk(row["observed"]) for row in means]
    modeled = [numbers.as_percentage(row["back"]["estimate"]) for row in means]
    columns = [
        tabulate.stub(view, vocabulary.labels([factor])[0], [row["levels"][factor] for row in means], levels=True),
        series(view, view.say("trials.head", name="observed"), observed, align="center"),
        *([series(view, view.say("trials.head", name="adjusted"), modeled)] if adjusted else []),
        *map(beside_levels, compared),
    ]
    note = view.say(
        "trials.note",
        factor=factor,
        adjusted=adjusted,
        subgroups=len(subgroups) > 1,
        interaction=judge.rows_by_term("terms", term)[0] if len(subgroups) > 1 else None,
        setting=view.say("claims.averaging", conditions=judge.conditions([factor], tested[0])),
        adjustment=view.say("tables.adjustment", row=tested[0], sizes=_family_sizes(tested)),
    )
    groups = [vocabulary.where(_others(row, factor)) for row in means]
    uses = {view.use("risks"), *tabulate.adjustments(view, "pairs", tested)}
    title = view.say("trials.title", term=term)
    return tabulate.table(view, view.key("risks", term), title, columns, [note], specific, groups, uses=uses)


def _others(mean: Row, factor: str) -> dict[str, str]:
    return {name: level for name, level in mean["levels"].items() if name != factor}


def _family_sizes(pairs: list[Row]) -> list[int]:
    return [family[0]["family_size"] for family in grouped(pairs, lambda pair: repr(pair["at"])).values()]

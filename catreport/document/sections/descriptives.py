"""The data: which rows were analysed, and what they hold. Models of the same rows are described together."""

from collections.abc import Callable, Sequence
from itertools import combinations

from markupsafe import Markup, escape

from catreport.document.blocks import Block, Figure, Table
from catreport.document.sections import missing_values, tabulate
from catreport.document.sections.described_tables import DescribedTables, Told
from catreport.document.sections.means import observed_columns, people
from catreport.document.sections.measures import Measures
from catreport.document.sections.model_view import ModelView, keys, owners_of, paragraph
from catreport.document.sections.participants import Participants
from catreport.document.sections.tabulate import series
from catreport.results.model import NumericInfo
from catreport.results.tables import grouped, share_of
from catreport.wording import numbers
from catreport.wording.grammar import capitalized

MOST_CORRELATED = 10  # a larger matrix is left to its figure


def section(views: Sequence[ModelView], tables: DescribedTables) -> list[Block]:
    blocks: list[Block] = []
    samples = grouped((view for view in views if "descriptives" in view.sections), lambda view: view.sample)
    participants, measures = Participants(views, tables.config), Measures(tables.config, tables.wording)
    described: set[Markup] = set()
    for alike in samples.values():
        first = alike[0]
        sharing = [view for view in views if view.sample == first.sample]
        owners = owners_of(sharing) if len(sharing) < len(views) else Markup()
        told = tables.about(sharing)
        passages = {
            "missing": missing_values.described(first, owners),
            "descriptives": _groups(alike, owners, told),
            "numerics": _numerics(alike, owners, told),
            "correlations": _correlations(alike, owners, told),
        }
        said = [participants.of(alike, owners)]
        exhibits: list[Table | Figure] = []
        for kind in first.ordered(passages):
            said += [sentence for sentence in passages[kind][0] if sentence not in described or kind == "missing"]
            exhibits += passages[kind][1]
        described.update(said)
        whose = first.model["dataset"], repr(first.model["flow"]["subset"])
        made = measures.of([view.model["flow"] for view in alike], whose, first.vocabulary)
        blocks += [*paragraph(*said), *paragraph(*made), *exhibits]
    modelled = [view.model["flow"] for alike in samples.values() for view in alike]
    known = {scale["name"] for flow in modelled for scale in flow.get("scales", ())}
    further = [{**each, "scales": [x for x in each["scales"] if x["name"] not in known]} for each in tables.all]
    return [*blocks, *paragraph(*measures.of(further, None, None)), *tables.blocks()]


Passage = tuple[list[Markup], list[Table | Figure]]


def _widest(views: Sequence[ModelView], variables: Callable[[ModelView], set[str]]) -> list[ModelView]:
    """The fewest models whose variables cover those of every model."""
    chosen: list[ModelView] = []
    for view in sorted(views, key=lambda view: -len(variables(view))):
        if variables(view) and not any(variables(view) <= variables(other) for other in chosen):
            chosen.append(view)
    return chosen


def _groups(alike: Sequence[ModelView], owners: Markup, told: Told) -> Passage:
    said, exhibits = [], []
    outcomes = grouped(
        alike, lambda view: (view.model["outcome"]["column"], view.vocabulary.scale in ("odds", "ordinal"))
    )
    for same in outcomes.values():
        view = same[0]
        # Generated results give each group's n and mean in their table of means.
        wanted = any(each.asks_for("descriptives") or (each.only_quoted and each.may_choose("tables")) for each in same)
        outcome, is_named = view.model["outcome"], any(each.key("descriptives") in each.mentioned for each in same)
        # A proportion of trials, a rate and the means of people's cells are no column of the data.
        is_column = not (outcome["trials"] or _totals(view) or view.model["flow"].get("averaged"))
        factors = {name for each in same for name in each.model["factors"]}
        is_told = is_column and all(told.has_by_group(outcome["column"], name) for name in factors)
        tabled = wanted and factors and (is_named or not is_told)
        tables = [_groups_table(same, owners if len(outcomes) == 1 else owners_of(same))] if tabled else []
        observed = view.model["outcome"]["observed"]
        shares = {level: (count, share_of(observed, level)) for level, count in observed.get("counts", {}).items()}
        numeric = view.model["numerics"].get(view.model["outcome"]["column"])
        facts = {"y": view.model["outcome"], "x": numeric, "shares": shares, "totals": _totals(view)}
        if tables or not (is_column and told.has_overall(outcome["column"])):
            said.append(view.say("data.outcome", tables=keys(tables), **facts))
        exhibits += tables
    widest = _widest(alike, lambda view: set(view.model["factors"]))
    figures = [f for view in widest for f in view.figures("counts", owners=owners if len(widest) == 1 else None)]
    return [*said, alike[0].say("data.counts", figures=keys(figures))], [*exhibits, *figures]


def _totals(view: ModelView) -> list[float]:
    """Of a count and its exposure, since the mean count says little where exposures differ."""
    columns = [view.model["outcome"]["column"], *view.vocabulary.exposures]
    is_rate = view.vocabulary.scale == "rate" and len(columns) == 2 and "survey" not in view.model["method"]
    return [round(view.model["numerics"][column]["mean"] * view.model["n"], 6) for column in columns if is_rate]


def _groups_table(same: Sequence[ModelView], owners: Markup) -> Table:
    view, outcome = same[0], same[0].model["outcome"]
    factors = {name: info for each in same for name, info in each.model["factors"].items()}
    groups = [(info["label"], group) for info in factors.values() for group in info["groups"]]
    rows = [*(group for _, group in groups), outcome["observed"]]
    head = "group" if len(factors) > 1 else escape(groups[0][0])
    columns = [
        tabulate.stub(
            view, head, [*(group["level"] for _, group in groups), view.wording.phrase("tables.total")], levels=True
        ),
        series(view, "n", [numbers.count(row["n"]) for row in rows]),
        *people(view, rows),
        series(view, "percent", [numbers.percent(row.get("weight", row["n"]) / view.model["n"]) for row in rows]),
    ]
    spanner = view.say("tables.outcome_spanner")
    if view.vocabulary.scale == "ordinal":
        for level in outcome["levels"]:
            shares = [numbers.percent(share_of(row, level)) for row in rows]
            columns.append(series(view, tabulate.level_head(level), shares, spanner))
    else:
        columns += observed_columns(view, rows, spanner)
    spanners = [*(label for label, _ in groups), ""] if len(factors) > 1 else []
    title, note = view.wording.phrase("tables.descriptives_title"), view.say("tables.descriptives_note")
    return tabulate.table(view, view.key("descriptives"), title, columns, [note], groups=spanners, owners=owners)


def _numerics(alike: Sequence[ModelView], owners: Markup, told: Told) -> Passage:
    view = alike[0]
    found = {column: each.model["numerics"][column] for each in alike for column in each.vocabulary.numeric_predictors}
    is_named = view.key("numerics") in view.mentioned
    rows = [row for column, row in found.items() if is_named or not told.has_overall(column)]
    if not rows or (len(rows) < 2 and not is_named) or not view.asks_for("numerics"):
        return [view.say("data.numeric", x=row) for row in rows if view.thorough], []
    columns = [tabulate.stub(view, "variable", [_with_unit(row) for row in rows])]
    for field in (field for field in ("mean", "sd", "min", "max") if field in rows[0]):
        cells = [numbers.of_column(row[field], row, view.wording.decimals) for row in rows]
        columns.append(series(view, field, cells))
    title, note = view.wording.phrase("tables.numerics_title"), view.say("tables.size")
    table = tabulate.table(view, view.key("numerics"), title, columns, [note], owners=owners)
    return [view.say("data.numerics", table=table.key)], [table]


def _with_unit(row: NumericInfo) -> str:
    return f"{row['label']} ({row['unit']})" if row["unit"] else row["label"]


def _correlations(alike: Sequence[ModelView], owners: Markup, told: Told) -> Passage:
    said = []
    exhibits: list[Table | Figure] = []
    widest = _widest(alike, lambda view: set(view.model["correlations"]))
    for view in widest:
        matrix, scope = view.model["correlations"], owners if len(widest) == 1 else view.called
        is_told = told.has_correlations(matrix) and view.key("correlations") not in view.mentioned
        tabled = 2 < len(matrix) <= MOST_CORRELATED and view.asks_for("correlations") and not is_told
        shown: list[Table | Figure] = [
            *([_matrix(view, scope)] if tabled else []),
            *view.figures("correlations", owners=scope),
        ]
        known = [(r, a, b) for a, b in combinations(matrix, 2) if (r := matrix[a][b]) is not None]
        if known and (shown or (view.thorough and not is_told)):
            r, *between = max(known, key=lambda each: abs(each[0]))
            said.append(
                view.say("data.correlation", r=r, between=between, alone=len(matrix) == 2, exhibits=keys(shown))
            )
        exhibits += shown
    return said, exhibits


def _matrix(view: ModelView, owners: Markup) -> Table:
    matrix = view.model["correlations"]
    names = list(matrix)
    columns = [
        tabulate.stub(
            view, "variable", [f"{i}. {capitalized(view.vocabulary.label(name))}" for i, name in enumerate(names, 1)]
        )
    ]
    for index, name in enumerate(names[:-1]):
        below = [numbers.share(matrix[other][name], view.wording.decimals) for other in names[index + 1 :]]
        columns.append(series(view, escape(index + 1), [""] * (index + 1) + below))
    title, note = view.wording.phrase("tables.correlations_title"), view.say("tables.size")
    return tabulate.table(view, view.key("correlations"), title, columns, [note], owners=owners)

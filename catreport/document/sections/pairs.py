"""Tables that compare two levels: their means, their means at some value of a number, or their slopes."""

from collections import Counter

from markupsafe import Markup

from catreport import limits
from catreport.claims.pair_families import higher_first
from catreport.document.blocks import Table
from catreport.document.sections import tabulate
from catreport.document.sections.model_view import ModelView
from catreport.document.sections.tabulate import series
from catreport.results.model import Pair
from catreport.results.tables import grouped
from catreport.wording import numbers


def _family(row: Pair) -> tuple[object, ...]:
    return row["term"], row["factor"], *row["at"].values(), row.get("value")


def _setting(view: ModelView, row: Pair) -> Markup:
    slope = [view.judge.column(row["variable"])] if "variable" in row and "sds" not in row else []
    return view.say("claims.averaging", conditions=view.judge.conditions([row["factor"], *slope], row))


def table(view: ModelView, kind: str, term: str, rows: list[Pair]) -> Table:
    """`term` is empty for the table of several main terms' pairs."""
    first, key = rows[0], view.key(kind, term)
    title = view.say("tables.pairs_title", kind=kind, term=term, simple=kind != "pairs" or bool(first["at"]))
    families = grouped(rows, _family)
    sizes = [family[0]["family_size"] for family in families.values()]
    adjustment = view.say("tables.adjustment", row=first, sizes=sizes)
    if len(rows) > limits.PAIRS_PER_TABLE:
        return _summary(view, key, title, rows, adjustment)
    families = {at: sorted(each, key=view.judge.faces_reference, reverse=True) for at, each in families.items()}
    rows = [row for family in families.values() for row in family]
    letters, specific = tabulate.marks(view, rows)
    names: list[str] = []
    groups: list[str] = []
    for family in families.values():
        if len(family) == 1:  # it says where it holds in its own row, rather than under a spanner of its own
            names.append(view.say("tables.lone_pair", row=family[0]))
            groups.append(view.vocabulary.label(family[0]["factor"]))
        else:
            names += [f"{row['level']} − {row['versus']}" for row in family]
            groups += [view.say("tables.family", row=family[0])] * len(family)
    groups = groups if len(set(groups)) > 1 else []
    if any(row.get("extrapolated") for row in rows):
        marked = zip(names, rows, strict=True)
        names = [Markup("{}<sup>‡</sup>").format(name) if row.get("extrapolated") else name for name, row in marked]
        specific.append(view.wording.phrase("tables.beyond_note"))
    head = "comparison" if groups else Markup.escape(view.vocabulary.label(first["factor"]))
    slopes = kind == "slope_differences"
    columns = [tabulate.stub(view, head, names, levels=True), *tabulate.estimates(view, rows, "difference")]
    columns += tabulate.tests(view, rows, letters)
    columns += (sizes_of_effects := tabulate.effect_sizes(view, rows))
    columns += (paired := tabulate.paired_sizes(view, rows))
    settings = {factor: _setting(view, same[0]) for factor, same in grouped(rows, lambda row: row["factor"]).items()}
    note = view.say(
        "tables.pairs_note",
        atom=first["variable"] if slopes else None,
        settings={factor: setting for factor, setting in settings.items() if setting},
        alone=len(settings) == 1,
        adjustment=adjustment,
        sized=len(sizes_of_effects),
        paired=bool(paired),
        df=tabulate.shared_df(rows),
    )
    uses = {*tabulate.adjustments(view, "pairs", rows), *([view.use("d")] if sizes_of_effects else [])}
    uses |= {view.use("sizes", "d")} if paired else set()
    return tabulate.table(view, key, title, columns, [note], specific, groups, uses=uses)


def _summary(view: ModelView, key: str, title: Markup, rows: list[Pair], adjustment: Markup) -> Table:
    """For each level, in how many of its comparisons it was higher, lower or neither."""
    tally: Counter[tuple[str, str, str]] = Counter()
    for row in rows:
        neither = "untested" if row["p"] is None else "neither"
        verdicts = ("higher", "lower") if view.judge.significant(row) else (neither, neither)
        tally.update(
            (row["factor"], level, verdict) for level, verdict in zip(higher_first(row), verdicts, strict=True)
        )
    factors = dict.fromkeys(row["factor"] for row in rows)
    levels = [(factor, level) for factor in factors for level in view.model["factors"][factor]["levels"]]
    kinds = ["higher", "lower", "neither", *(["untested"] if any(row["p"] is None for row in rows) else [])]
    columns = [tabulate.stub(view, "level", [level for _, level in levels], levels=True)]
    columns += [series(view, kind, [numbers.count(tally[*each, kind]) for each in levels], "tally") for kind in kinds]
    groups = [view.vocabulary.label(factor) for factor, _ in levels] if len(factors) > 1 else []
    note = view.say("tables.tally_note", total=len(rows), adjustment=adjustment)
    return tabulate.table(
        view, key, title, columns, [note], groups=groups, uses=tabulate.adjustments(view, "pairs", rows)
    )

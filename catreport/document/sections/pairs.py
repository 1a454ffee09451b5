"""Comparisons of two levels: of their means, of their means at some value of a number, or of their slopes."""

from collections import Counter
from functools import partial

from markupsafe import Markup

from catreport import limits
from catreport.document.blocks import Block, Table
from catreport.document.sections import tabulate
from catreport.document.sections.changes import flagged, marks
from catreport.document.sections.coefficients import discordant_test
from catreport.document.sections.model_view import ModelView, grouped, paragraph
from catreport.document.sections.tabulate import series
from catreport.document.sections.terms import lacks_interaction
from catreport.results.model import Pair
from catreport.wording import numbers

MOST_FAMILIES = 4  # whose results are spelt out one by one
MOST_CLAUSES = 3
MOST_LEVELS_NAMED = 12
MOST_EXCEPTIONS = 5


def section(view: ModelView) -> list[Block]:
    """Simple effects lead, and comparisons that average over an interaction follow."""
    model = view.model
    by_term = sorted(grouped(model["pairwise"], lambda row: row["term"]).values(), key=lambda rows: -len(rows[0]["at"]))
    simple = [block for rows in by_term if rows[0]["at"] for block in passage(view, "pairs", [rows])]
    main = [rows for rows in by_term if not rows[0]["at"]]
    probes = grouped(model["probes"], lambda row: row["term"]).values()
    probed = [block for rows in probes for block in passage(view, "probes", [rows])]
    if sum(map(len, main)) <= limits.PAIRS_PER_TABLE:
        averaged = passage(view, "pairs", main) if main else []
    else:
        averaged = [block for rows in main for block in passage(view, "pairs", [rows])]
    return view.in_order({"probes": probed, "pairs": simple + averaged})


def passage(view: ModelView, kind: str, terms: list[list[Pair]]) -> list[Block]:
    """Sentences, one table and the figures for the pairs of these terms."""
    rows = [row for each in terms for row in each]
    tables = [_table(view, kind, rows)] if kind in view.table_kinds else []
    figures = view.figures(*(f"pairs.{each[0]['term']}" for each in terms if kind == "pairs" and len(each) > 1))
    term = rows[0]["term"]
    said: list[list[Markup]] = [[]]
    if tables and lacks_interaction(view, term):
        said[0].append(view.say("pairs.descriptive", kind=kind, term=term, several=len(rows) > 1))
    else:
        for each in grouped(rows, lambda row: (row["term"], row["factor"])).values():
            said += [[]] if len(said[-1]) > 1 else []
            said[-1] += _sentences(view, kind, each)
        beyond = [row for row in rows if row.get("extrapolated") and row["estimate"] is not None]
        said[-1].append(view.say("pairs.extrapolated", rows=beyond, total=len(rows)))
        estimated = dict.fromkeys(row["term"] for row in rows if row["estimate"] is not None)
        said[-1].append(view.controlled("comparison", estimated, len(rows) > 1))
    if tables and len(rows) > limits.PAIRS_PER_TABLE:
        said[0].insert(0, view.say("pairs.summarized", total=len(rows)))
    said[0] = view.citing(said[0], [*tables, *figures])
    return [*(block for each in said for block in paragraph(*each)), *flagged(view, rows), *tables, *figures]


def _family(row: Pair) -> tuple[object, ...]:
    return row["term"], row["factor"], *row["at"].values(), row.get("sds")


def _setting(view: ModelView, row: Pair) -> Markup:
    return view.say("results.averaged", over=view.vocabulary.depends_on(row))


def _sentences(view: ModelView, kind: str, rows: list[Pair]) -> list[Markup]:
    """What was found among the levels of one factor in one term."""
    first = rows[0]
    say = partial(view.say, slopes=kind == "slope_differences")
    setting = _setting(view, first)
    families = list(grouped(rows, _family).values())
    tested = [row for row in rows if row["p"] is not None]
    if len(rows) == 1 or (len(families) == len(rows) <= MOST_FAMILIES and tested):
        test = discordant_test(view, first["term"], first) if len(rows) == 1 else None
        stated = [index > 0 and rows[index - 1]["estimate"] is not None for index in range(len(rows))]
        return [
            say("pairs.single", row=row, setting="" if again else setting, again=again, test=test)
            for row, again in zip(rows, stated, strict=True)
        ]
    found = [row for row in tested if view.significant(row)]
    counts = {"found": len(found), "tested": len(tested), "total": len(rows)}
    said = [
        say("pairs.count", row=first, setting=setting, adjust=any(row["family_size"] > 1 for row in rows), **counts)
    ]
    if len(tested) == 1:
        return [*said, say("pairs.single", row=tested[0], setting="", again=False, test=None)]
    patterns = [_pattern(view, family) for family in families] if len(found) > 1 else [None]
    everywhere = len(patterns) > 1 and all(pattern == patterns[0] for pattern in patterns)
    patterned = None not in patterns and (everywhere or len(patterns) <= MOST_FAMILIES)
    if patterned:
        spelt = [(family[0], clauses) for family, clauses in zip(families, patterns, strict=True) if clauses]
        for index, (row, clauses) in enumerate(spelt[:1] if everywhere else spelt):
            said.append(say("pairs.pattern", row=row, clauses=clauses, everywhere=everywhere, again=index > 0))
    elif (
        len(families) == 1 and len(found) > len(tested) - len(found) and 0 < len(tested) - len(found) <= MOST_EXCEPTIONS
    ):
        said.append(view.say("pairs.exceptions", rows=[row for row in tested if not view.significant(row)]))
    if found:
        largest = max(found, key=lambda row: (not row.get("extrapolated"), abs(row["estimate"] or 0)))
        within = any(abs(row["estimate"] or 0) > abs(largest["estimate"] or 0) for row in found)
        said.append(say("pairs.largest", row=largest, only=len(found) == 1, within=within))
    return said


def _sides(row: Pair) -> tuple[str, str]:
    """The higher level, then the lower."""
    return (row["level"], row["versus"]) if (row["estimate"] or 0) > 0 else (row["versus"], row["level"])


def _pattern(view: ModelView, family: list[Pair]) -> list[tuple[list[str], tuple[str, ...]]] | None:
    """Every significant pair as "these were higher than those", or None where that would take too many words."""
    order = view.model["factors"][family[0]["factor"]]["levels"].index
    below = grouped((_sides(row) for row in family if view.significant(row)), lambda sides: sides[0])
    alike = grouped(below, lambda higher: tuple(sorted((lower for _, lower in below[higher]), key=order)))
    clauses = sorted(((sorted(higher, key=order), lower) for lower, higher in alike.items()), key=lambda c: -len(c[1]))
    named = sum(len(higher) + len(lower) for higher, lower in clauses)
    return clauses if len(clauses) <= MOST_CLAUSES and named <= MOST_LEVELS_NAMED else None


def _table(view: ModelView, kind: str, rows: list[Pair]) -> Table:
    first = rows[0]
    mains = kind == "pairs" and not first["at"]
    every_main = mains and len(rows) == sum(not row["at"] for row in view.model["pairwise"])
    key = view.key(kind, "" if every_main else first["term"])
    title = view.say("tables.pairs_title", kind=kind, term=None if every_main else first["term"], simple=not mains)
    families = grouped(rows, _family)
    sizes = [family[0]["family_size"] for family in families.values()]
    adjustment = view.say("tables.adjustment", row=first, sizes=sizes)
    if len(rows) > limits.PAIRS_PER_TABLE:
        return _summary(view, key, title, rows, adjustment)
    rows = [row for family in families.values() for row in family]
    letters, specific = marks(view, rows)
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
    head = "comparison" if groups else Markup.escape(view.vocabulary.label(first["factor"]))
    slopes = kind == "slope_differences"
    columns = [tabulate.stub(view, head, names, levels=True), *tabulate.estimates(view, rows, "difference")]
    columns += tabulate.tests(view, rows, letters)
    if sized := any("d" in row for row in rows):
        effects, decimals = [row.get("d") or tabulate.NOTHING for row in rows], [view.wording.decimals] * len(rows)
        columns.append(series(view, "d", tabulate.values(effects, "estimate", decimals)))
        columns.append(series(view, "ci", tabulate.intervals(effects, decimals)))
    settings = {factor: _setting(view, same[0]) for factor, same in grouped(rows, lambda row: row["factor"]).items()}
    note = view.say(
        "tables.pairs_note",
        atom=first["variable"] if slopes else None,
        settings={factor: setting for factor, setting in settings.items() if setting},
        adjustment=adjustment,
        sized=sized,
        df=tabulate.shared_df(rows),
    )
    return tabulate.table(view, key, title, columns, [note], specific, groups)


def _summary(view: ModelView, key: str, title: Markup, rows: list[Pair], adjustment: Markup) -> Table:
    """For each level, in how many of its comparisons it was higher, lower or neither."""
    tally: Counter[tuple[str, str, str]] = Counter()
    for row in rows:
        neither = "untested" if row["p"] is None else "neither"
        verdicts = ("higher", "lower") if view.significant(row) else (neither, neither)
        tally.update((row["factor"], level, verdict) for level, verdict in zip(_sides(row), verdicts, strict=True))
    factors = dict.fromkeys(row["factor"] for row in rows)
    levels = [(factor, level) for factor in factors for level in view.model["factors"][factor]["levels"]]
    kinds = ["higher", "lower", "neither", *(["untested"] if any(row["p"] is None for row in rows) else [])]
    columns = [tabulate.stub(view, "level", [level for _, level in levels], levels=True)]
    columns += [series(view, kind, [numbers.count(tally[*each, kind]) for each in levels], "tally") for kind in kinds]
    groups = [view.vocabulary.label(factor) for factor, _ in levels] if len(factors) > 1 else []
    note = view.say("tables.tally_note", total=len(rows), adjustment=adjustment)
    return tabulate.table(view, key, title, columns, [note], groups=groups)

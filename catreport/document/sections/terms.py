"""A model's fit and its term tests."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from string import ascii_lowercase
from typing import Any, Literal

from markupsafe import Markup

from catreport.document.blocks import Block, Table
from catreport.document.sections import tabulate
from catreport.document.sections.changes import flagged, marks
from catreport.document.sections.model_view import ModelView, grouped, paragraph
from catreport.document.sections.tabulate import Series, series
from catreport.results.model import Levels, Observed, TermTest
from catreport.wording import numbers
from catreport.wording.weights import is_contrast

MOST_WITH_STATISTICS = 8  # further terms are named in the text, and their statistics left to the table

Form = Literal["factor", "cells", "number", "curve", "factors", "slope", "numbers", "interaction", "untestable"]


@dataclass(frozen=True)
class Claim:
    """What one term's test is a test of."""

    row: TermTest
    form: Form
    significant: bool
    parts: list[str]  # what is compared
    subjects: list[Markup]  # and their labels
    setting: Markup  # within which levels, and averaged over what


def claims(view: ModelView) -> list[Claim]:
    """Interactions come first, the highest leading, and what is significant before what is not."""
    found = [_claim(view, row) for row in view.model["terms"]]
    return sorted(found, key=lambda claim: (claim.form == "untestable", -len(_parts(claim.row)), not claim.significant))


def _parts(row: TermTest) -> set[str]:
    return {*row["factors"], *row["atoms"]}


def _claim(view: ModelView, row: TermTest) -> Claim:
    vocabulary, model, atoms = view.vocabulary, view.model, row["atoms"]
    own = [each for each in model["coefficients"] if each["term"] == row["term"]]
    # A factor with a column per level is not compared: the rest of the term is tested within its levels.
    compared = [name for name in row["factors"] if any(is_contrast(each["weights"][name]) for each in own)]
    if not own or not (compared or atoms):
        compared = row["factors"]
    within = [name for name in row["factors"] if name not in compared]
    forms: dict[tuple[int, int], Form] = {
        (1, 0): "factor",
        (0, 1): "number",
        (2, 0): "factors",
        (1, 1): "slope",
        (0, 2): "numbers",
    }
    form = forms.get((len(compared), len(atoms)), "interaction")
    if row["p"] is None or (_separation(view).get("statistic") == model["n"] and not view.significant(row)):
        form = "untestable"
    elif len(compared) > 1 and own and own[0]["kind"] == "mean":
        form = "cells"
    elif any(vocabulary.siblings(atom, [*atoms, *compared]) for atom in atoms):
        form = "curve" if form == "number" else "interaction"
    elif len(compared) + len(atoms) > 1 and not view.significant(row):
        form = "interaction"
    subjects = (
        [*atoms, *compared]
        if form == "slope"
        else [part for part in vocabulary.parts(row["term"]) if part not in within]
    )
    above = dict.fromkeys(
        part
        for higher in model["terms"]
        if _parts(higher) > _parts(row)
        for part in vocabulary.parts(higher["term"])
        if part not in _parts(row)
    )
    if model["method"]["anova"] == 3:
        above |= dict.fromkeys(atom for atom in atoms if _is_tested_at_mean(view, atom, [*atoms, *compared]))
    columns = list(vocabulary.term_columns.values())[
        : model["terms"].index(row) + 1 if model["method"]["anova"] == 1 else None
    ]
    met = {*each for each in columns}
    ignored = [part for part in vocabulary.predictors if vocabulary.column(part) not in met]
    facts = {"within": within, "above": [part for part in above if part not in ignored], "ignored": ignored}
    setting = view.say("results.setting", **facts) if any(facts.values()) else Markup()
    if _is_partial(row):
        setting = Markup(", ").join(
            filter(None, [view.say("results.leaving_aside", cells=_lone_in(view, row)), setting])
        )
    return Claim(row, form, view.significant(row), subjects, vocabulary.labels(subjects), setting)


def _is_partial(row: TermTest) -> bool:
    return row["p"] is not None and "df_untested" in row


def _lone_in(view: ModelView, row: TermTest) -> list[Levels]:
    """The groups of one cluster or row, where they are all that the term's test leaves out."""
    cells = [cell for cell in view.model["rank"]["lone_cells"] if list(cell) == row["factors"]]
    return cells if len(cells) == row["df_untested"] and len(row["factors"]) == 1 else []


def _is_tested_at_mean(view: ModelView, atom: str, crossed: list[str]) -> bool:
    """So is a power of a number, where the model has a higher power and all the lower ones."""
    atoms = view.model["atoms"]
    forms = [atoms[name] for name in (atom, *view.vocabulary.siblings(atom, crossed))]
    powers = sorted(form["power"] for form in forms if form["function"] in (None, "power"))
    whole = powers == list(range(1, len(powers) + 1))
    return whole and atoms[atom]["function"] in (None, "power") and atoms[atom]["power"] < len(powers)


def statements(view: ModelView, found: list[Claim], statistics: bool) -> list[Markup]:
    """A sentence for each set of claims that read alike."""
    alike = grouped(found, lambda claim: (claim.form, claim.significant, claim.setting, len(claim.subjects)))
    return [view.say("results.claim", claims=each, statistics=statistics) for each in alike.values()]


def lacks_interaction(view: ModelView, term: str) -> bool:
    """Then verdicts level by level would suggest the very interaction that the test did not find."""
    columns = view.vocabulary.term_columns
    found = [_claim(view, row) for row in view.model["terms"] if {*columns[row["term"]]} == {*columns.get(term, ())}]
    return bool(found) and all(claim.form == "interaction" and not claim.significant for claim in found)


def is_t_test(view: ModelView) -> bool:
    model, method = view.model, view.model["method"]
    plain = view.vocabulary.continuous and method["se"] == "classical" and not model["atoms"]
    return (
        plain
        and len(model["terms"]) == 1
        and len(model["pairwise"]) == len(model["factors"]) == 1
        and (len(model["means"]) == 2)
    )


def section(view: ModelView) -> list[Block]:
    model, found = view.model, claims(view)
    if not found:
        return []
    tables = [_table(view)] if "tests" in view.table_kinds else []
    said = statements(view, found, statistics=len(found) <= MOST_WITH_STATISTICS or not tables)
    fit = view.say("results.fit", t_test=is_t_test(view))
    controlled = view.controlled("test", [claim.row["term"] for claim in found], several=True)
    return [*paragraph(*view.citing(said, tables), controlled, fit), *flagged(view, model["terms"]), *tables]


def _table(view: ModelView) -> Table:
    rows, fit, decimals = view.model["terms"], view.model["fit"], view.wording.decimals
    letters, specific = marks(view, rows)
    is_f, denominators = view.model["method"]["statistic"] == "t", tabulate.differing_df(view, rows, "df_resid", "df2")
    if partial_tests := [index for index, row in enumerate(rows) if _is_partial(row)]:
        letter = ascii_lowercase[len(specific)]
        specific.append(view.say("tables.partial_note", letter=letter))
        for index in partial_tests:
            letters[index] = ",".join(filter(None, [letters[index], letter]))
    columns = [
        tabulate.stub(view, "term", [view.vocabulary.term(row["term"]) for row in rows]),
        series(view, "df1" if denominators else "df", [numbers.degrees(row["df"]) for row in rows]),
        *denominators,
        series(view, "f" if is_f else "chi2", [numbers.number(row["statistic"], decimals) for row in rows]),
        tabulate.p_values(view, rows, letters),
    ]
    squares = any("ss" in row for row in rows)
    if squares:
        columns += _effect_sizes(view, "eta2_partial") + _effect_sizes(view, "omega2_partial")
        residual_df = fit.get("df_resid") or 1
        sums = [*((row.get("ss"), row["df"]) for row in rows), (fit["ss_resid"], residual_df)]
        places = 0 if fit["sigma"] > 100 else numbers.decimals_for(fit["sigma"] ** 2, decimals, 3)
        last = [view.wording.phrase("tables.residual"), numbers.degrees(residual_df)]
        for index, column in enumerate(columns):
            column.cells.append(last[index] if index < len(last) else "")
        columns.insert(1, series(view, "ss", [numbers.number(ss if df else None, places) for ss, df in sums]))
        means = [ss / df if ss is not None and df else None for ss, df in sums]
        columns.insert(3, series(view, "ms", [numbers.number(mean, places) for mean in means]))
    note = view.say("tables.tests_note", squares=squares, df=tabulate.shared_df(rows, "df_resid"))
    return tabulate.table(view, view.key("tests"), view.say("tables.tests_title"), columns, [note], specific)


def _effect_sizes(view: ModelView, name: str) -> list[Series]:
    rows: tabulate.Rows = view.model["terms"]
    decimals = view.wording.decimals
    limits = [numbers.share_limits(row.get(f"{name}_ci"), decimals) for row in rows]
    return [
        series(view, name, [numbers.explained(row.get(name), decimals) for row in rows]),
        series(view, "ci", limits),
    ]


def limitations(view: ModelView, brief: bool = False) -> Markup:
    """What the data could not support: redundant terms, empty cells, separation and groups of one."""
    separation = _separation(view)
    constant = grouped(separation.get("cells", []), partial(_constant_outcome, view))
    failed = [row for row in view.model["terms"] if row["p"] is None and row["df"] > row.get("df_untested", 0)]
    too_few = view.model["method"]["clusters"] and not separation
    scarce = view.say("checks.too_few_clusters", terms=[row["term"] for row in failed]) if failed and too_few else ""
    facts = {"rank": view.model["rank"], "nested": _nesting(view), "separation": separation, "constant": constant}
    return Markup(" ").join(filter(None, [view.say("checks.limitations", brief=brief, **facts), _lone(view), scarce]))


def _lone(view: ModelView) -> Markup:
    rank, factors = view.model["rank"], view.model["factors"]
    if not rank["lone_df"]:
        return Markup()
    by_term = grouped(rank["lone_cells"], tuple)
    whole = [
        term[0] for term, cells in by_term.items() if not term[1:] and len(cells) == len(factors[term[0]]["levels"])
    ]
    return view.say(
        "checks.lone", factors=whole, cells=[cell for cell in rank["lone_cells"] if cell.keys().isdisjoint(whole)]
    )


def _separation(view: ModelView) -> Mapping[str, Any]:
    return next((check for check in view.model["checks"] if check["name"] == "separation" and check["failed"]), {})


def _cells(view: ModelView) -> list[tuple[Levels, Observed]]:
    rows: tabulate.Rows = view.model["means"] or view.model["probabilities"]
    return [(row["levels"], row["observed"]) for row in rows]


def _constant_outcome(view: ModelView, cell: Levels) -> str | float | None:
    """The one level, count or proportion that a separated cell's rows have."""
    observed = next(observed for levels, observed in _cells(view) if levels == cell)
    return next((level for level, count in observed.get("counts", {}).items() if count), observed["mean"])


def _nesting(view: ModelView) -> tuple[str, str] | None:
    """The inner and the outer factor, where their nesting is what leaves cells empty."""
    factors = {frozenset(cell) for cell in view.model["rank"]["empty_cells"]}
    if len(factors) != 1 or len(both := factors.pop()) != 2:
        return None
    filled = {tuple(levels.items()) for levels, observed in _cells(view) if levels.keys() == both and observed["n"]}
    sizes = {name: len(view.model["factors"][name]["levels"]) for name in sorted(both)}
    outer, inner = sorted(sizes, key=sizes.__getitem__)
    return (inner, outer) if len(filled) == sizes[inner] else None

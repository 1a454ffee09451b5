"""Which of a model's tables and figures are shown: those that are asked for, and the few that answer the question."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from catreport import limits
from catreport.claims.kinds import Importance, Section, Significance
from catreport.document.blocks import Figure, Table
from catreport.document.sections import coefficients, means, pairs, requests, risk_table, slopes, terms, variances
from catreport.document.sections.model_view import ModelView
from catreport.results.tables import Row, grouped, rows_of

MOST_LEADS = 2


@dataclass(frozen=True)
class Exhibit:
    section: Section
    kind: str
    block: Table | Figure


def exhibits_of(view: ModelView, sections: Sequence[str]) -> list[Exhibit]:
    """In the order of the sections and, within each, of the config's `tables`."""
    leads = lead_figures(view)
    told = (claim for story in view.stories[:1] for claim in story.claims if claim.importance < Importance.DETAIL)
    chosen = [*leads, *(claim.figure for claim in told if isinstance(claim, Significance))]

    def drawn(section: Section, *names: str) -> list[Exhibit]:
        return [Exhibit(section, "figure", figure) for figure in view.figures(*names, chosen=chosen)]

    found: list[Exhibit] = []
    for section in sections:
        if section in TABLES:
            made = {kind: make(view, kind) for kind, make in TABLES[section].items()}
            found += view.in_order({kind: [Exhibit(section, kind, each) for each in made[kind]] for kind in made})  # type: ignore[arg-type]
        if section == "means":
            found += drawn("means", *_outermost(view, leads))
        elif section == "pairs":
            terms_of = {name: name.removeprefix("pairs.") for name in view.offered("pairs")}
            several = (name for name, term in terms_of.items() if view.judge.rows_by_term("pairwise", term)[1:])
            found += drawn("pairs", *several)
        elif section == "slopes":
            found += drawn("slopes", *view.offered("slopes"), *view.offered("regions"))
        elif section == "coefficients":
            found += drawn("coefficients", *view.offered("coefficients"))
    return found


def lead_figures(view: ModelView) -> list[str]:
    """That of the first story which has one, and that of a later one about a focal predictor that it does not show."""
    offered, unseen = {*view.offered("means"), *view.offered("slopes")}, set(view.model["focus"])
    leads: list[str] = []
    for story in view.stories:
        if story.figure in offered and (not leads or (story.is_told and unseen & story.columns)):
            leads.append(story.figure)
            unseen -= story.columns
    return leads[:MOST_LEADS]


def _outermost(view: ModelView, leads: list[str]) -> list[str]:
    """A term's means are not drawn again where a higher term's figure shows them, unless it is named or leads."""
    parts = {name: set(view.judge.parts(name.partition(".")[2])) for name in view.offered("means")}
    return [
        name
        for name, own in parts.items()
        if name in leads or f"{view.name}.{name}" in view.mentioned or not any(own < other for other in parts.values())
    ]


def _chosen(view: ModelView, kind: str) -> list[Any]:
    """The rows that the stories want in a table, where the choice is ours and they are more than one."""
    rows = [row for story in view.stories for row in story.rows.get(kind, ())]
    return rows if rows[1:] and view.may_choose("tables") else []


def _tests(view: ModelView, kind: str) -> list[Table]:
    focal = [test for test in view.model["terms"] if view.judge.is_focal(view.judge.term_columns[test["term"]])]
    has_controls = len(view.model["terms"]) > len(focal)
    # Tests of single coefficients are in the table of those.
    adds = view.judge.interactions or any(test["df"] > 1 for test in focal)
    several = len(focal) > 2 or (focal[1:] and not has_controls)
    corrected = any("sphericity" in test for test in focal)  # only the table has the uncorrected df
    wanted = view.asks_for(kind) or (view.may_choose("tables") and ((several and adds) or corrected))
    return [terms.table(view)] if wanted and view.model["terms"] else []


def _means(view: ModelView, kind: str) -> list[Table]:
    rows: list[Row] = rows_of(view.model, "means") or rows_of(view.model, "probabilities")
    if not view.asks_for(kind):
        cells = {frozenset(row["levels"].items()) for row in _chosen(view, kind)}
        rows = [row for row in rows if frozenset(row["levels"].items()) in cells]
    return [means.table(view, rows)] if rows else []


def _risks(view: ModelView, kind: str) -> list[Table]:
    """A list of tables gets those that we would choose, as the others would be rival estimates of the same effect."""
    told = {row["term"] for story in view.stories for row in story.rows.get(kind, ())}
    chosen = told if view.may_choose("tables") or view.asks_for(kind) else set()
    terms = dict.fromkeys(row["term"] for row in view.model["risk_ratios"])
    return [
        risk_table.table(view, term)
        for term in terms
        if term in chosen or view.key(kind, term) in view.mentioned or (view.thorough and view.asks_for(kind))
    ]


def _pairs(view: ModelView, kind: str) -> list[Table]:
    """Simple effects have a table for each term. The other pairs share one, unless they are many."""
    every = grouped(view.model["pairwise"], lambda row: row["term"])
    chosen = grouped(_chosen(view, kind), lambda row: row["term"])

    def rows(term: str, key: str) -> list[Any]:
        return every[term] if view.asks_for(kind, key) else chosen.get(term, [])

    simple = sorted((term for term in every if every[term][0]["at"]), key=lambda term: -len(every[term][0]["at"]))
    main = [term for term in every if term not in simple]
    together = sum(len(every[term]) for term in main) <= limits.PAIRS_PER_TABLE
    parts = {term: rows(term, term) for term in (simple if together else [*simple, *main])}
    parts |= {"": [row for term in main for row in rows(term, "")]} if together else {}
    return [pairs.table(view, kind, term, found) for term, found in parts.items() if found]


def _by_term(view: ModelView, kind: str) -> list[Table]:
    chosen = grouped(_chosen(view, kind), lambda row: row["term"])
    simple = [row for row in view.model["marginal_slopes"] if "moderator" in row and kind == "slopes"]
    every = grouped([*rows_of(view.model, kind), *simple], lambda row: row["term"])
    parts: dict[str, list[Any]] = {
        term: every[term] if view.asks_for(kind, term) else chosen.get(term, []) for term in every
    }
    return [
        slopes.table(view, rows) if kind == "slopes" else pairs.table(view, kind, term, rows)
        for term, rows in parts.items()
        if rows
    ]


def _coefficients(view: ModelView, kind: str) -> list[Table]:
    wanted = view.asks_for(kind) or (view.may_choose("tables") and view.has_coefficients_to_show)
    return [coefficients.table(view)] if wanted and view.model["coefficients"] else []


def _thresholds(view: ModelView, kind: str) -> list[Table]:
    wanted = view.asks_for(kind) or (view.may_choose("tables") and not view.model["coefficients"])
    return [coefficients.thresholds(view)] if wanted and view.model["thresholds"] else []


def _random(view: ModelView, kind: str) -> list[Table]:
    wanted = view.asks_for(kind) or (view.may_choose("tables") and view.model["random"][1:])
    return [variances.table(view)] if wanted and view.model["random"] else []


def _contrasts(view: ModelView, kind: str) -> list[Table]:
    rows = view.model["contrasts"] if view.asks_for(kind) else _chosen(view, kind)
    return [requests.contrasts(view, rows)] if rows else []


def _predictions(view: ModelView, kind: str) -> list[Table]:
    rows = view.model["predictions"] if view.asks_for(kind) else _chosen(view, kind)
    return [requests.predictions(view, rows)] if rows else []


TABLES = {
    "contrasts": {"contrasts": _contrasts},
    "tests": {"tests": _tests},
    "means": {"means": _means, "risks": _risks},
    "pairs": {"probes": _by_term, "pairs": _pairs},
    "slopes": {"slopes": _by_term, "slope_differences": _by_term},
    "coefficients": {"coefficients": _coefficients, "thresholds": _thresholds},
    "random": {"random": _random},
    "predictions": {"predictions": _predictions},
}

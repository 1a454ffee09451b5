"""What a reader must know beside a model's findings."""

from collections.abc import Sequence

from markupsafe import Markup

from catreport.claims import assumptions
from catreport.claims.imputation_costs import disputed_terms
from catreport.document.blocks import Block
from catreport.document.sections.model_view import ModelView, paragraph
from catreport.document.sections.second_looks import worries
from catreport.results.model import Observed
from catreport.results.tables import grouped

MOST_SINGLE = 3


def caution(view: ModelView, named: bool = False, figures: Sequence[str] = ()) -> list[Block]:
    """`named`: it stands apart from the model's results, and so says which model it is about."""
    said = sentences(view, figures=figures)
    if not view.is_summarized and (share := missing(view)):
        said.append(share)
    lead = view.wording.phrase("overview.lead", models=view.called) if named and said else ""
    return paragraph(lead, *said, style="caution", uses=[view.use("checks")] if worries(view) else [])


def sentences(view: ModelView, brief: bool = False, figures: Sequence[str] = ()) -> list[Markup]:
    """`figures` show what the checks found."""
    extreme = len(assumptions.extreme_rows(view.judge))
    doubts = [view.say("cautions.worry", checked=each, extreme=extreme) for each in worries(view)]
    if doubts:
        doubts[-1] = view.wording.phrase("results.citing", sentence=doubts[-1], tables=[], figures=[*figures])
    anchored = view.model["thresholds"] or any(row["kind"] == "mean" for row in view.model["coefficients"])
    said = [
        *_rank(view, brief),
        _separation(view),
        *_clusters(view),
        _single(view),
        view.say("mixed.unmodeled_id") if view.model["unmodeled_id"] else Markup(),
        Markup() if anchored else view.say("cautions.no_constant"),
        view.say("imputation.cautions", disputed=disputed_terms(view.judge))
        if view.vocabulary.imputation
        else Markup(),
        *doubts,
    ]
    return [sentence for sentence in said if sentence]


def missing(view: ModelView) -> Markup:
    share = assumptions.much_missing(view.judge)
    return view.say("cautions.missing", share=share) if share else Markup()


def _rank(view: ModelView, brief: bool) -> list[Markup]:
    rank, method = view.model["rank"], view.model["method"]
    said = [view.say("cautions.redundant", terms=rank["redundant_terms"])] if rank["redundant_terms"] else []
    if nested := _nesting(view):
        said.append(view.say("cautions.nested", inner=nested[0], outer=nested[1]))
    elif rank["empty_cells"]:
        said.append(view.say("cautions.empty", cells=rank["empty_cells"]))
    elif rank["aliased_terms"]:
        said.append(view.say("cautions.aliased", terms=rank["aliased_terms"]))
    if method["anova"] != method["anova_asked"] and not brief:
        said.append(view.say("cautions.type_two"))
    if rank["overlapping_terms"] and not brief:
        said.append(view.say("cautions.overlapping", terms=rank["overlapping_terms"]))
    return said


def _nesting(view: ModelView) -> tuple[str, str] | None:
    """The inner and the outer factor, where their nesting is what leaves cells empty."""
    empty = view.model["rank"]["empty_cells"]
    factors = {frozenset(cell) for cell in empty}
    if len(factors) != 1 or len(both := factors.pop()) != 2:
        return None
    sizes = {name: len(view.model["factors"][name]["levels"]) for name in sorted(both)}
    outer, inner = sorted(sizes, key=sizes.__getitem__)
    return (inner, outer) if len(empty) == sizes[inner] * (sizes[outer] - 1) else None


def _separation(view: ModelView) -> Markup:
    check = view.judge.checks.get("separation")
    if not check or not check["failed"]:
        return Markup()
    constant = grouped(view.model["rank"]["separated"], lambda cell: _only_value(cell["observed"]))
    cells = {value: [cell["levels"] for cell in alike] for value, alike in constant.items()}
    return view.say("cautions.separated", constant=cells, count=check["statistic"])


def _only_value(observed: Observed) -> str | float | None:
    """The one level, count or proportion that a separated cell's rows have."""
    return next((level for level, count in observed.get("counts", {}).items() if count), observed["mean"])


def _single(view: ModelView) -> Markup:
    """Focal levels with one row, unless they are too many to name, or robust errors leave them without a test."""
    factors = {name: info for name, info in view.model["factors"].items() if view.judge.is_focal([name])}
    groups = ((name, group) for name, info in factors.items() for group in info["groups"])
    cells = [{name: group["level"]} for name, group in groups if group["n"] == 1 and "cases" not in group]
    is_told = 0 < len(cells) <= MOST_SINGLE and not view.model["rank"]["lone_df"]
    return view.say("cautions.single", cells=cells) if is_told else Markup()


def _clusters(view: ModelView) -> list[Markup]:
    model, rank, said = view.model, view.model["rank"], []
    if rank["lone_df"]:
        by_term = grouped(rank["lone_cells"], tuple)
        whole = [
            name for name, info in model["factors"].items() if len(by_term.get((name,), ())) == len(info["levels"])
        ]
        cells = [cell for cell in rank["lone_cells"] if cell.keys().isdisjoint(whole)]
        said.append(view.say("cautions.lone", factors=whole, cells=cells))
    untested = [row["term"] for row in model["terms"] if row["p"] is None and row["df"] > row.get("df_untested", 0)]
    if untested and model["method"]["clusters"] and not view.judge.checks.get("separation", {}).get("failed"):
        said.append(view.say("cautions.too_few_clusters", terms=untested))
    if count := assumptions.few_clusters(view.judge):
        said.append(view.say("cautions.few_for_cr1", count=count))
    return said

"""The opening summary: each model's main finding, and what should worry the reader."""

from collections.abc import Callable, Sequence

from markupsafe import Markup

from catreport.document.blocks import Block
from catreport.document.sections import coefficients, means, slopes, terms
from catreport.document.sections.changes import by_analysis, changes_in
from catreport.document.sections.diagnostics import suggests_counts, worries
from catreport.document.sections.model_view import ModelView, grouped, owners_of, paragraph
from catreport.results.model import Test

MOST_CHANGES = 2
MUCH_MISSING = 0.1
FEW_CLUSTERS = 30


def summary(views: Sequence[ModelView]) -> list[Block]:
    """Models that have the same fit share a paragraph, and what is true of only some of them says so."""
    blocks = []
    shown = [view for view in views if "summary" in view.sections]
    for alike in grouped(shown, lambda view: view.fit).values():
        lead = alike[0].wording.phrase("overview.lead", models=owners_of(alike))
        blocks += paragraph(lead, *_merged(alike, _finding), *_merged(alike, _planned), style="flush")
        cautions = [*_merged(alike, _cautions), *_merged(alike, _sensitivity)]
        blocks += paragraph(*cautions, style="caution")
    return blocks


def _merged(alike: Sequence[ModelView], sentences: Callable[[ModelView], list[Markup]]) -> list[Markup]:
    said = [(sentence, view) for view in alike for sentence in sentences(view) if sentence]
    return [
        sentence
        if len(same) == len(alike)
        else same[0][1].say("overview.only", models=owners_of([view for _, view in same]), sentence=sentence)
        for sentence, same in grouped(said, lambda each: each[0]).items()
    ]


def _finding(view: ModelView) -> list[Markup]:
    claims = terms.claims(view)
    if not claims:
        return [
            view.say("overview.no_terms", rows=[row for row in view.model["coefficients"] if row["kind"] == "mean"])
        ]
    found = [claim for claim in claims if claim.significant]
    # What a significant interaction qualifies is no main finding.
    parts = [set(view.vocabulary.parts(claim.row["term"])) for claim in found]
    leading = [claim for claim, own in zip(found, parts, strict=True) if not any(own < other for other in parts)]
    # Nor is a slope that a significant curve does.
    bent = {
        view.vocabulary.column(claim.parts[0])
        for claim in leading
        if claim.form == "curve" and claim.parts[0] not in view.model["numerics"]
    }
    leading = [claim for claim in leading if claim.form != "curve" or claim.parts[0] not in bent]
    sequential = view.model["method"]["anova"] == 1
    if len(claims) == 1 or len(leading) == 1 or sequential:
        said = terms.statements(view, leading or claims[: len(claims) == 1], statistics=len(leading) < 2)
    else:
        plain = grouped(
            (claim for claim in claims if _is_main(claim, parts)), lambda claim: (claim.form, claim.significant)
        )
        by, along, not_by = (plain.get(key, []) for key in (("factor", True), ("number", True), ("factor", False)))
        said = terms.statements(view, [claim for claim in leading if claim not in by + along], statistics=False)
        if by or along:
            names = ([claim.subjects[0] for claim in each] for each in (by, along, not_by))
            said.append(view.say("results.briefly", **dict(zip(("by", "along", "not_by"), names, strict=True))))
    if leading:
        again = len(leading) == 1 and leading[0].form in ("factor", "cells", "number")
        strongest = min(leading, key=_strength)
        said.append(headline := _headline(view, strongest, again))
        if not sequential:
            said.append(view.controlled("result", [claim.row["term"] for claim in leading], len(leading) > 1))
        elif headline:
            said.append(view.controlled("estimate", [strongest.row["term"]], several=True))
    return [*said, view.say("overview.fit", found=bool(found))] if len(claims) > 1 else said


def _is_main(claim: terms.Claim, significant: list[set[str]]) -> bool:
    """The term is one variable, which no significant interaction qualifies."""
    own = {*claim.row["factors"], *claim.row["atoms"]}
    return len(own) == 1 and not any(own < other for other in significant)


def _planned(view: ModelView) -> list[Markup]:
    rows = [row for row in view.model["coefficients"] if row["planned"] and len(row["own"]) == 1 and not row["per"]]
    named: list[tuple[str, Test]] = [(next(iter(row["names"].values()), row["label"]), row) for row in rows]
    named += [(row["name"], row) for row in view.model["contrasts"]]
    tested = sum(row["p"] is not None for _, row in named)
    held = [name for name, row in named if view.significant(row)]
    conditions = {coefficients.read(view, row).conditions for row in rows} | {
        means.averaged_over(view, row["term"]) for row in view.model["contrasts"]
    }
    shared = conditions.pop() if len(conditions) == 1 else "various"
    return [view.say("results.many_planned", total=tested, held=held, conditions=shared)] if tested else []


def _strength(claim: terms.Claim) -> tuple[float, ...]:
    row = claim.row
    return -len(row["factors"]) - len(row["atoms"]), row["p"] or 0, -(row["statistic"] or 0)


def _headline(view: ModelView, claim: terms.Claim, again: bool) -> Markup:
    """The direction and size of the strongest finding. `again`: the sentence before had the same subject."""
    model, term = view.model, claim.row["term"]
    if by_group := [row for row in model["slopes"] if row["term"] == term]:
        return slopes.sentence(view, by_group, brief=True)
    compared = [row for row in model["pairwise"] if row["term"] == term]
    if len(compared) == 1 and view.significant(compared[0]):
        return view.say("overview.pair", row=compared[0], setting=means.averaged_over(view, term), again=again)
    own = [row for row in model["coefficients"] if row["term"] == term and view.significant(row)]
    if claim.form == "number" and own and not own[0]["weights"] and not own[0]["at_zero"]:
        return view.say("overview.slope", row=own[0], again=again)
    if claim.row["atoms"]:
        return coefficients.shape(coefficients.read(view, own[0])) if own and not own[0]["weights"] else Markup()
    return means.extremes(
        view, term, again and view.vocabulary.mean == view.vocabulary.compared, Markup(), intervals=False
    )


def _cautions(view: ModelView) -> list[Markup]:
    model, flow = view.model, view.model["flow"]
    missing = flow["dropped"] / (flow["dropped"] + model["n"])
    method = model["method"]
    clusters = method["clusters"]
    cautions = view.say(
        "overview.cautions",
        missing=missing if missing > MUCH_MISSING else None,
        clusters=clusters if method["correction"] == "CR1" and (clusters or 0) < FEW_CLUSTERS else None,
        worries=[view.say("overview.worry", check=check) for check in worries(view)],
        counts=suggests_counts(view),
    )
    return [terms.limitations(view, brief=True), coefficients.through_zero(view), cautions]


def _sensitivity(view: ModelView) -> list[Markup]:
    said = [view.say("checks.flag", changes=changes, most=MOST_CHANGES) for changes in by_analysis(changes_in(view))]
    called_for = [each for each in view.model["sensitivity"] if view.vocabulary.checks[each["check"]]["failed"]]
    held = [each for each in called_for if each["compared"] and not each["changes"]]
    return [*said, view.say("overview.held", analyses=held)] if held else said

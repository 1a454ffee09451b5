"""All that there is to say of a model, as one story for each set of predictors, in the order that it is told."""

from collections.abc import Sequence
from dataclasses import replace

from catreport.claims import differences, gradients
from catreport.claims.interactions import crossed_story
from catreport.claims.joint_tests import term_claim
from catreport.claims.judging import Judge
from catreport.claims.kinds import (
    Claim,
    Conditions,
    Curve,
    Explained,
    Importance,
    Level,
    MeanRange,
    NoTerms,
    ObservedRisks,
    OneSample,
    PairCount,
    Predicted,
    RiskDifference,
    TermClaim,
)
from catreport.claims.risk_claims import with_risks
from catreport.claims.single_predictors import factor_story, number_story
from catreport.claims.story import Story, at_most
from catreport.results.model import Prediction
from catreport.results.tables import Row, grouped

MOST_QUIET = 3  # terms that are not significant and still get a sentence each
MOST_EQUALS = 2  # predictors that are all told in full, where no focus says which matters
MOST_PLANNED = 8
MOST_PREDICTIONS = 3
MOST_STORIES = 12
NOTABLE_SHRINKAGE = 0.05  # of R²


def stories_of(judge: Judge) -> list[Story]:
    """Planned comparisons, the focal terms with interactions first, then the controls and the model as a whole."""
    by_columns = grouped(judge.model["terms"], lambda test: frozenset(judge.term_columns[test["term"]]))
    tests = {columns: [term_claim(judge, test) for test in alike] for columns, alike in by_columns.items()}
    stories = [_about(judge, columns, claims) for columns, claims in tests.items()]
    # What a significant interaction qualifies is no main finding.
    qualifying = [
        {*map(judge.column, claim.parts)}
        for claims in tests.values()
        for claim in claims
        if claim.verdict.significant and len(claim.parts) > 1 and judge.is_focal(judge.term_columns[claim.row["term"]])
    ]
    stories = [
        story.as_detail()
        if not judge.is_focal(story.columns)
        else _qualified(judge, story)
        if any(story.columns < each for each in qualifying)
        else story
        for story in stories
    ]
    order = [*judge.model["focus"], *judge.columns]
    stories.sort(
        key=lambda story: (
            not story.is_told,
            (-1 if story.significant else 1) * len(story.columns) if len(story.columns) > 1 else 0,
            not judge.model["focus"] and (story.columns.isdisjoint(judge.model["factors"]), not story.significant),
            min(map(order.index, story.columns)),
        )
    )
    if not judge.model["focus"]:
        many = sum(story.is_told and len(story.columns) == 1 for story in stories) > MOST_EQUALS
        stories[1:] = [story.in_passing() if many or not story.is_found else story for story in stories[1:]]
    stories = [_as_in_a_trial(judge, story) if judge.has_risks else story for story in _abridged(judge, stories)]
    return [*_planned(judge), *_outside(judge), *stories, *_whole(judge)]


def _as_in_a_trial(judge: Judge, story: Story) -> Story:
    """The table of risks has the means, and every comparison with the reference."""
    claims = list(with_risks(judge, story.claims))
    sizing = (RiskDifference,) if judge.columns[1:] else (RiskDifference, ObservedRisks)  # unadjusted, those are means
    if any(isinstance(claim, sizing) and claim.importance < Importance.DETAIL for claim in claims):
        claims = [
            replace(each, importance=Importance.DETAIL) if isinstance(each, MeanRange) else each for each in claims
        ]
    if judge.model["method"]["adjust"] == "dunnett":  # whose comparisons are the question, whatever they found
        claims = [
            replace(each, importance=Importance.HEADLINE)
            if isinstance(each, PairCount) and each.importance == Importance.SUPPORT and not each.others
            else each
            for each in claims
        ]
    rows = {"risks" if kind == "means" else kind: own for kind, own in story.rows.items()}
    if all(judge.risks_of(pair) and judge.faces_reference(pair) for pair in rows.get("pairs", ())):
        rows["odds_ratios"] = rows.pop("pairs", ())  # which are reported, but need no table of their own
    return replace(story, claims=claims, rows=rows)


def _qualified(judge: Judge, story: Story) -> Story:
    """A bend that all groups share still holds, and is why their slopes are given at one value."""
    crossed = {*judge.parts(term) for term in judge.interactions}
    bends = [each for each in story.claims if isinstance(each, Curve) and each.row["variable"] not in crossed]
    rest = at_most(Importance.DETAIL, [claim for claim in story.claims if claim not in bends])
    return Story([*bends, *rest], story.columns)


def _about(judge: Judge, columns: frozenset[str], tests: list[TermClaim]) -> Story:
    if len(columns) > 1:
        return crossed_story(judge, columns, tests)
    [column] = columns
    return (
        factor_story(judge, column, tests[0])
        if column in judge.model["factors"]
        else number_story(judge, column, tests)
    )


def _abridged(judge: Judge, stories: list[Story]) -> list[Story]:
    """Many terms that are not significant share one sentence, and past a dozen the rest are left to the tables."""
    told = [story for story in stories if story.is_told]
    named = set(judge.model["focus"])
    quiet = [
        story
        for story in told[1:]
        if not story.columns <= named
        and all(
            claim.verdict.tested and not claim.verdict.overturns
            for claim in story.claims
            if isinstance(claim, TermClaim)
        )
        and not any(claim.verdict.significant or claim.verdict.overturns for claim in story.claims)
    ]
    if len(quiet) <= MOST_QUIET:
        quiet = []
    kept = [story for story in told if story not in quiet][:MOST_STORIES]
    terms = tuple(claim.row["term"] for story in quiet for claim in story.claims if isinstance(claim, TermClaim))
    merged = [Story([NoTerms(section="tests", terms=terms)])] if terms else []
    return [*kept, *merged, *(story.as_detail() for story in stories if story not in kept)]


def _planned(judge: Judge) -> list[Story]:
    claims = [differences.contrast_claim(judge, row) for row in judge.planned]
    ranked = [
        replace(claim, importance=Importance.HEADLINE if index < MOST_PLANNED else Importance.DETAIL)
        for index, claim in enumerate(claims)
    ]
    rows: dict[str, Sequence[Row]] = {"contrasts": judge.planned} if len(claims) > MOST_PLANNED else {}
    return [Story([*ranked], rows=rows)] if claims else []


def _outside(judge: Judge) -> list[Story]:
    stories = []
    for term, rows in grouped(judge.model["outside_pairs"], lambda row: row["term"]).items():
        ends = [pick(rows, key=lambda row: row["estimate"] or 0) for pick in (min, max)]
        claims: list[Claim] = [
            replace(
                differences.contrast_claim(judge, row),
                importance=Importance.HEADLINE if row in ends else Importance.SUPPORT,
            )
            for row in rows
        ]
        stories.append(Story(claims, figure=f"means.{term}"))
    return stories


def _whole(judge: Judge) -> list[Story]:
    model = judge.model
    claims: list[Claim] = []
    if len(model["terms"]) > 1 or model["fit"].get("r2_about_mean") is False:
        importance = Importance.DETAIL if model["focus"] or "r2" not in model["fit"] else Importance.SUPPORT
        verdict = judge.verdict({"p": None, **model["fit"]})
        inflated = model["fit"].get("r2", 0) - model["fit"].get("adj_r2", 0) > NOTABLE_SHRINKAGE
        claims.append(
            Explained(section="tests", importance=importance, verdict=verdict, row=model["fit"], inflated=inflated)
        )
    for row in judge.coefficients_of["Intercept"]:
        if row["estimate"] is not None and (held := gradients.coefficient_conditions(judge, row, [])):
            importance = Importance.DETAIL if model["terms"] else Importance.HEADLINE
            alone = not model["terms"]
            claims += _one_sample(judge, row) or [
                Level(section="coefficients", importance=importance, conditions=held, row=row, alone=alone)
            ]
    few = len(model["predictions"]) <= MOST_PREDICTIONS
    predicted = [
        _predicted(judge, row, Importance.SUPPORT if few else Importance.DETAIL) for row in model["predictions"]
    ]
    return [Story(claims), Story([*predicted], rows={} if few else {"predictions": model["predictions"]})]


def _one_sample(judge: Judge, mean: Row) -> list[Claim]:
    return [
        OneSample(
            section="coefficients",
            importance=Importance.HEADLINE,
            verdict=judge.verdict(row),
            row=row,
            mean=mean,
            higher=(row["estimate"] or 0) > 0,
        )
        for row in judge.model["one_sample"]
        if row["p"] is not None
    ]


def _predicted(judge: Judge, row: Prediction, importance: Importance) -> Predicted:
    values: dict[str | None, Row] = (
        dict(row["probabilities"].items()) if "probabilities" in row else {None: row["mean"]}
    )
    known = all(value["estimate"] is not None for value in values.values())
    category = max(values, key=lambda each: values[each]["estimate"]) if known else None
    exposures = {judge.column(offset) for offset in judge.model["offsets"]}
    return Predicted(
        section="predictions",
        importance=importance,
        conditions=Conditions(adjusted=judge.others(row["at"])),
        row=row,
        value=values[category] if known else None,
        category=category,
        whole=not exposures.isdisjoint(row["at"]),
    )

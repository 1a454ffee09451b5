"""All that there is to say of a model, as one story for each set of predictors, in the order that it is told."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from catreport.claims import differences, gradients
from catreport.claims.joint_tests import term_claim
from catreport.claims.judging import Judge
from catreport.claims.kinds import (
    Claim,
    Conditions,
    Curve,
    Difference,
    Explained,
    Importance,
    Level,
    MeanRange,
    NoTerms,
    OneSample,
    PairCount,
    Pattern,
    Places,
    Predicted,
    RiskDifference,
    Slope,
    TermClaim,
    Trend,
)
from catreport.claims.risk_claims import with_risks
from catreport.results.model import Pair, Prediction
from catreport.results.tables import Row, grouped
from catreport.wording.grammar import within_style

MOST_QUIET = 3  # terms that are not significant and still get a sentence each
MOST_EQUALS = 2  # predictors that are all told in full, where no focus says which matters
MOST_FURTHER = 3  # sentences on a second focal factor, past which its pairs are only counted
MOST_PLANNED = 8
MOST_PREDICTIONS = 3
MOST_STORIES = 12
NOTABLE_SHRINKAGE = 0.05  # of R²


@dataclass(frozen=True)
class Story:
    claims: list[Claim]
    columns: frozenset[str] = frozenset()
    figure: str | None = None  # that shows it
    rows: dict[str, Sequence[Row]] = field(default_factory=dict)  # that a short report tabulates, by kind of table

    @property
    def significant(self) -> bool:
        return any(claim.verdict.significant for claim in self.claims if isinstance(claim, TermClaim))

    @property
    def is_told(self) -> bool:
        return any(claim.importance < Importance.DETAIL for claim in self.claims)

    @property
    def is_found(self) -> bool:
        return any(claim.verdict.significant for claim in self.claims)

    def in_passing(self) -> Story:
        """A factor keeps its test and, if anything is significant, its range. Its pairs are left to a table."""
        if len(self.columns) > 1 or "pairs" not in self.rows:
            return self

        def rank(claim: Claim) -> Importance:
            if isinstance(claim, MeanRange) and self.is_found:
                return min(claim.importance, Importance.SUPPORT)
            is_kept = isinstance(claim, TermClaim) or (isinstance(claim, Trend) and self.is_found)
            return claim.importance if is_kept else Importance.DETAIL

        claims = [replace(each, importance=rank(each)) for each in self.claims]
        return replace(self, claims=claims, rows=self.rows if self.is_found else {"means": self.rows["means"]})

    def as_detail(self) -> Story:
        return Story(_at_most(Importance.DETAIL, self.claims), self.columns)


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
    if any(isinstance(claim, RiskDifference) and claim.importance < Importance.DETAIL for claim in claims):
        claims = [
            replace(each, importance=Importance.DETAIL) if isinstance(each, MeanRange) else each for each in claims
        ]
    rows = {"risks" if kind == "means" else kind: own for kind, own in story.rows.items()}
    if all(judge.risks_of(pair) and judge.faces_reference(pair) for pair in rows.get("pairs", ())):
        rows["odds_ratios"] = rows.pop("pairs", ())  # which are reported, but need no table of their own
    return replace(story, claims=claims, rows=rows)


def _qualified(judge: Judge, story: Story) -> Story:
    """A bend that all groups share still holds, and is why their slopes are given at one value."""
    crossed = {*judge.parts(term) for term in judge.interactions}
    bends = [each for each in story.claims if isinstance(each, Curve) and each.row["variable"] not in crossed]
    rest = _at_most(Importance.DETAIL, [claim for claim in story.claims if claim not in bends])
    return Story([*bends, *rest], story.columns)


def _about(judge: Judge, columns: frozenset[str], tests: list[TermClaim]) -> Story:
    if len(columns) > 1:
        return _crossed(judge, columns, tests)
    [column] = columns
    return _factor(judge, column, tests[0]) if column in judge.model["factors"] else _number(judge, column, tests)


def _beside(test: TermClaim, estimate: Claim) -> TermClaim:
    """A test of one estimate says nothing more, unless it has another verdict or rests on other conditions."""
    if test.verdict.tested and estimate.verdict.tested and test.verdict.significant != estimate.verdict.significant:
        return replace(test, importance=Importance.HEADLINE, disputed=test.conditions == estimate.conditions)
    return replace(test, importance=Importance.DETAIL if estimate.verdict.tested else Importance.SUPPORT)


def _factor(judge: Judge, factor: str, test: TermClaim) -> Story:
    term = test.row["term"]
    pairs, means = judge.rows_by_term("pairwise", term), [row for row in judge.level_rows if row["term"] == term]
    beyond = differences.outside_of(judge, [row["levels"] for row in means])
    test = replace(test, outside=tuple(each for each in beyond if each.column in test.conditions.at_means))
    if not pairs:
        return Story([replace(test, importance=Importance.HEADLINE)], frozenset([factor]))
    # Pairs that were planned have their own verdicts, which a second set would only blur.
    planned = [
        {cell[factor] for cell in row["cells"]}
        for row in judge.planned
        if sorted(row["cell_weights"]) == [-1, 1] and [*row["cells"][0]] == [factor]
    ]
    is_planned = bool(planned)
    among = _at_most(Importance.DETAIL if is_planned else Importance.HEADLINE, differences.among_pairs(judge, pairs))
    if len(pairs) == 1 and among:
        claims = [*among, _beside(test, among[0]), *_range_beside(judge, term, among)]
        return Story(claims, frozenset([factor]), f"means.{term}", {"means": means})
    claims = _several_levels(judge, test, among) if is_planned else _unplanned(judge, test, among, pairs)
    is_asked = judge.model["method"]["adjust"] == "dunnett" and not any(
        {p["level"], p["versus"]} in planned for p in pairs
    )
    tabled = pairs if is_asked or not is_planned else []
    return Story(claims, frozenset([factor]), f"means.{term}", {"means": means, "pairs": tabled})


def _unplanned(judge: Judge, test: TermClaim, among: list[Claim], pairs: list[Pair]) -> list[Claim]:
    """Pairs are left to their table where trends were asked for, or where nothing was found."""
    known = [pair for pair in pairs if pair["estimate"] is not None]
    is_found = test.verdict.significant or any(judge.significant(pair) or judge.overturns(pair) for pair in known)
    if not is_found or gradients.trends(judge, test.parts[0]):
        among = _at_most(Importance.DETAIL, among)
    claims = _several_levels(judge, test, among)
    if known and not any(claim.importance == Importance.HEADLINE for claim in claims[1:]):
        # Nothing else gives a size.
        widest = differences.pair_claim(judge, max(known, key=lambda pair: abs(pair["estimate"] or 0)))
        rest = [claim for claim in claims if getattr(claim, "row", None) is not widest.row]
        return [*rest, replace(widest, importance=Importance.HEADLINE)]
    return claims


def _several_levels(judge: Judge, test: TermClaim, among: list[Claim]) -> list[Claim]:
    sized = [claim for claim in among if claim.importance == Importance.HEADLINE]
    ranges = _range_beside(judge, test.row["term"], sized)
    ends = [
        {repr(row["levels"]) for row in (each.lowest, each.highest)}
        for each in ranges
        if isinstance(each, MeanRange) and each.importance == Importance.HEADLINE
    ]
    among = [
        replace(claim, importance=Importance.DETAIL)  # which would only give the range's two means again
        if isinstance(claim, Difference) and {repr(claim.first.levels), repr(claim.second.levels)} in ends
        else claim
        for claim in among
    ]
    return [replace(test, importance=Importance.HEADLINE), *ranges, *gradients.trends(judge, test.parts[0]), *among]


def _range_beside(judge: Judge, term: str, claims: list[Claim]) -> list[Claim]:
    """The range of the means leads where no difference gives a size, and is needless where those give means."""
    stated = [claim for claim in claims if isinstance(claim, Difference)]
    rank = (
        Importance.HEADLINE if not stated else Importance.SUPPORT if stated[0].first.mean is None else Importance.DETAIL
    )
    return [replace(each, importance=rank) for each in differences.mean_range(judge, term)]


def _at_most(importance: Importance, claims: Sequence[Claim]) -> list[Claim]:
    return [replace(claim, importance=max(claim.importance, importance)) for claim in claims]


def _number(judge: Judge, column: str, tests: list[TermClaim]) -> Story:
    rows = [row for test in tests for row in judge.rows_by_term("marginal_slopes", test.row["term"])]
    figure, columns = f"slopes.{tests[0].row['term']}", frozenset([column])
    slopes = gradients.among_slopes(judge, rows)
    whole: list[Claim] = list(gradients.whole_curve(judge, column))
    tangents = gradients.tangents(judge, column)
    if curve := gradients.curve_claim(judge, rows):
        whole = _at_most(Importance.SUPPORT if judge.model["focus"] else Importance.DETAIL, whole)
        return Story([*whole, curve, *tangents, *_at_most(Importance.DETAIL, [*slopes, *tests])], columns, figure)
    if tangents and any(test.verdict.significant and judge.model["atoms"][test.parts[0]]["function"] for test in tests):
        # No one slope stands for a curve, and its terms mean little one by one.
        heads = [replace(each, importance=Importance.HEADLINE) for each in whole]
        rest = _at_most(Importance.DETAIL if whole else Importance.SUPPORT, tests)
        return Story([*heads, *tangents, *rest, *_at_most(Importance.DETAIL, slopes)], columns, figure)
    stated = {claim.row["term"]: claim for claim in slopes if isinstance(claim, Slope)}
    rest = [
        _beside(test, stated[test.row["term"]])
        if test.row["term"] in stated
        else replace(
            test, importance=Importance.HEADLINE if test.verdict.significant or not slopes else Importance.SUPPORT
        )
        for test in tests
    ]
    is_news = whole and whole[0].verdict.significant != any(claim.verdict.significant for claim in slopes)
    return Story(
        [*_at_most(Importance.SUPPORT if is_news else Importance.DETAIL, whole), *slopes, *rest], columns, figure
    )


Findings = tuple[list[Claim], dict[str, Sequence[Row]]]  # and the rows that a table should hold


def _further_pairs(judge: Judge, pairs: list[Pair]) -> list[Claim]:
    """Of a second focal factor. Where its patterns say it all, a count or an example would only repeat them."""
    claims = differences.among_pairs(judge, pairs)
    claims = [claim for claim in claims if isinstance(claim, Pattern)] or claims
    return _at_most(Importance.SUPPORT, differences.in_brief(judge, pairs) if claims[MOST_FURTHER:] else claims)


def _cells(judge: Judge, test: TermClaim, also_focal: list[str]) -> Findings:
    """Of factors alone."""
    term = test.row["term"]
    by_factor = grouped(judge.rows_by_term("pairwise", term), lambda row: row["factor"])
    pairs = list(by_factor.get(test.parts[0], []))
    claims = differences.among_pairs(judge, pairs) if test.form != "cells" else []
    if not any(isinstance(claim, Difference | Places) and claim.importance == Importance.HEADLINE for claim in claims):
        claims += [replace(each, importance=Importance.HEADLINE) for each in differences.mean_range(judge, term)]
    for further in (by_factor.get(factor, []) for factor in also_focal):
        claims += _further_pairs(judge, list(further))
        pairs += further
    means = [row for row in judge.level_rows if row["term"] == term and row["observed"]["n"]]
    return claims, {"means": means, "pairs": pairs}


def _probed(judge: Judge, test: TermClaim, also_focal: list[str]) -> Findings:
    """A factor's differences at values of a number."""
    term = test.row["term"]
    probes = [row for row in judge.rows_by_term("probes", term) if row["factor"] == test.parts[0]]
    claims = differences.among_pairs(judge, list(filter(judge.is_inside, probes)))
    slopes = judge.rows_by_term("slopes", term)
    if all(isinstance(claim, PairCount) or claim.importance > Importance.HEADLINE for claim in claims):
        claims += gradients.among_slopes(judge, slopes)
    elif also_focal:
        claims += _at_most(Importance.SUPPORT, gradients.among_slopes(judge, slopes))
    return [*claims, *gradients.significance(judge, term, test.parts[0])], {"probes": probes}


def _sloped(judge: Judge, test: TermClaim, also_focal: list[str]) -> Findings:
    """A number's slope in groups, or at values of another."""
    term = test.row["term"]
    slopes, simple = judge.rows_by_term("slopes", term), judge.rows_by_term("marginal_slopes", term)
    claims = [*gradients.among_slopes(judge, slopes or simple), *gradients.significance(judge, term, test.parts[0])]
    for part in also_focal:
        probes = [row for row in judge.rows_by_term("probes", term) if row["factor"] == part and judge.is_inside(row)]
        claims += _further_pairs(judge, probes)
        claims += _at_most(
            Importance.SUPPORT, gradients.among_slopes(judge, judge.rows_by_term("marginal_slopes", part))
        )
    several = {"slopes": slopes, "slope_differences": judge.rows_by_term("slope_differences", term)}
    return claims, {**several} if len(slopes) > 2 else {"slopes": simple} if simple[gradients.MOST_SPELT :] else {}


def _is_followed_up(judge: Judge, groups: str, occasions: str) -> bool:
    """Where groups are measured again, how each one changed is part of the finding."""
    between, within = (judge.model["factors"][name] for name in (groups, occasions))
    is_time = within["within"] and within_style(within["label"], within["levels"]) == "occasion"
    return is_time and not between["within"]


def _crossed(judge: Judge, columns: frozenset[str], tests: list[TermClaim]) -> Story:
    first = tests[0]
    also_focal = [part for part in first.parts[1:] if judge.column(part) in judge.model["focus"]]
    if first.form == "moderated" and not (also_focal or first.row["atoms"]) and _is_followed_up(judge, *first.parts):
        also_focal = [first.parts[1]]
    find = _cells if not first.row["atoms"] else _probed if first.parts[0] in judge.model["factors"] else _sloped
    claims, rows = find(judge, first, also_focal)
    figure = f"{'slopes' if first.row['atoms'] else 'means'}.{first.row['term']}"
    # Without the terms that it is made of, a term is the only place where its variables are compared.
    if any(test.verdict.significant for test in tests) or first.conditions.within or first.form == "cells":
        heads = [
            replace(
                test,
                importance=Importance.HEADLINE if test.verdict.significant or not tests[1:] else Importance.SUPPORT,
            )
            for test in tests
        ]
        return Story([*heads, *claims], columns, figure, rows)
    # Verdicts level by level would suggest the very interaction that the test did not find.
    if not columns.isdisjoint(judge.given_values):  # which were asked for, and so have their table
        kind, table = ("probes", "probes") if first.row["factors"] else ("slopes", "marginal_slopes")
        return Story([*tests], columns, figure, {kind: judge.rows_by_term(table, first.row["term"])})
    has_gaps = any(cell.keys() <= columns for cell in judge.model["rank"]["empty_cells"]) and "means" in rows
    is_tabled = has_gaps or (judge.has_risks and "means" in rows)  # a trial gives its subgroups in any case
    return Story([*tests], columns, figure, {"means": rows["means"]} if is_tabled else {})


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

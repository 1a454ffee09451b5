"""The story of one factor, or of one number."""

from dataclasses import replace

from catreport.claims import differences, gradients, pair_families
from catreport.claims.judging import Judge
from catreport.claims.kinds import (
    Claim,
    Difference,
    Importance,
    MeanRange,
    Slope,
    TermClaim,
)
from catreport.claims.story import Story, at_most
from catreport.results.model import Pair


def _beside(test: TermClaim, estimate: Claim) -> TermClaim:
    """A test of one estimate says nothing more, unless it has another verdict or rests on other conditions."""
    if test.verdict.tested and estimate.verdict.tested and test.verdict.significant != estimate.verdict.significant:
        return replace(test, importance=Importance.HEADLINE, disputed=test.conditions == estimate.conditions)
    return replace(test, importance=Importance.DETAIL if estimate.verdict.tested else Importance.SUPPORT)


def factor_story(judge: Judge, factor: str, test: TermClaim) -> Story:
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
    is_asked = judge.model["method"]["adjust"] == "dunnett" and not any(
        {p["level"], p["versus"]} in planned for p in pairs
    )
    is_told = is_asked or not is_planned
    among = at_most(Importance.HEADLINE if is_told else Importance.DETAIL, pair_families.among_pairs(judge, pairs))
    if len(pairs) == 1 and among:
        claims = [*among, _beside(test, among[0]), *_range_beside(judge, term, among)]
        return Story(claims, frozenset([factor]), f"means.{term}", {"means": means})
    claims = _several_levels(judge, test, among) if is_planned else _unplanned(judge, test, among, pairs)
    return Story(claims, frozenset([factor]), f"means.{term}", {"means": means, "pairs": pairs if is_told else []})


def _unplanned(judge: Judge, test: TermClaim, among: list[Claim], pairs: list[Pair]) -> list[Claim]:
    """Pairs are left to their table where trends were asked for, or where nothing was found."""
    known = [pair for pair in pairs if pair["estimate"] is not None]
    is_found = test.verdict.significant or any(judge.significant(pair) or judge.overturns(pair) for pair in known)
    if not is_found or gradients.trends(judge, test.parts[0]):
        among = at_most(Importance.DETAIL, among)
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


def number_story(judge: Judge, column: str, tests: list[TermClaim]) -> Story:
    rows = [row for test in tests for row in judge.rows_by_term("marginal_slopes", test.row["term"])]
    figure, columns = f"slopes.{tests[0].row['term']}", frozenset([column])
    slopes = gradients.among_slopes(judge, rows)
    whole: list[Claim] = list(gradients.whole_curve(judge, column))
    tangents = gradients.tangents(judge, column)
    if curve := gradients.curve_claim(judge, rows):
        whole = at_most(Importance.SUPPORT if judge.model["focus"] else Importance.DETAIL, whole)
        return Story([*whole, curve, *tangents, *at_most(Importance.DETAIL, [*slopes, *tests])], columns, figure)
    if tangents and any(test.verdict.significant and judge.model["atoms"][test.parts[0]]["function"] for test in tests):
        # No one slope stands for a curve, and its terms mean little one by one.
        heads = [replace(each, importance=Importance.HEADLINE) for each in whole]
        rest = at_most(Importance.DETAIL if whole else Importance.SUPPORT, tests)
        return Story([*heads, *tangents, *rest, *at_most(Importance.DETAIL, slopes)], columns, figure)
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
        [*at_most(Importance.SUPPORT if is_news else Importance.DETAIL, whole), *slopes, *rest], columns, figure
    )

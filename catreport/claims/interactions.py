"""The story of predictors that interact."""

from collections.abc import Sequence
from dataclasses import replace

from catreport.claims import differences, gradients, pair_families
from catreport.claims.judging import Judge
from catreport.claims.kinds import (
    Claim,
    Difference,
    Importance,
    PairCount,
    Pattern,
    Places,
    TermClaim,
)
from catreport.claims.story import Story, at_most
from catreport.results.model import Pair
from catreport.results.tables import Row, grouped
from catreport.wording.grammar import TIME, TIMED, within_style

MOST_FURTHER = 3  # sentences on a second focal factor, past which its pairs are only counted

Findings = tuple[list[Claim], dict[str, Sequence[Row]]]  # and the rows that a table should hold


def _further_pairs(judge: Judge, pairs: list[Pair]) -> list[Claim]:
    """Of a second focal factor. Where its patterns say it all, a count or an example would only repeat them."""
    claims = pair_families.among_pairs(judge, pairs)
    claims = [claim for claim in claims if isinstance(claim, Pattern)] or claims
    return at_most(Importance.SUPPORT, pair_families.in_brief(judge, pairs) if claims[MOST_FURTHER:] else claims)


def _cells(judge: Judge, test: TermClaim, also_focal: list[str]) -> Findings:
    """Of factors alone."""
    term = test.row["term"]
    by_factor = grouped(judge.rows_by_term("pairwise", term), lambda row: row["factor"])
    pairs = list(by_factor.get(test.parts[0], []))
    claims = pair_families.among_pairs(judge, pairs) if test.form != "cells" else []
    if not any(isinstance(claim, Difference | Places) and claim.importance == Importance.HEADLINE for claim in claims):
        claims += [replace(each, importance=Importance.HEADLINE) for each in differences.mean_range(judge, term)]
    for further in (by_factor.get(factor, []) for factor in also_focal):
        told = _further_pairs(judge, list(further))
        # Of occasions that the focus does not name, a bare count says only that time passed.
        is_asked = further and judge.is_focal([further[0]["factor"]])
        claims += (claim for claim in told if is_asked or not isinstance(claim, PairCount))
        pairs += further
    means = [row for row in judge.level_rows if row["term"] == term and row["observed"]["n"]]
    return claims, {"means": means, "pairs": pairs}


def _probed(judge: Judge, test: TermClaim, also_focal: list[str]) -> Findings:
    """A factor's differences at values of a number."""
    term = test.row["term"]
    probes = [row for row in judge.rows_by_term("probes", term) if row["factor"] == test.parts[0]]
    inside, slopes = list(filter(judge.is_inside, probes)), judge.rows_by_term("slopes", term)
    claims = pair_families.among_pairs(judge, inside)
    if slopes and not any(map(judge.significant, inside)):  # then the slopes are the finding
        claims = at_most(Importance.SUPPORT, claims)
    if all(isinstance(claim, PairCount) or claim.importance > Importance.HEADLINE for claim in claims):
        claims += gradients.among_slopes(judge, slopes)
    elif also_focal or _is_growth(judge, test.parts[-1]):
        claims += at_most(Importance.SUPPORT, gradients.among_slopes(judge, slopes))
    return [*claims, *gradients.significance(judge, term, test.parts[0])], {"probes": probes}


def _sloped(judge: Judge, test: TermClaim, also_focal: list[str]) -> Findings:
    """A number's slope in groups, or at values of another."""
    term = test.row["term"]
    slopes, simple = judge.rows_by_term("slopes", term), judge.rows_by_term("marginal_slopes", term)
    claims = [*gradients.among_slopes(judge, slopes or simple), *gradients.significance(judge, term, test.parts[0])]
    for part in also_focal:
        probes = [row for row in judge.rows_by_term("probes", term) if row["factor"] == part and judge.is_inside(row)]
        claims += _further_pairs(judge, probes)
        claims += at_most(
            Importance.SUPPORT, gradients.among_slopes(judge, judge.rows_by_term("marginal_slopes", part))
        )
    several = {"slopes": slopes, "slope_differences": judge.rows_by_term("slope_differences", term)}
    return claims, {**several} if len(slopes) > 2 else {"slopes": simple} if simple[gradients.MOST_SPELT :] else {}


def _is_growth(judge: Judge, part: str) -> bool:
    """Where groups are followed over time, how fast each one changed is part of the finding."""
    number = judge.model["numerics"].get(judge.column(part))
    return bool(number and judge.model["groupings"] and TIME.search(number["label"]))


def _is_followed_up(judge: Judge, groups: str, occasions: str) -> bool:
    """Where groups are measured again, how each one changed is part of the finding."""
    between, within = (judge.model["factors"][name] for name in (groups, occasions))
    is_time = within["within"] and within_style(within["label"], within["levels"]) in TIMED
    return is_time and not between["within"]


def crossed_story(judge: Judge, columns: frozenset[str], tests: list[TermClaim]) -> Story:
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
    if not columns.isdisjoint(judge.given_values):  # which were asked for, and so have their table
        kind, table = ("probes", "probes") if first.row["factors"] else ("slopes", "marginal_slopes")
        return Story([*tests], columns, figure, {kind: judge.rows_by_term(table, first.row["term"])})
    # Verdicts level by level would suggest the very interaction that the test did not find.
    has_gaps = any(cell.keys() <= columns for cell in judge.model["rank"]["empty_cells"]) and "means" in rows
    is_tabled = has_gaps or (judge.has_risks and "means" in rows)  # a trial gives its subgroups in any case
    tests = [replace(test, importance=Importance.HEADLINE) for test in tests] if judge.has_risks else tests
    return Story([*tests], columns, figure, {"means": rows["means"]} if is_tabled else {})

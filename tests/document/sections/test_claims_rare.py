"""Sentences that only rare data call for, said of made-up claims and checks. Their numbers are the ones put in."""

from dataclasses import replace

import pytest
from document.known_truth import X, exact, says, tallied
from markupsafe import Markup
from reporting import WORDING, report_of

from catreport.claims.assumptions import Changed, Checked
from catreport.claims.judging import Judge
from catreport.claims.kinds import Beyond, Conditions, Difference, Overturn, TermClaim, Turnover, Verdict
from catreport.claims.orientation import reversed_pair
from catreport.claims.pair_families import count
from catreport.claims.stories import stories_of
from catreport.document.sections.methods import LIMITS
from catreport.document.sections.telling import Voice
from catreport.wording.text import legible
from catreport.wording.vocabulary import Vocabulary

VOICE = Voice(brief=False, thorough=False, valued=True, warned=False, controls="named")
WELCH = {"method": "welch", "rows": []}


class Speaker:
    def __init__(self, report):
        self.model = report.results["models"]["main"]

    def __call__(self, macro, **values):
        return legible(WORDING.say(macro, v=Vocabulary(WORDING, self.model), **values))

    def claim(self, kind, **changes):
        """The model's first claim of a kind, changed."""
        claims = (claim for story in stories_of(Judge(self.model)) for claim in story.claims)
        claim = replace(next(claim for claim in claims if isinstance(claim, kind)), **changes)
        return self(f"claims.{claim.macro}", claim=claim, voice=VOICE)

    def check(self, name, grade, consequence="", **facts):
        check = {"name": name, "statistic": 12, "df": 1, "p": 0.002, "failed": grade == "failed", **facts}
        checked = Checked(check, grade, consequence, is_directed="rises" in facts or "underestimated" in facts)
        return self(f"checks.{checked.macro}", checked=checked, check=check, limits=LIMITS)


@pytest.fixture(scope="module")
def say():
    data = exact(lambda arm, site, x, z: 3 * (arm == "B") + z, arm="ABC", site="NS", x=X[:4], z=X[:3])
    return Speaker(report_of(data, {"formula": "y ~ arm + site + x + I(x^2) + z", "focus": ["arm", "z"]}))


@pytest.fixture(scope="module")
def say_of_counts():
    data = tallied(A={1: 9, 3: 9}, B={3: 9, 5: 9})
    return Speaker(report_of(data, {"formula": "y ~ arm", "family": "poisson"}, {"y": {"type": "numeric"}}))


# Claims


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"lone": ({"arm": "C"},)}, "Leaving aside arm C, mean y (adjusted for site, x, and z) differed by arm"),
        ({"among": ("A", "B")}, "differed between arm"),
        ({"among": ("A", "B", "C")}, "differed among arm"),
        ({"disputed": True, "verdict": Verdict(tested=True)}, "was not significant, F"),
        ({"disputed": True, "verdict": Verdict(tested=True, significant=True)}, "was significant, F"),
        ({"disputed": True}, "the Wald test of its estimate disagrees, so the result is inconclusive"),
        ({"conditions": Conditions(before=("a", "b", "c", "d"))}, "Before adjustment for the later terms, mean y"),
        ({"conditions": Conditions(zeros=("z",))}, "With z at 0, mean y"),
    ],
)
def test_a_test_says_what_it_leaves_out(say, changes, words):
    assert words in say.claim(TermClaim, **changes)


@pytest.mark.parametrize(
    ("overturn", "words"),
    [
        (Overturn(WELCH, None, significant=False, reversed=False), "could not be tested with Welch’s standard errors"),
        (
            Overturn(WELCH, 0.02, significant=True, reversed=False),
            "was significant with Welch’s standard errors, p = .020",
        ),
    ],
)
def test_a_second_analysis_can_gain_a_finding_or_fail_to_test_it(say, overturn, words):
    text = say.claim(Difference, conditions=Conditions(), verdict=Verdict(tested=True, overturns=(overturn,)))
    says(text, "did not differ significantly", f"; however, the difference {words}.")


def test_an_extrapolation_after_a_second_analysis_has_its_own_sentence(say):
    verdict = Verdict(tested=True, overturns=(Overturn(WELCH, 0.02, significant=True, reversed=False),))
    text = say.claim(Difference, verdict=verdict, outside=(Beyond("x", ({"arm": "B"},)),))
    assert "p = .020. The mean for arm B is an extrapolation" in text


def test_an_estimate_without_a_test_has_no_interval(say):
    text = say.claim(Difference, conditions=Conditions(), verdict=Verdict())
    assert text.endswith("difference = 3.00, which could not be tested.") and "CI" not in text


def test_an_unnamed_difference_without_an_estimate(say):
    assert say.claim(Difference, row={"estimate": None}) == "The difference could not be estimated."


@pytest.mark.parametrize(
    ("found", "tested", "words"),
    [
        (2, 2, "differed significantly in both"),
        (1, 1, "differed significantly in the one"),
        (0, 1, "did not differ significantly in the one"),
        (0, 2, "did not differ significantly in either of the two"),
        (0, 3, "did not differ significantly in any of the three"),
    ],
)
def test_how_many_pairs_differed(say, found, tested, words):
    claim = replace(count(Judge(say.model), say.model["pairwise"]), found=found, tested=tested, total=tested)
    assert words in say("claims.pair_count", claim=claim, voice=VOICE)


# Cautions


@pytest.mark.parametrize(
    ("levels", "words"),
    [
        ("AB", "arm A or arm B, so whatever depends on those cells"),
        ("ABC", "arm A, arm B, or arm C, so"),
        ("ABCDEF", "arm E; or one other cell, so"),
        ("ABCDEFG", "arm E; or two other cells, so"),
    ],
)
def test_a_list_of_empty_cells(say, levels, words):
    assert words in say("cautions.empty", cells=[{"arm": level} for level in levels])


def test_cells_of_several_values_are_parted_by_semicolons():
    say = Speaker(report_of(exact(lambda a, b: 0, a="PQR", b="NS"), "y ~ a * b"))
    says(say("cautions.empty", cells=[{"a": a, "b": "N"} for a in "PQR"]), "a = P", "N; a = Q", "N; or a = R")


@pytest.mark.parametrize(
    ("macro", "values", "words"),
    [
        ("redundant", {"terms": ["x", "z"]}, "The terms x and z were wholly explained by earlier terms and were"),
        ("aliased", {"terms": ["arm"]}, "Earlier terms partly explained arm, so some quantities could not"),
        ("overlapping", {"terms": ["arm", "site"]}, "The terms arm and site overlap"),
        ("too_few_clusters", {"terms": ["arm", "site"]}, "too few clusters for a joint test of arm or site"),
        ("few_for_cr1", {"count": 8}, "With only eight clusters, the CR1 standard errors may be too small"),
        (
            "separated",
            {"constant": {"ill": [{"arm": "A"}], "well": [{"arm": "C"}]}, "count": 9},
            "always “ill” for arm A and always “well” for arm C (separation)",
        ),
        ("lone", {"factors": [], "cells": []}, "Some estimates rest on a single observation"),
    ],
)
def test_what_could_not_be_estimated(say, macro, values, words):
    assert words in say(f"cautions.{macro}", **values)


@pytest.mark.parametrize(
    ("factors", "cells", "words"),
    [
        (["site"], [], "(ward) at each level of site. One"),
        ([], [{"arm": "C"}], "(ward) for arm C. One"),
        (["site"], [{"arm": "C"}], "(ward) at each level of site and for arm C. One"),
    ],
)
def test_one_cluster_cannot_show_how_clusters_vary(say, monkeypatch, factors, cells, words):
    monkeypatch.setitem(say.model, "method", say.model["method"] | {"se": "cluster", "cluster": "ward", "clusters": 9})
    assert f"There was only one cluster {words} cluster cannot" in say("cautions.lone", factors=factors, cells=cells)


def test_a_curve_that_extreme_values_may_have_bent_is_a_doubt(say):
    checked = Checked({"name": "curvature", "subjects": ["x"]}, "failed", "swayed")
    assert "The model’s curve may not fully describe" in say("cautions.worry", checked=checked, extreme=1)


def test_several_outliers_are_a_worry(say):
    checked = Checked({"name": "outlier", "rows": [4, 9]}, "failed")
    assert say("cautions.worry", checked=checked, extreme=2).endswith("swayed by two outlying observations.")
    checked = Checked({"name": "influence", "rows": [4]}, "failed")
    assert say("cautions.worry", checked=checked, extreme=2).endswith("two outlying or influential observations.")


# Checks

NINE = list(range(2, 11))
SIDES = {"underestimated": {"arm": "C"}, "overestimated": {"arm": "A"}}
SHAPE = {"size": 1.5, "kurtosis": 3}


@pytest.mark.parametrize(
    ("check", "facts", "words"),
    [
        (
            ("breusch_pagan", "failed"),
            {"size": 2},
            "2.0-fold, so the p values may be too small or too",
        ),
        (("breusch_pagan", "slight"), {"size": 1.2, "subjects": ["arm"]}, "1.20-fold across levels of arm."),
        (("breusch_pagan", "failed"), {"size": 2, "subjects": ["arm", "site"]}, "across combinations of arm and site"),
        (("breusch_pagan", "weak"), {"size": 2, "subjects": ["z"]}, "2.0-fold across thirds of z, but"),
        (("breusch_pagan", "weak"), {"size": 2, "subjects": []}, "across fitted values"),
        (("breusch_pagan", "clear"), {"size": None}, "At least one group’s residuals did not vary at all, but the"),
        (("breusch_pagan", "clear"), {"size": 0}, "The test of unequal variances was not significant, Breusch"),
        (
            ("breusch_pagan", "weak"),
            {"size": 2},
            "but the test of unequal variances was not significant at the checks’ α",
        ),
        (("breusch_pagan", "slight"), {"size": 1.2}, "differed slightly, Breusch–Pagan χ²(1) = 12.00, p = .002"),
        (("jarque_bera", "failed", "predictions"), SHAPE, "not normal, Jarque–Bera χ²(1) = 12.00, p = .002, with"),
        (("jarque_bera", "slight"), SHAPE, "departed mildly from normality"),
        (("jarque_bera", "weak"), SHAPE, "The evidence against normality was too weak to act on"),
        (("jarque_bera", "clear"), SHAPE, "did not depart significantly from normality"),
        (("collinearity", "failed"), {"subjects": ["x", "z"]}, "Collinearity was high for x and z"),
        (("collinearity", "failed", "crossed"), {"subjects": ["x"]}, "for x, but an interaction can inflate"),
        (("collinearity", "clear"), {}, "Collinearity was within the usual limit"),
        (("influence", "failed"), {"rows": NINE}, "exceeded 0.5 for 9 observations, reaching 12.00"),
        (("influence", "failed"), {"rows": [4]}, "exceeded 0.5 for Row 4 of the data file, at 12.00"),
        (("influence", "clear"), {"rows": [], "statistic": 0.25}, "exceeded 0.5: The largest was 0.25"),
        (("outlier", "failed"), {"rows": NINE}, "In all, 9 observations were outliers"),
        (("outlier", "failed"), {"rows": [4, 9]}, "Rows 4 and 9 were outliers, with studentized residuals reaching"),
        (("outlier", "failed"), {"rows": [4]}, "Row 4 was an outlier, studentized residual = 12.00"),
        (("outlier", "slight"), {}, "too little of the residual variation to count as an outlier"),
        (("outlier", "weak"), {}, "was not extreme enough to count as an outlier"),
        (("outlier", "clear"), {}, "No observation was a significant outlier"),
        (
            ("missing_interaction", "slight"),
            {"subjects": ["arm", "z"], "size": 0.004, **SIDES},
            "explained about 0.4% of",
        ),
        (
            ("missing_interaction", "failed", "swayed"),
            {"subjects": ["arm", "z"], "size": 0.2, **SIDES},
            "The residuals rose with z for arm C and fell with it for arm A.",
        ),
        (
            ("missing_interaction", "failed"),
            {"subjects": ["x", "z"], "size": 0.2, "rises": True},
            "too low where x and z were both high or both low",
        ),
        (("missing_interaction", "failed"), {"subjects": ["x", "z"], "size": 0.2, "rises": False}, "too high where"),
        (
            ("missing_interaction", "failed"),
            {"subjects": ["z", "x"], "size": 0.2, "rises": False},
            "too high where z and x were both high or both low",
        ),
        (
            ("missing_interaction", "failed"),
            {"subjects": ["arm", "z"], "size": 0.2, **SIDES},
            "rose with z for arm C",
        ),
        (
            ("missing_interaction", "failed"),
            {"subjects": ["arm", "site"], "size": 0.2, **SIDES},
            "too low for arm C, and too high for arm A",
        ),
        (("curvature", "failed"), {"subjects": ["x"], "size": 0.2}, "A more flexible curve in x explained 20%"),
        (("proportional_odds", "failed"), {"subjects": ["arm"]}, "p = .002, most clearly for arm."),
        (("missing_interaction", "clear"), {}, "no clear sign of an interaction"),
        (("curvature", "failed"), {"subjects": ["z"], "size": 0.2}, "χ²(1) = 12.00, Bonferroni p = .002."),
        (("curvature", "slight"), {"subjects": ["z"], "size": 0.004}, "too little to fail the check."),
        (("curvature", "clear"), {}, "no clear curvature"),
        (("proportional_odds", "failed"), {}, "The odds were not proportional, score χ²(1) = 12.00"),
        (("proportional_odds", "weak"), {}, "too weak to act on"),
        (("proportional_odds", "slight"), {}, "not quite proportional"),
        (("proportional_odds", "clear"), {}, "did not depart significantly from proportionality"),
        (("separation", "failed"), {}, "Separation affected 12 of the 288 observations"),
        (("separation", "clear"), {}, "There was no separation."),
        (("convergence", "clear"), {}, "The fit converged."),
    ],
)
def test_a_check_says_what_it_found(say, check, facts, words):
    assert words in say.check(*check, **facts)


@pytest.mark.parametrize(
    ("check", "facts", "words"),
    [
        (("dispersion", "failed", "allowed"), {"size": 3}, "p = .002. The robust standard errors allow for this."),
        (("dispersion", "failed"), {"size": 3}, "too small, and a quasi-Poisson or negative binomial model"),
        (("dispersion", "weak"), {"size": 1.3}, "p = .002, which was not significant at the checks’ α of .01."),
        (("excess_zeros", "failed"), {"observed": 3, "expected": 0.01}, "(3 observed, fewer than 0.1 expected)"),
        (("jarque_bera", "failed", "distribution"), SHAPE, "the assumed distribution may fit poorly"),
    ],
)
def test_a_check_of_counts_says_what_it_found(say_of_counts, check, facts, words):
    assert words in say_of_counts.check(*check, **facts)


def test_an_all_clear_names_what_was_checked(say):
    doubts = {"outlier": {"p": 0.02}, "curvature": {"p": 0.03, "subjects": ["x"]}}
    doubts["missing_interaction"] = {"p": 0.04, "subjects": ["arm", "z"]}
    assert say("checks.passed", names=["influence"], doubts=doubts, figures=[], tables=[]) == (
        "There was some evidence of an outlier (Bonferroni p = .020), "
        "of curvature in x beyond the fitted curve (Bonferroni p = .030), and of an omitted arm × z "
        "interaction (Bonferroni p = .040). "
        "The check of influence found no clear problem."
    )


# Second analyses


def lost(table, **row):
    return Changed(table, {"p": 0.01, **row}, {}, Overturn(WELCH, 0.2, significant=False, reversed=False))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lost("terms", term="arm"), "the test of arm"),
        (lost("coefficients", label="arm: B − A"), "the coefficient “arm: B − A”"),
        (lost("outside_pairs", cells=[{"arm": "C"}, {"arm": "A"}]), "the difference between arm C and arm A"),
        (lost("contrasts", name="new"), "the comparison “new”"),
        (lost("curves", variable="x"), "the joint test of x"),
        (lost("trends", factor="arm", degree=2), "the quadratic trend in arm"),
        (lost("slopes", variable="I(x^2)", levels={"arm": "B"}), "the curvature in x for arm B"),
        (lost("slopes", variable="z", moderator="x", sds=0, value=2), "the slope of z with x at 2.00 (M)"),
        (
            lost("slope_differences", term="arm", variable="z", factor="arm", level="B", versus="A", at={}),
            "the difference in the slope of z between arm B and arm A",
        ),
    ],
)
def test_a_changed_conclusion_is_named(say, change, words):
    assert say("checks.subject", change=change) == words


@pytest.mark.parametrize(
    ("facts", "words"),
    [
        ({"counts": Turnover(WELCH, gained=2, lost=5)}, "errors, five results lost significance and two gained it."),
        ({"counts": Turnover(WELCH, gained=1, lost=0)}, "errors, one result gained significance."),
        (
            {},
            "and the test of z was no longer significant (p = .200; originally p = .010).",
        ),
    ],
)
def test_changes_are_listed_or_counted(say, facts, words):
    usual = {"listed": [lost("terms", term=term) for term in ("arm", "z")], "counts": None, "tables": []}
    assert words in say("checks.changes", analysis=WELCH, **usual | facts)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lost("terms", term="arm"), "the test of arm could no longer be made"),
        (lost("contrasts", name="new"), "the comparison “new” could no longer be tested"),
    ],
)
def test_a_conclusion_that_a_second_analysis_cannot_test(say, change, words):
    untested = replace(change, overturn=replace(change.overturn, p=None))
    assert say("checks.outcomes", listed=[untested]) == words


def test_conclusions_that_held_are_those_about_the_focus(say):
    text = say("checks.held", analyses=[WELCH, {"method": "without_rows", "rows": NINE}])
    says(text, "about arm or z changed with Welch’s standard errors or without the nine extreme observations.")


def test_a_second_analysis_that_could_not_be_made(say):
    says(say("checks.impossible", analysis=WELCH), "could not support a second analysis with Welch’s standard errors")


@pytest.mark.parametrize(
    ("atom", "words"),
    [
        ("I(x^2)", "the coefficient of x² in the curve of mean y"),
        ("x", "the slope of mean y per unit of x at its mean"),
    ],
)
def test_a_curve_has_no_single_slope(say, atom, words):
    assert say("pairs.slope_name", atom=atom) == words


# Mentions


def test_a_mention_follows_a_sentence_that_ends_in_no_full_stop():
    said = WORDING.phrase("results.citing", sentence=Markup("It was “high.”"), tables=["means"], figures=[])
    assert said.startswith("It was “high.” See <ref") and "means" in said


def test_several_tables_of_a_kind_are_mentioned_together(say):
    v = Vocabulary(WORDING, say.model)
    assert "give the means." in WORDING.phrase("results.exhibits", v=v, tables={"means": ["a", "b"]}, figures=[])


def test_an_exhibit_that_nothing_mentions_is_pointed_to():
    said = WORDING.phrase("overview.see", key="means")
    assert said.startswith("See <ref") and "means" in said


def test_a_pair_that_is_turned_round_turns_every_size():
    size = {"estimate": 2, "ci_low": 1, "ci_high": 4}
    pair = {**size, "statistic": 3, "level": "A", "versus": "B", "at": {}, "d_z": size, "back": size}
    turned = reversed_pair(pair)
    assert turned["d_z"] == {"estimate": -2, "ci_low": -4, "ci_high": -1}
    assert turned["back"] == {"estimate": 0.5, "ci_low": 0.25, "ci_high": 1}


def test_a_comparison_that_rests_on_the_rows_left_out_says_so(say):
    change = lost("terms", term="arm")
    change = replace(change, overturn=Overturn({"method": "without_rows", "rows": [2, 3]}, None, False, False))
    said = say("checks.outcomes", listed=[change])
    assert said == "the test of arm could no longer be made, as it rests on the observations left out"

"""What a report chooses to say, and in which order. The data are exact, so the numbers follow by algebra."""

import re

import numpy as np
import pandas as pd
import pytest
from document.known_truth import FULL, GRADES, HIGHER, X, arms, both, exact, says, signed, tallied
from reporting import report_of


def bump(arm, by):
    return by * (arm == "B")


# Focus and controls


def test_controls_get_no_sentence_pair_or_figure():
    data = exact(lambda arm, site, x: bump(arm, 2) + 5 * "NSW".index(site) + 3 * x, arm="AB", site="NSW", x=X)
    report = report_of(data, {"formula": "y ~ site + x + arm", "focus": ["arm"]})
    says(report.under("Method"), "related y to arm, adjusted for site and x")
    for text in (report.under(), report.under("Results")):
        says(text, "Adjusted for site and x", "higher for arm B", "than for arm A", "difference = 2.00")
        assert len(re.findall(r"\b(site|x)\b", text)) == 2
    assert {row["factor"] for row in report.results["models"]["main"]["pairwise"]} == {"arm"}
    assert [key for key in report.keys if ".table." not in key] == ["main.means.arm", "main.diagnostics"]


def test_a_control_with_many_levels_takes_one_row():
    sites = [f"S{index:02}" for index in range(12)]
    data = exact(lambda arm, site: bump(arm, 2) + sites.index(site), arm="AB", site=sites)
    model = {"formula": "y ~ arm + site", "focus": ["arm"]}
    short, full = (report_of(data, model, report=each).rows("main.table.coefficients") for each in ({}, FULL))
    assert [row[0][:4] for row in short] == ["Inte", "Arm:", "Site"] and short[-1][-1] == "< .001"
    assert len(full) == 13


def test_very_many_controls_are_counted():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 15)), columns=[*"abcdefghijklm", "x", "y"])
    model = {"formula": "y ~ " + " + ".join(data.columns[:-1]), "focus": ["x"], "predict": [{"x": 0}]}
    text = report_of(data, model).text
    says(text, "related y to x, adjusted for 13 other predictors")
    says(text, "For x = 0, with the other predictors averaged over")


@pytest.mark.parametrize(
    ("focus", "moderator", "finding"),
    [
        ("arm", "site", ("For site S", "higher for arm B (27.00) than for arm A (23.00), difference = 4.00")),
        ("site", "arm", ("For arm B", "higher for site S (27.00) than for site N (20.00), difference = 7.00")),
    ],
)
def test_the_focal_factor_is_compared_and_the_other_moderates(focus, moderator, finding):
    data = exact(lambda arm, site: 20 + (site == "S") * (3 + bump(arm, 4)), arm="AB", site="NS")
    summary = report_of(data, {"formula": "y ~ arm * site", "focus": [focus]}).under()
    says(summary, f"between {focus}", f"depended on {moderator}")
    says(summary, *finding)
    assert f"than for {moderator}" not in summary


def test_the_figure_shows_the_focal_interaction():
    data = exact(lambda arm, x, z, site: 9 * z + bump(arm, x), arm="AB", x=X, z=[0.5, 1.5, 4.5], site="NS")
    report = report_of(data, {"formula": "y ~ z + site + arm * x", "focus": ["x"]})
    says(report.under(), "slope of mean y on x depended on arm")
    assert [key for key in report.keys if ".table." not in key] == ["main.slopes.arm:x", "main.diagnostics"]


def test_terms_that_are_not_significant_share_a_sentence():
    data = exact(lambda a, **_: 2 * a, **dict.fromkeys("abcde", (0.5, 2.5)))
    report = report_of(data, "y ~ a + b + c + d + e", {name: {"type": "numeric"} for name in "abcde"})
    says(report.under("Results"), "The terms b, c, d, and e were not statistically significant")


# References, effect sizes and people


@pytest.mark.parametrize(("reference", "others"), [("A", "BC"), ("B", "AC"), ("C", "AB")])
def test_the_declared_reference_is_what_others_are_compared_with(reference, others):
    means = {"A": 20, "B": 24, "C": 29}
    report = report_of(
        arms(*means.values()), "y ~ arm", {"arm": {"levels": list("ABC")}}, references={"arm": reference}
    )
    assert re.findall(r"than for arm (\w)", report.under()) == [reference, reference, others[0]]
    pairs = {row[0]: row[1] for row in report.rows("main.table.pairs")}
    for level in others:
        difference = signed(means[level] - means[reference])
        says(report.under(), f"for arm {level}", f"than for arm {reference}", f"difference = {difference}")
        assert pairs[f"{level} − {reference}"] == difference


def test_cohens_d_takes_no_covariate_out_of_the_sd():
    data = exact(lambda arm, x: bump(arm, 3) + 2 * x, arm="AB", x=X)
    # Within an arm the squares sum to 2² × 70 + 15, on 23 df. The model's own SD would give d = 3.67.
    d = 3 / np.sqrt(295 / 23)
    says(report_of(data, "y ~ arm + x").under("Results"), "Adjusted for x", "difference = 3.00", f"d = {d:.2f}")


def test_cohens_d_pools_the_cells_of_factors_that_interact():
    data = exact(lambda arm, site: (site == "S") * (30 + bump(arm, 4)), arm="AB", site="NS")
    says(report_of(data, "y ~ arm * site").text, "For site S", "difference = 4.00", f"d = {4 / np.sqrt(2.5 / 3):.2f}")


@HIGHER
def test_people_are_counted_apart_from_observations_and_met_on_occasions(sign, word):
    rows = [
        {"who": who, "time": time, "y": 20 + who + step * (3 * sign + (-1) ** who)}
        for who in range(12)
        for step, time in enumerate(("pretest", "posttest"))
    ]
    dataset = {"id": "who", "rows": "participants", "variables": {"time": {"levels": ["pretest", "posttest"]}}}
    report = report_of(rows, "y ~ time", datasets={"data": dataset})
    says(report.under("Method"), "24 observations of 12 participants")
    # The paired t: 3 / (√(12/11) / √12).
    says(report.under("Results"), f"{word} at posttest", "than at pretest", f"t(11) = {signed(3 * sign * 11**0.5)}")
    assert "group" not in report.under() and "N = 24" not in report.text


def test_rows_are_called_by_their_noun():
    report = report_of(arms(20, 25), "y ~ arm", datasets={"data": {"rows": "mice"}})
    says(report.under("Method"), "all 8 mice")


# Planned comparisons


def test_planned_comparisons_come_first_by_name_with_their_own_adjustment():
    contrasts = {
        "late": {"arm": {"C": 1, "A": "-1/2", "B": "-1/2"}},
        "early": {"arm": {"B": 1, "A": "-1/2", "D": "-1/2"}},
    }
    model = {"formula": "y ~ arm", "contrasts": contrasts, "adjust": {"pairs": "scheffe", "contrasts": "bonferroni"}}
    report = report_of(arms(20, 21, 25.5, 20), model)
    for text in (report.under(), report.under("Results")):
        assert text.startswith("In the planned comparison “late,”")
        assert text.index("“early,”") < text.index("differed by arm")
    # t = 1 / √(5/6 × 1.5/4), for which R's 2 * pt(-t, 12) is .0989.
    says(report.text, "“early,”", "difference = 1.00", "t(12) = 1.79, adjusted p = .198, d = 1.10")
    says(report.under("Method"), "lanned comparisons were adjusted by Bonferroni’s method")
    says(report.under("Method"), "airwise comparisons were adjusted by Scheffé’s method")
    says(report.under("Results"), "None of the other three Scheffé-adjusted comparisons")


CROSSING = {"gain": {"arm:site": {"B:S": 1, "A:S": -1, "B:N": -1, "A:N": 1}}}


def crossing(by):
    return exact(lambda arm, site: 20 + (site == "S") * bump(arm, by), arm="AB", site="NS")


@both("ratio", "2.00", "0.50")
def test_a_planned_difference_of_differences(sign, ratio):
    data = crossing(4 * sign)
    north, south = (data[data.site == site].groupby("arm").y.mean().diff().iloc[-1] for site in "NS")
    sides = f"was {signed(south)} for site S and {signed(north)} for site N; these differed,"
    text = report_of(data, {"formula": "y ~ arm * site", "contrasts": CROSSING}).under()
    says(text, "“gain,”", "arm B minus arm A", sides, f"difference = {signed(4 * sign)}")
    text = report_of(
        data.assign(y=2 ** (data.y / 4)), {"formula": "log(y) ~ arm * site", "contrasts": CROSSING}
    ).under()
    sides = f"was {2 ** (south / 4):.2f} for site S and {2 ** (north / 4):.2f} for site N"
    says(text, "“gain,”", "arm B over arm A", sides, f"ratio of ratios = {ratio}")
    says(text, "between arm and y (as a ratio of geometric means) depended on site")


def test_a_planned_difference_of_differences_that_is_not_significant_has_no_direction():
    text = report_of(crossing(0.5), {"formula": "y ~ arm * site", "contrasts": CROSSING}).under()
    says(text, "“gain,”", "for site S and", "for site N; these did not differ significantly, difference = 0.50")


@pytest.mark.parametrize(("last", "verdict"), [(23, "was 9.00, 95% CI"), (20, "was 0.00, which was not significantly")])
def test_weights_that_are_no_plain_difference_are_given(last, verdict):
    model = {"formula": "y ~ arm", "contrasts": {"rise": {"arm": {"A": -3, "B": -1, "C": 1, "D": 3}}}}
    says(report_of(arms(20, 20, 20, last), model).under(), "The planned contrast “rise”", "with the weights", verdict)


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ({"B:S": 1, "A:S": -1}, ",” the difference could not be estimated"),
        ({"B:S": 3, "A:S": -1, "A:N": -2}, "could not be estimated"),
    ],
)
def test_a_planned_comparison_of_an_empty_cell(weights, words):
    data = exact(lambda arm, site: 20, arm="AB", site="NSW").query("arm != 'B' or site != 'S'")
    model = {"formula": "y ~ arm * site", "contrasts": {"gap": {"arm:site": weights}}}
    says(report_of(data, model).under(), "“gap", words)


# Pairs and places


def test_dunnetts_comparisons_name_their_control():
    text = report_of(arms(20, 20, 25, 20), {"formula": "y ~ arm", "adjust": "dunnett"}).text
    says(text, "Neither of the other two Dunnett-adjusted comparisons with arm A")


@both("word", "higher", "lower")
def test_a_pattern_is_told_from_the_reference(sign, word):
    text = report_of(arms(20, *[20 + 5 * sign] * 4), "y ~ arm").text
    says(text, f"significantly {word} for arm", "B, C, D, and E than for arm A; the other six")


def test_a_pattern_has_two_clauses_at_most_and_one_direction():
    text = report_of(arms(30, 20, 20, 10), "y ~ arm").text
    says(
        text,
        "lower for arm B, C, and D than for arm A, and lower for arm D than for arm B and C; the other",
    )
    text = report_of(arms(10, 20, 30, 40), "y ~ arm").text
    assert "in all six Tukey-adjusted comparisons" in text and "significantly higher" not in text


@both("word, ratios", ("higher", "2.00 to 4.00"), ("lower", "0.25 to 0.50"))
def test_the_places_of_many_simple_effects(sign, word, ratios):
    gaps = {"P": 4, "Q": 0, "R": 8, "S": 0, "T": 0}
    data = exact(lambda arm, site: 20 + bump(arm, sign * gaps[site]), arm="AB", site=gaps)
    claim, places = f"significantly {word} for arm B than for arm A", "For sites P and R, "
    text = report_of(data, "y ~ arm * site").under()
    says(text, places, claim, "differences ranging from " + ("4.00 to 8.00" if sign > 0 else "−8.00 to −4.00"))
    text = report_of(data.assign(y=2 ** (data.y / 4)), "log(y) ~ arm * site").under()
    says(text, places, claim, "ratios ranging from", *ratios.split())


def test_the_places_of_many_rate_ratios():
    rates = {"P": 2, "Q": 1, "R": 3, "S": 1, "T": 1}
    data = exact(lambda arm, site: 40 * rates[site] ** (arm == "B"), arm="AB", site=rates)
    data["y"] += data.y % 1 * np.tile([0, -1, 1, 0], 10)
    text = report_of(data, {"formula": "y ~ arm * site", "family": "poisson"}).under()
    says(text, "significantly higher for arm B", "rate ratios ranging from 2.00 to 3.00")


def test_pairs_within_the_cells_of_two_factors_are_counted():
    data = exact(lambda arm, site, lot: bump(arm, 9) * (site == "S") * (lot == "Q"), arm="ABC", site="NS", lot="PQ")
    text = report_of(data, "y ~ arm * site * lot").under("Results")
    says(text, "arm × site × lot interaction", "was statistically significant")
    says(text, "None of the other 10", "within the combinations of site and lot")


def test_pairs_at_three_values_of_a_number_are_told_value_by_value():
    data = exact(lambda arm, x: bump(arm, 3 * (x - 3)), arm="ABC", x=X)
    text = report_of(data, {"formula": "y ~ arm * x", "focus": ["arm"]}).under("Results")
    says(text, "(M), mean y did not differ significantly in any of the three Tukey-adjusted comparisons")
    says(text, "(M − 1 SD), mean y was significantly higher for arm A and C")


def test_values_at_which_two_levels_do_not_differ_share_a_sentence():
    data = exact(lambda arm, x: bump(arm, 0.35 * (x - 2)), arm="AB", x=X)
    text = report_of(data, {"formula": "y ~ arm * x", "focus": ["arm"]}).under()
    says(text, "(M − 1 SD) and 3.00 (M), mean y did not differ significantly between arm")
    says(text, "(M + 1 SD), mean y was higher for arm B")


def test_cell_means_are_tested_together():
    says(report_of(crossing(4), "y ~ 0 + arm:site").under(), "differed among the combinations of arm and site")


# Numbers


def test_a_mean_outside_a_groups_own_range_is_an_extrapolation():
    data = exact(lambda arm, x, z: bump(arm, 3), arm="AB", x=X, z=X[:3])
    data[["x", "z"]] += np.where(data[["arm"]] == "B", 20, 0)
    summary = report_of(data, {"formula": "y ~ arm + x + z", "focus": ["arm"]}).under()
    says(summary, "the means for arm B and for arm A are extrapolations to the overall mean x or z, which lies outside")
    summary = report_of(data, {"formula": "y ~ arm * x + z", "focus": ["arm"]}).under()
    says(summary, "this is an extrapolation, as the overall mean x or z lies outside the range observed for arm B")


def test_means_on_curves_say_where_they_lie():
    data = exact(lambda arm, x, z: bump(arm, 3) + x**2 + z**2, arm="AB", x=X, z=X[:3])
    report = report_of(data, {"formula": "y ~ arm + x + I(x^2) + z + I(z^2)", "focus": ["arm"]})
    assert "arm B (14.25) than for arm A (11.25)" in report.under("Results")
    assert "These means are at the mean x of 3.00 and the mean z of 1.50." in report.under("Results")


def test_a_result_names_all_that_it_is_averaged_over_or_held_at():
    data = exact(lambda arm, site, x, z: bump(arm, 3), arm="AB", site="NS", x=X[:3], z=X[:3])
    text = report_of(data, {"formula": "y ~ arm * (site + x + z)", "focus": ["arm"]}).under()
    says(
        text,
        "Averaged equally over site and at the mean x of 1.50 and the mean z of 1.50, mean y was higher for arm B",
        "difference = 3.00",
    )


@both("word", "minimum", "maximum")
def test_a_curve_on_a_link_names_its_scale(sign, word):
    data = exact(lambda x: 12 + sign * (x - 3) ** 2 / 4, x=X)
    says(report_of(data.assign(y=np.exp(data.y)), "log(y) ~ x + I(x^2)").under(), "x and ln(y) was curved", word)
    counts = report_of(data.assign(y=(data.y * 20).round()), {"formula": "y ~ x + I(x^2)", "family": "poisson"})
    says(counts.under(), "x and y (on the log scale) was curved", f"{word} where x was about 3.0")


def test_a_trend_on_a_link_names_its_scale():
    data = arms(0, 3, 6)
    model = {"formula": "log(y) ~ arm", "coding": {"arm": "polynomial"}}
    text = report_of(data.assign(y=np.exp(data.y)), model, {"arm": {"levels": list("ABC")}}).text
    says(text, "rising linear trend", f"ratio = {np.exp(3):.2f} per level")


def test_many_slopes_on_a_link_range_as_ratios():
    data = exact(lambda arm, x: 4 * ("ABCDE".index(arm) - 2) * (x - 3), arm="ABCDE", x=X)
    text = report_of(data.assign(y=2 ** (data.y / 4)), "log(y) ~ arm * x").under()
    says(text, "between x and y (as a ratio of geometric means) depended on arm")
    says(text, "ranged from 0.25", "for arm A to 4.00", "for arm E")


def test_a_line_and_a_square_that_are_not_significant():
    text = report_of(exact(lambda x: 20, x=X), "y ~ x + I(x^2)", report=FULL).under("Model Fit and Term Tests")
    says(text, "The relation between x and y was not significantly curved")
    text = report_of(exact(lambda x: 20, x=X), "y ~ x", report=FULL).under("Model Fit and Term Tests")
    says(text, "Mean y was not significantly associated with x, F(1, 22) = 0.00")


def test_a_model_without_predictors_gives_the_mean():
    report = report_of(arms(20, 22), "y ~ 1")
    says(report.under(), "Mean y was 21.00, 95% CI")
    says(report.under("Method"), "A one-sample t test compared mean y with 0")


# Predictions


def test_a_prediction_lists_its_values():
    data = exact(lambda arm, x, z: bump(arm, 3) + x + z, arm="AB", x=X, z=X[:3])
    model = {"formula": "y ~ arm + x + z", "predict": [{"arm": "B", "x": 1, "z": 2}, {}]}
    text = report_of(data, model).under("Results")
    says(text, "For arm = B, x = 1, and z = 2, mean y was predicted to be 6.00")
    says(text, "For average values of the predictors, mean y was predicted to be 6.00")


def test_a_prediction_for_an_empty_cell_is_refused():
    data = exact(lambda arm, site: 20, arm="AB", site="NSW").query("arm != 'B' or site != 'S'")
    text = report_of(data, {"formula": "y ~ arm * site", "predict": [{"arm": "B", "site": "S"}]}).text
    says(text, "For arm = B and site = S, no prediction could be made.")


def test_an_ordinal_prediction_gives_the_likeliest_level():
    data = tallied(A={"poor": 40, "fair": 20, "good": 20}, B={"poor": 20, "fair": 20, "good": 40})
    model = {"formula": "y ~ arm", "family": "ordinal", "predict": [{"arm": "A"}, {"arm": "B"}]}
    text = report_of(data, model, GRADES).text
    for arm, level in (("A", "poor"), ("B", "good")):
        says(text, f"For arm = {arm}, the likeliest level of y was {level}, with a probability of", "50")


def test_a_predicted_count_has_whole_limits():
    data = tallied(A={3: 100, 5: 100}, B={7: 100, 9: 100})
    model = {"formula": "y ~ arm", "family": "poisson", "predict": [{"arm": "A"}]}
    # R's qpois(c(.025, .975), 4).
    says(report_of(data, model, {"y": {"type": "numeric"}}).text, "predicted to be 4.00", "new observation of [1, 8]")


# Second analyses


@pytest.fixture(scope="module")
def overturned():
    """A small, wide group. In R, t.test gives p < .001 pooled, and .329 by Welch's method."""
    y = [*np.tile([-1, -0.5, 0.5, 1], 10), *(3 + 4 * np.array([-1.5, -0.5, 0.5, 1.5]))]
    return {"arm": ["A"] * 40 + ["B"] * 4, "y": y}


def test_a_finding_is_overturned_in_its_own_sentence(overturned):
    report = report_of(overturned, "y ~ arm")
    for text in (report.under(), report.under("Results")):
        says(
            text,
            "higher for arm B",
            "; however, the difference was not significant with Welch’s standard errors, p = .329",
        )


@pytest.mark.parametrize("settings", [{}, FULL])
def test_one_comparison_is_one_changed_conclusion(overturned, settings):
    # The term's test, the coefficient and the pair are the same comparison.
    report = report_of(overturned, "y ~ arm", report=settings)
    if settings:
        says(report.under("Checks"), "With Welch’s standard errors, one result lost significance (Table")
    else:
        says(report.under("Results"), "however, the difference was not significant with Welch’s")
        assert "with Welch’s" not in report.under("Checks")


# What is missing from a report


def test_a_model_and_a_comparison_that_failed_are_named():
    models = {"good": {"formula": "y ~ arm"}, "bad": {"formula": "y ~ 1"}}
    report = report_of(arms(20, 25), models, failed={"bad": "Too few rows.", "both": "It lacks a model."})
    says(report.under(), "Model 2 (bad) could not be fitted")
    says(report.under(), "The comparison “both” could not be made")
    assert report.under("Model 2: Bad").endswith("The reason given was: Too few rows.")


def test_a_report_on_one_group_says_so():
    says(report_of(arms(20, 25), "y ~ arm", group={"site": "N"}).under(), "covers only the data with site = N.")

"""Findings come with a size that can be used, and with the values at which they hold."""

import numpy as np
import pandas as pd
import pytest
from document.known_truth import HIGHER, X, arms, exact, says
from reporting import WORDING, report_of

from catreport.wording.vocabulary import Vocabulary

GAIN = {"gain": {"arm:site": {"B:S": 1, "A:S": -1, "B:N": -1, "A:N": 1}}}
SKEWED = [1, 1.5, 2.5, 35]


def test_means_at_an_atypical_mean_say_so_in_each_summary():
    data = exact(lambda arm, x: 3 * (arm == "B") + np.log(x), arm="AB", x=SKEWED)
    models = {"raw": {"formula": "y ~ arm"}, "adjusted": {"formula": "y ~ arm + log(x)", "focus": ["arm"]}}
    says(report_of(data, models).under(), "These means are at the mean x of 10.00, which exceeds 75% of")


def test_three_numbers_are_each_given_their_mean():
    data = exact(lambda arm, x, z, w: 3 * (arm == "B"), arm="AB", x=X[:3], z=X[1:4], w=X[2:5])
    text = report_of(data, {"formula": "y ~ arm * (x + z + w)", "focus": ["arm"]}).under()
    says(text, "At the mean x of 1.50, the mean z of 2.50, and the mean w of 3.50, mean y was higher")


def test_a_declared_curve_is_tested_whole():
    data = exact(lambda x: (x - 3) ** 2, x=X)
    text = report_of(data, {"formula": "y ~ x + I(x^2)", "focus": ["x"]}).under("Results")
    explained, error = ((data.y - data.y.mean()) ** 2).sum() - 15, 15
    says(text, f"Mean y was associated with x, F(2, 21) = {explained / 2 / (error / 21):.2f}, p < .001 for its terms")


def test_a_cubic_is_told_by_its_slopes():
    data = exact(lambda x: (x - 3) ** 3, x=X)
    summary = report_of(data, "y ~ x + I(x^2) + I(x^3)").under()
    says(summary, "(M + 1 SD), the curve for mean y was rising", f"b = {3 * data.x.var():.2f}")


def test_a_parabola_that_does_not_fit_is_a_worry():
    data = exact(lambda x: (x - 3) ** 3, x=np.linspace(0, 6, 13))
    says(report_of(data, "y ~ x + I(x^2)").under(), "The model’s curve does not fully describe how y varied with x.")


def test_a_ratio_for_a_contrast_moves_under_its_label():
    data = exact(lambda arm, x: 4 + "ABC".index(arm) + x, arm="ABC", x=X)
    data["x"] += 3 * (data.arm == "A")
    models = {
        name: {"formula": f"log(y) ~ arm{more}", "coding": {"arm": "sum"}} for name, more in (("a", ""), ("b", "+ x"))
    }
    report = report_of(data, models, comparisons={"both": {"models": ["a", "b"]}})
    says(report.text, "the ratio of geometric means for “arm: A − grand mean” moved")


def test_models_on_different_scales_share_a_sentence_on_their_means():
    data = exact(lambda arm, site: 4 + (arm == "B"), arm="AB", site="NS")
    report = report_of(data, {"a": {"formula": "y ~ arm + site"}, "b": {"formula": "log(y) ~ arm + site"}})
    says(report.under("Method"), "Estimated marginal means averaged over", "on the model’s scale.")


def test_a_trend_over_uneven_levels_runs_from_the_first_to_the_last():
    data = exact(lambda dose: 2 * dose, dose=[1, 2, 8])
    model = {"formula": "y ~ dose", "coding": {"dose": {"scheme": "polynomial", "scores": [1, 2, 8]}}}
    summary = report_of(data, model, {"dose": {"type": "categorical"}}).under()
    says(summary, "rising linear trend", "fitted change = 14.00 over that range")


@HIGHER
def test_a_difference_of_differences_whose_parts_were_not_estimated(sign, word):
    def told(gap, outcome="y"):
        data = exact(lambda arm, site: 20 + gap * (arm == "B") * (site == "S"), arm="CAB", site="NS")
        model = {"formula": f"{outcome} ~ arm * site", "contrasts": GAIN, "adjust": "dunnett"}
        return report_of(data, model | {"references": {"arm": "C"}}).under()

    says(told(4 * sign), "arm B minus arm A, was", f"{word} for site S than for site N")
    says(told(0), "arm B minus arm A, did not differ significantly between site S and site N")


def test_places_too_many_to_name_are_counted():
    sites = {site: 6 * (index > 1) for index, site in enumerate("JKLMNOPQR")}
    data = exact(lambda arm, site: (arm == "B") * sites[site], arm="AB", site=sites)
    says(
        report_of(data, "y ~ arm * site").under(),
        "In seven of the nine levels of site, mean y was significantly higher",
    )


def test_places_of_a_factor_and_a_number_are_counted():
    data = exact(lambda arm, site, x: (arm == "B") * (site == "S") * (5 + x), arm="AB", site="NS", x=X)
    summary = report_of(data, {"formula": "y ~ arm * site * x", "focus": ["arm"]}).under()
    says(summary, "In three of the six tested combinations of site and x, mean y was significantly higher for arm B")


def test_each_focal_predictor_has_a_figure():
    data = exact(lambda arm, x: 3 * (arm == "B") + x, arm="AB", x=X)
    assert {"main.means.arm", "main.slopes.x"} <= {
        *report_of(data, {"formula": "y ~ arm + x", "focus": ["arm", "x"]}).keys
    }


def test_the_summary_has_the_comparison_of_models_and_a_ratio_keeps_its_step():
    data = exact(lambda arm, x: 4 + (arm == "B") + np.log2(x), arm="AB", x=SKEWED)
    models = {"a": {"formula": "log(y) ~ log(x)"}, "b": {"formula": "log(y) ~ log(x) + arm"}}
    report = report_of(data.assign(y=2**data.y), models, comparisons={"both": {"models": ["a", "b"]}})
    says(report.under(), "Adding arm (Model 2 vs. Model 1) explained a further")
    says(report.text, "ratio of geometric means per doubling of x changed little, from 2.00 to 2.00")


def test_a_rate_is_tabled_beside_the_observed_one():
    frame = {"y": [3, 0, 5, 2, 7, 1, 4, 6], "arm": [*"AAAABBBB"], "t": [1.5, 2, 3, 3.5, 5, 6, 7, 18]}
    report = report_of(frame, {"formula": "y ~ arm + offset(log(t))", "family": "poisson"}, {"y": {"type": "numeric"}})
    assert [row[1:6] for row in report.rows("main.table.means")] == [
        ["4", "10", "10", "1.00", "1.00"],
        ["4", "18", "36", "0.50", "0.50"],
    ]


def test_groups_count_their_people():
    data = arms(1, 2).assign(who=[*"ppqqrstt"])
    report = report_of(data, "y ~ arm", datasets={"data": {"id": "who", "rows": "mice"}})
    assert [row[:3] for row in report.rows("main.table.means")] == [["A", "4", "2"], ["B", "4", "3"]]


def test_much_missing_data_is_a_caution_even_without_a_summary():
    data = pd.concat([arms(1, 2), arms(1, 2).assign(y=None).head(2)])
    report = report_of(data.astype({"y": float}), "y ~ arm", report={"sections": ["means"]})
    assert report.text.count("Missing values removed 20.0%") == 1


def test_a_probability_in_prose_is_a_percentage():
    frame = {"arm": [*"AB"] * 20, "y": [1, 1, 0, 1, 1, 0, 0, 1] * 5}
    report = report_of(frame, {"formula": "y ~ arm", "family": "binomial", "predict": [{"arm": "A"}]})
    says(report.text, "predicted to be 50.0%, 95% CI [29.4%, 70.6%]")  # expit(±1.96 / √5)


def test_a_tangent_on_a_link_is_for_a_short_step():
    data = exact(lambda x: 3 + (x / 100 - 3) ** 2, x=[100 * x for x in X])
    slope = 2 * data.x.std() / 100**2
    summary = report_of(data.assign(y=np.exp(data.y)), "log(y) ~ x + I(x^2)").under()
    says(summary, "(M + 1 SD), the curve for", "was rising", f"ratio = {np.exp(10 * slope):.2f} per 10 units")


def test_a_flat_line_through_a_curve_is_no_lack_of_association():
    says(report_of(exact(lambda x: (x - 3) ** 2, x=X), "y ~ x").under(), "had no significant linear association with x")


def test_a_summary_that_opens_with_nothing_goes_on_to_a_finding():
    data = exact(lambda arm, x: x, arm="AB", x=X)
    summary = report_of(data, {"a": {"formula": "y ~ arm + x"}, "b": {"formula": "y ~ arm"}}).under()
    says(summary, "mean y increased with x, b = 1.00")


def test_estimates_that_hardly_move_share_a_sentence():
    data = exact(lambda arm, site, x: 3 * (arm == "B") + 2 * (site == "S") + x, arm="AB", site="NS", x=X)
    models = {"a": {"formula": "y ~ arm + site"}, "b": {"formula": "y ~ arm + site + x"}}
    settings = {"comparisons": {"both": {"models": ["a", "b"]}}}
    says(
        report_of(data, models, **settings).text,
        "With adjustment for x, the estimates for arm and site changed little.",
    )
    data["z"] = data.x + np.tile([1, -1, -1, 1], 24)
    models = {name: {"formula": model["formula"] + " + z"} for name, model in models.items()}
    text = report_of(data, models, **settings).text
    assert "to 0.00" in text and "With the same adjustment, the estimates for arm and site changed little." in text


def test_an_interaction_that_one_count_suggests_is_no_worry():
    # In the cell of two, 0.1 events are expected of each.
    cells = {("A", "N"): [0] * 54 + [1] * 6, ("A", "S"): [0, 1, 2] * 20, ("B", "S"): [0, 1, 2] * 20, ("B", "N"): [0, 3]}
    frame = [{"arm": arm, "site": site, "y": y} for (arm, site), counts in cells.items() for y in counts]
    report = report_of(frame, {"formula": "y ~ arm + site", "family": "poisson"}, {"y": {"type": "numeric"}})
    says(
        report.under("Checks"),
        "suggested an omitted arm × site interaction, but this rested on one observation, Row 183.",
    )
    assert "interaction" not in report.under()


def test_an_average_of_ratios_names_its_scale():
    model = {"formula": "log(y) ~ arm", "contrasts": {"both": {"arm": {"B": 0.5, "C": 0.5, "A": -1}}}}
    data = arms(0, 4, 8)
    summary = report_of(data.assign(y=2**data.y), model).under()
    says(summary, "for arm B and C (averaged on the log scale) than for arm A, ratio = 64.0")
    model["contrasts"] = {"both": {"arm": {"B": 0.25, "C": 0.75, "A": -1}}}
    says(report_of(data.assign(y=2**data.y), model).under(), "(taken on the log scale) than for arm A, ratio = 128")


def test_occasions_and_groups_are_called_so():
    data = exact(
        lambda group, time: 9 * (group == "new") * (time == "after"),
        group=["old", "none", "new"],
        time=["before", "after"],
    )
    data["who"] = data.group + (data.index % 4).astype(str)
    model = {"formula": "y ~ group * time", "focus": ["group"], "se": "classical"}
    dataset = {"id": "who", "variables": {"time": {"levels": ["before", "after"]}}}
    text = report_of(data, model, datasets={"data": dataset}).text
    says(text, "Beforehand, mean y did not differ significantly in any of the three", "comparisons between groups")
    says(text, "Afterward, mean y was")
    says(text, "For the new group, mean y was higher after", "than before", "difference = 9.00")


def test_statsmodels_is_not_credited_with_a_linear_mixed_model():
    data = exact(lambda arm, site: 3 * (arm == "B") + "JKLMNO".index(site), arm="AB", site="JKLMNO")
    mixed = {"formula": "y ~ arm + (1 | site)"}
    assert "statsmodels" not in report_of(data, mixed).under("Method")
    assert "statsmodels" in report_of(data, {"a": mixed, "b": {"formula": "y ~ arm"}}).under("Method")


def test_a_bend_that_the_groups_share_is_told_beside_their_slopes():
    data = exact(lambda arm, x: (1 + (arm == "B")) * 9 * x - x**2, arm="AB", x=X)
    summary = report_of(data, "y ~ arm * x + I(x^2)").under()
    says(summary, "For arm B, the curve for mean y against x (at the mean x", "was rising, b = 12.00")
    says(summary, "Averaged equally over arm, the relation between x and y was curved, flattening")


def test_only_the_means_of_parallel_lines_are_extrapolations():
    data = exact(lambda arm, x: 9 * "ABC".index(arm), arm="ABC", x=X)
    data["x"] += data.arm.map({"A": 0, "B": -9, "C": 9})
    summary = report_of(data, {"formula": "y ~ arm + x", "focus": ["arm"]}).under()
    says(summary, "the mean for arm B is an extrapolation to the overall mean x, which lies outside that group’s range")
    says(summary, "both means are again extrapolations")
    assert "this is an extrapolation" not in summary
    data.loc[data.arm == "C", "x"] -= 9
    data.loc[data.arm == "B", "x"] += 5
    says(report_of(data, {"formula": "y ~ arm + x", "focus": ["arm"]}).under(), "for arm B is again an extrapolation")


def test_a_caution_in_the_summary_names_its_model():
    data = exact(lambda arm, x: (x - 3) ** 2, arm="AB", x=X)
    summary = report_of(data, {"a": {"formula": "y ~ arm"}, "b": {"formula": "y ~ arm + x"}}).under()
    [caution] = [line for line in summary.split("\n") if "more curved" in line]
    assert caution.startswith("Model 2. ") and "mean y" not in caution


def test_a_reason_for_extrapolating_is_given_once():
    data = exact(lambda arm, x: 30 * "ABC".index(arm), arm="ABC", x=X)
    data.loc[data.arm == "C", "x"] += 5
    summary = report_of(data, {"formula": "y ~ arm * x", "focus": ["arm"]}).under()
    assert summary.count("lies outside the range") == 1 and "this too is an extrapolation" in summary


def test_probabilities_far_from_the_observed_ones_say_where_they_hold():
    deaths = {"A": [0, 0, 1, 9], "B": [0, 0, 4, 16]}
    frame = [
        {"arm": arm, "x": x + 0.5, "y": int(i < n)}
        for arm in deaths
        for x, n in enumerate(deaths[arm])
        for i in range(20)
    ]
    model = {"formula": "y ~ arm + x", "family": "binomial", "focus": ["arm"]}
    says(
        report_of(frame, model).under(),
        "These probabilities are at the mean x of 2.00; the overall observed proportion was 18.8%.",
    )
    apart = [row | {"x": row["x"] + 4 * (row["arm"] == "B")} for row in frame]
    says(report_of(apart, model).under(), "the probabilit", "extrapolation")


def test_a_slope_is_not_compared_with_a_curves_coefficient():
    data = exact(lambda x: 9 * x - x**2, x=[0, *X])
    models = {"a": {"formula": "y ~ x"}, "b": {"formula": "y ~ x + I(x^2)"}}
    assert "With adjustment" not in report_of(data, models, comparisons={"both": {"models": ["a", "b"]}}).text


def test_one_models_kind_of_test_is_not_given_for_both():
    method = report_of(arms(1, 2, 3), {"a": {"formula": "y ~ arm"}, "b": {"formula": "y ~ arm", "se": "welch"}}).under(
        "Method"
    )
    says(method, "In Model 1, terms were tested by F tests.")
    says(method, "In Model 2, terms were tested by Welch’s F tests.")


def test_two_cells_that_share_a_level_are_compared_at_it():
    data = exact(lambda arm, site: 4 * (arm == "B"), arm="AB", site="NS")
    model = {"formula": "y ~ arm * site", "contrasts": {"south": {"arm:site": {"B:S": 1, "A:S": -1}}}}
    says(
        report_of(data, model).under(), "“south,” for site S, mean y was higher for arm B (4.00) than for arm A (0.00)"
    )


def test_a_gross_spread_is_told_though_the_errors_allow_for_it():
    frame = {"arm": [*"AAABBB"], "y": [0.5, 1, 1.5, 5, 15, 25]}
    says(report_of(frame, {"formula": "y ~ arm", "se": "welch"}).under("Checks"), "Residual SDs varied 20.0-fold")


def test_times_with_the_same_pattern_share_a_sentence_and_each_group_has_its_rate():
    random = np.random.default_rng(3)
    frame = pd.DataFrame({"rat": np.repeat(range(30), 5), "week": np.tile(np.arange(4.5, 9), 30)})
    frame["diet"] = np.repeat(["A", "B", "C"], 50)
    frame["y"] = frame.week * np.where(frame.diet == "C", 1, 3) + frame.rat % 5 / 2 + random.normal(0, 0.3, 150)
    said = report_of(frame, {"formula": "y ~ diet * week + (1 | rat)", "focus": ["diet"]}).under("Results")
    assert said.count("significantly higher for diets A and B than for diet C") == 1
    says(said, "(M − 1 SD), 6.50 (M), and 7.92 (M + 1 SD), mean y")
    says(said, "For diet C, mean y increased with week, b = ")


@pytest.mark.parametrize(
    ("first", "second", "cell"),
    [
        (["urban", "rural"], ["smokers", "nonsmokers"], "smokers in the urban group"),
        (["women", "men"], ["smokers", "nonsmokers"], "women among smokers"),
        (["urban", "rural"], ["single", "married"], "the urban group with h = single"),
    ],
)
def test_a_cell_of_two_groups_spells_out_at_most_one_factor(first, second, cell):
    frame = pd.DataFrame({"g": np.repeat(first, 8), "h": second * 8, "y": np.arange(16.0) % 5})
    model = report_of(frame, "y ~ g * h").results["models"]["main"]
    assert Vocabulary(WORDING, model).cell({"g": first[0], "h": second[0]}) == cell

"""Reports in which each sentence could be true and the whole still mislead."""

import numpy as np
import pandas as pd
import pytest
from document.known_truth import FULL, X, arms, exact, says
from reporting import report_of


def check_names(report):
    return [check["name"] for check in report.results["models"]["main"]["checks"]]


def test_a_summary_of_many_levels_gives_direction_and_size():
    says(report_of(arms(10, 20, 30, 40), "y ~ arm").under(), "ranged from 10.00 for arm A to 40.00 for arm D")


def test_a_moderator_s_own_term_is_part_of_the_model():
    data = exact(lambda arm, x, site: x * (arm == "B"), arm="AB", x=X, site="NS")
    text = report_of(data, {"formula": "y ~ arm * x + site", "focus": ["arm"]}).text
    assert "related y to arm, x, and arm × x, adjusted for site." in text


def test_one_outlier_is_not_called_a_curve_outright():
    x = np.array([*np.arange(60) / 10, 100])
    y = np.append((2 * x + np.sin(50 * x) / 100)[:-1], -100)
    summary = report_of({"x": x, "y": y}, "y ~ x").under()
    assert "may be more curved" in summary and "was more curved" not in summary


def test_one_outlier_is_not_said_to_leave_an_evident_interaction():
    data = exact(lambda arm, x: x, arm="AB", x=X)
    data.loc[len(data)] = {"arm": "B", "x": 30, "y": -60}
    assert "omits a possible arm × x interaction" in report_of(data, "y ~ arm + x").under()


def test_an_intercept_that_groups_share_is_not_given_to_one():
    assert "for Sex" not in report_of("cats", "Hwt ~ Sex:Bwt", report=FULL).notes("main.table.coefficients")


def test_a_probe_outside_the_data_is_marked_in_its_table():
    data = exact(lambda arm, x: x * (arm == "B"), arm="AB", x=[0.5, 8.5, 9, 9.5, 10])
    report = report_of(data, {"formula": "y ~ arm * x", "focus": ["arm"]})
    assert ["‡" in row[0] for row in report.rows("main.table.probes.arm:x")] == [False, False, True]


def test_a_test_at_a_mean_that_a_group_never_reaches_is_an_extrapolation():
    data = exact(lambda arm, x: x + "ABC".index(arm), arm="ABC", x=X)
    data.loc[data.arm == "C", ["x", "y"]] += 7
    summary = report_of(data, {"formula": "y ~ arm * x", "focus": ["arm"]}).under()
    says(summary, "At the mean x of 5.33", "by arm, F(", "this is an extrapolation", "for arm C")


def test_a_difference_that_holds_everywhere_is_said_once():
    data = exact(lambda arm, site: (arm == "B") * (5 + "MNOPQ".index(site)), arm="AB", site="MNOPQ")
    summary = report_of(data, {"formula": "y ~ arm * site", "focus": ["arm"]}).under()
    says(summary, "Within each level of site", "significantly higher for arm B than for arm A", "from 5.00 to 9.00.")
    assert "comparisons" not in summary


def test_an_average_that_does_not_differ_keeps_its_sides_apart():
    contrasts = {"both": {"arm": {"B": 0.5, "C": 0.5, "A": -1}}}
    text = report_of(arms(10, 9, 11), {"formula": "y ~ arm", "contrasts": contrasts}).under()
    says(text, "for the average of arm B and C did not differ significantly from that for arm A")


def test_a_trend_is_that_of_the_marginal_means():
    data = exact(lambda dose, site: 4 * dose + dose * (site == "S") / 10, dose=[1, 2, 3], site="NS")
    model = {"formula": "y ~ dose * site", "coding": {"dose": "polynomial"}}
    report = report_of(data, model, {"dose": {"type": "categorical"}})
    says(report.under("Results"), "Averaged equally over site", "rising linear trend", "change = 4.05 per level")


def test_an_interaction_that_would_saturate_the_model_gets_no_all_clear():
    data = pd.DataFrame(
        {"arm": [*"AAAAABBBBB"], "age": [*"pqrst"] * 2, "y": [2, 12, 28, 28, 31, 32, 104, 206, 186, 102]}
    )
    assert "missing_interaction" not in check_names(report_of(data, {"formula": "y ~ arm + age", "family": "poisson"}))


def test_an_interaction_between_clusters_is_not_tested_on_their_rows():
    data = exact(lambda a, b, copy: 3 * (a == b) + copy / 2, a="AB", b="AB", copy=[0, 1, 2])
    data["plant"] = data.a + data.b + data["copy"].astype(str)
    assert "missing_interaction" in check_names(report_of(data, "y ~ a + b"))
    assert "missing_interaction" not in check_names(
        report_of(data, {"formula": "y ~ a + b", "se": {"cluster": "plant"}})
    )


def test_a_second_focal_number_has_its_slope_too():
    data = exact(lambda x, z: x * z, x=X, z=X[:3])
    text = report_of(data, {"formula": "y ~ x * z", "focus": ["x", "z"]}).under("Results")
    says(text, "At the mean x of 3.00, mean y increased with z, b = 3.00")


def test_two_factors_of_amounts_are_named():
    data = exact(lambda length, sway: 5 * (length == "9 mm"), length=["8 mm", "9 mm"], sway=["1 mm", "2 mm"])
    says(report_of(data, "y ~ length + sway").under(), "higher for length = 9 mm", "than for length = 8 mm")


def test_how_one_model_averages_is_not_said_of_all():
    data = exact(lambda arm, site: 5 + (arm == "B"), arm="AB", site="NS")
    text = report_of(data, {"plain": {"formula": "y ~ arm"}, "logged": {"formula": "log(y) ~ arm + site"}}).text
    says(text, "In Model 2, estimated marginal means", "on the log scale")


def test_a_curve_s_coefficients_are_not_compared_between_models():
    data = exact(lambda x, z: x**2 + z, x=X, z=X[:2]).assign(w=lambda frame: frame.x + frame.y / 3)
    models = {"one": {"formula": "y ~ x + I(x^2)"}, "two": {"formula": "y ~ x + I(x^2) + w"}}
    report = report_of(data.assign(w=data.w + np.sin(data.index)), models, comparisons={"c": {"models": [*models]}})
    assert report.results["comparisons"]["c"]["shifts"] and "With adjustment for" not in report.text


def test_a_count_of_probes_says_which_are_extrapolated():
    # The mean less an SD is negative, and so has no log. Only arm A reaches the mean plus an SD.
    data = exact(lambda arm, x: "ABC".index(arm) * (3 + np.log(x)), arm="ABC", x=[1, 2, 3, 4, 60])
    data = pd.concat([data[(data.x < 60) | (data.arm == "A")], data[data.x == 4].assign(x=12)])
    text = report_of(data, {"formula": "y ~ arm * log(x)", "focus": ["arm"]}).under("Results")
    says(text, "values), mean y differed significantly in all three Tukey-adjusted comparisons between levels of arm. ")
    says(text, "between levels of arm (each extrapolated beyond the range observed for a group)")


def test_a_planned_pair_of_two_levels_is_told_once():
    report = report_of(arms(10, 14), {"formula": "y ~ arm", "contrasts": {"gain": {"arm": {"B": 1, "A": -1}}}})
    assert report.under("Results").count("difference = 4.00") == 1


def test_a_subset_of_a_panel_is_not_counted_in_the_noun_of_its_rows():
    data = exact(lambda arm, year: 3 * (arm == "B"), arm="AB", year=[2009, 2010])
    model = {"formula": "y ~ arm", "subset": {"year": {"min": 2010, "max": 2010}}}
    text = report_of(data, model, dataset={"rows": "countries"}).under("Method")
    assert f"{len(data)} countries" not in text and f"{len(data) // 2} countries" in text and "year = 2010" in text


def test_an_event_that_its_label_names_needs_no_second_name():
    data = pd.DataFrame({"arm": ["A", "B"] * 20, "y": ["died", "survived", "survived", "survived", "died"] * 8})
    model = {"formula": "y ~ arm", "family": "binomial"}
    for event, words in (("survived", "odds of survival did not"), ("died", "odds of survival being “died” did not")):
        says(report_of(data, model | {"event": event}, {"y": {"label": "survival"}}).under(), words)


def test_a_parabola_that_misfits_is_not_said_to_turn_anywhere():
    data = exact(lambda x: -(x**2) + x**3 / 4, x=np.linspace(-3, 3, 25))
    text = report_of(data, "y ~ x + I(x^2)").text
    says(text, "bending downward")
    says(text, "The model’s curve does not fully describe how y varied with x")
    assert "maximum" not in text


@pytest.mark.parametrize("slope", [8, -8])
def test_an_omitted_interaction_does_not_give_a_slope_the_wrong_sign(slope):
    data = exact(lambda x, z: x * (slope - z), x=[1, 2, 3, 4], z=[1, 2, 3, 4])
    numeric = {name: {"type": "numeric"} for name in "xz"}
    model = {"formula": "y ~ x + z", "focus": ["x"]}
    says(report_of(data, model, numeric).under("Checks"), "too high where x and z were both high or both low")


def test_a_count_of_events_out_of_trials_is_called_by_its_label():
    data = pd.DataFrame({"arm": list("ABAB"), "y": [10, 30, 12, 28], "n": 100})
    model = {"formula": "y ~ arm", "family": "binomial", "trials": "n"}
    says(report_of(data, model, {"y": {"label": "infection"}}).under(), "The odds of infection were higher")


def test_a_unit_that_is_a_rate_gets_no_third_per():
    data = exact(lambda x: 2 * x, x=[1, 2, 3, 4.5])
    says(
        report_of(data, "y ~ x", {"x": {"unit": "pounds per week"}}).under(),
        "b = 2.00 for each additional pound per week",
    )


def test_a_control_s_square_is_part_of_the_model_s_description():
    model = {"formula": "mpg ~ wt + hp + I(hp^2)", "focus": ["wt"]}
    says(report_of("cars", model).under("Method"), "related mpg to wt, adjusted for hp and hp²")


def test_groups_that_differ_on_very_many_occasions_are_counted():
    data = exact(lambda arm, week: "ABC".index(arm) * int(week[-1]), arm="ABC", week=[f"week {n}" for n in range(10)])
    data["id"] = data["arm"] + data.groupby(["arm", "week"]).cumcount().astype(str)
    model = {"formula": "y ~ arm * week", "focus": ["arm"], "se": "classical"}
    text = report_of(data, model, dataset={"id": "id"}).under("Results")
    says(text, "between levels of arm over all occasions")


def test_a_range_of_slopes_says_that_none_was_significant():
    data = exact(lambda arm, x: 0.01 * "ABCDE".index(arm) * x, arm="ABCDE", x=[1, 2, 3.5])
    says(report_of(data, "y ~ arm / x").under("Results"), "ranged from", "not significant in any of the five groups")


def test_a_trend_runs_from_its_first_level_to_its_last():
    levels = ["under 20", "20 to 40", "over 40"]
    data = exact(lambda age: 3 * levels.index(age), age=levels)
    report = report_of(data, {"formula": "y ~ age", "coding": {"age": "polynomial"}}, {"age": {"levels": levels}})
    says(report.under(), "rising linear trend across the levels of age, from “under 20” to “over 40”")


def test_a_level_of_a_type_does_not_run_into_its_label():
    data = exact(lambda kind: 3 * (kind == "middle"), kind=["elementary", "middle"])
    says(report_of(data, "y ~ kind", {"kind": {"label": "school type"}}).under(), "for the “middle” school type")


def test_the_table_s_trend_is_told_apart_from_the_text_s():
    data = exact(lambda dose: 3 * "ABC".index(dose), dose="ABC")
    report = report_of(
        data, {"formula": "y ~ dose", "coding": {"dose": "polynomial"}}, {"dose": {"levels": list("ABC")}}
    )
    says(report.under(), "change = 3.00 per level")
    assert "orthonormal scale here, and not per level" in report.notes("main.table.coefficients")


def test_a_number_that_enters_only_in_a_product_has_no_slope_to_speak_of():
    data = exact(lambda arm, x, z: x * z + 3 * x * (arm == "B"), arm="AB", x=[1, 2, 3, 4.5], z=[1, 2, 3.5])
    checks = report_of(data, "y ~ arm + z:x").under("Checks")
    assert "An omitted arm × x interaction" in checks and "The slope of" not in checks

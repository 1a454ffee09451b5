"""A finding does not read as settled where the data or a check say otherwise."""

import numpy as np
import pandas as pd
import pytest
from analysing import check_of, results_of
from reporting import report_of

from catreport.document.blocks import Figure, Paragraph
from catreport.wording.grammar import singular


def test_a_square_that_is_not_significant_does_not_deny_a_cubic():
    x = np.linspace(-2, 2, 200)
    frame = {"x": x, "y": x**3 + np.tile([1, -1, -1, 1], 50)}
    text = report_of(frame, "y ~ x + I(x^2)").text
    assert (
        "x² term was not statistically significant" in text
        and "The model’s curve does not fully describe how y varied with x" in text
    )


def test_a_turn_is_placed_only_where_both_sides_of_it_are_clear():
    x, noise = np.linspace(0, 10, 200), np.tile([8, -8, -8, 8], 50)
    assert "minimum where x was about 5" in report_of({"x": x, "y": (x - 5) ** 2 + noise}, "y ~ x + I(x^2)").text
    text = report_of({"x": x, "y": (x - 0.2) ** 2 + noise}, "y ~ x + I(x^2)").text
    assert "was curved, bending upward" in text and "minimum" not in text


def test_one_terms_nonproportional_odds_are_not_hidden_by_the_others():
    # Every site has the same table, in which the arm moves only the middle category.
    counts = {("a", 0): 4, ("a", 1): 7, ("a", 2): 4, ("b", 0): 6, ("b", 1): 3, ("b", 2): 6}
    rows = [(f"s{site}", arm, y) for site in range(12) for (arm, y), n in counts.items() for _ in range(n)]
    frame, model = (
        pd.DataFrame(rows[:210], columns=["site", "arm", "y"]),
        {"formula": "y ~ arm + site", "family": "ordinal"},
    )
    frame["site"] = frame.site + np.tile(["x", "y"], 105)
    assert "some evidence of nonproportional odds for arm (Bonferroni p" in report_of(frame, model).text
    assert "but those for arm did, Bonferroni p" in report_of(frame, model, report={"detail": "full"}).text


def test_an_omitted_interaction_that_doubles_an_odds_ratio_stands_beside_the_finding():
    events = {("a", "m"): 500, ("b", "m"): 500, ("a", "w"): 500, ("b", "w"): 900}
    rows = [(arm, sex, y, n if y else 5000 - n) for (arm, sex), n in events.items() for y in (0, 1)]
    frame, model = (
        pd.DataFrame(rows, columns=["arm", "sex", "y", "n"]),
        {"formula": "y ~ arm + sex", "family": "binomial"},
    )
    report = report_of(frame, model, dataset={"frequency": "n"})
    assert not check_of(report.results["models"]["main"], "missing_interaction")["failed"]
    assert "The model omits an evident arm × sex interaction." in report.under()


def test_a_spread_that_grows_with_the_groups_own_levels_is_found():
    random = np.random.default_rng(0)
    level = np.repeat(np.exp(random.normal(3, 0.6, 30)), 12)
    frame = {"g": np.repeat(range(30), 12), "arm": ["a", "b"] * 180, "y": level * random.normal(1, 0.1, 360)}
    assert check_of(report_of(frame, "y ~ arm + (1 | g)").results["models"]["main"], "breusch_pagan")["failed"]


def test_counted_pairs_say_when_they_are_extrapolations():
    noise = np.tile([0.5, -0.5, -0.5, 0.5], 15)
    x = np.concatenate([np.linspace(0, 1, 20), np.linspace(0, 10, 40)[::2], np.linspace(0, 10, 40)[1::2]])
    frame = pd.DataFrame({"arm": np.repeat(["a", "b", "c"], 20), "x": x})
    frame["y"] = noise + 0.9 * (frame.arm == "c") + 0.45 * (frame.arm == "a")
    assert "(each extrapolated beyond the range observed for a group)" in report_of(frame, "y ~ arm * x").text


def test_a_subset_says_how_many_it_lost_to_missing_values():
    frame = {"y": range(12), "arm": ["a", "b"] * 6, "site": ["p"] * 8 + ["q", None, None, None]}
    assert (
        "excluded 4 (3 of them for a missing value),"
        in report_of(frame, {"formula": "y ~ arm", "subset": {"site": ["p"]}}).text
    )


def test_figures_stand_in_the_order_of_their_numbers():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"arm": ["a", "b"] * 30, "x": random.normal(size=60), "y": random.normal(size=60)})
    report = report_of(frame, {"formula": "y ~ arm + x", "focus": ["x", "arm"]})
    figures = [figure.key for figure in report.of(Figure)]
    mentions = [run.target for block in report.of(Paragraph) for run in block.text if run.target in figures]
    assert list(dict.fromkeys(mentions)) == figures


def test_a_unit_of_two_words_has_a_singular():
    units = ["percentage points", "years of age", "mg per day", "mm Hg"]
    assert [*map(singular, units)] == ["percentage point", "year of age", "mg per day", "mm Hg"]


def test_a_count_that_swells_the_dispersion_is_named():
    random = np.random.default_rng(0)
    x = np.linspace(-6, 4, 3000)
    y = random.negative_binomial(np.exp(x) / 9, 0.1)
    y[0] = 8
    report = report_of({"x": x, "y": y}, {"formula": "y ~ x", "family": "quasipoisson"}, {"y": {"range": [0, 999]}})
    assert 2 in check_of(report.results["models"]["main"], "outlier")["rows"]
    assert "An outlier also counted if its studentized residual reached 10." in report.text


def test_a_value_does_not_run_into_a_long_label_nor_a_cent_into_a_percentage():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"arm": ["a", "b"] * 30, "x": np.repeat(np.arange(30), 2) + 0.5})
    frame["y"] = frame.x * (1 + (frame.arm == "b")) + random.normal(size=60)
    variables = {"x": {"label": "price of oranges", "unit": "cents"}}
    text = report_of(frame, "y ~ arm * x", variables, report={"detail": "full"}).text
    assert "the mean price of oranges = 15.00 cents" in text and "per 1-cent increase" in text


def test_a_slight_curve_gets_a_caution_only_where_it_rivals_the_slope():
    x, noise = np.repeat([-1.0, 0, 1], 2000), np.tile([1, -1], 3000)
    # The square's χ² is 6000 × 2/9 × 0.15² = 30, and a slope b has 4000 b².
    weak, strong = (report_of({"x": x + 0.5, "y": b * x + 0.15 * x**2 + noise}, "y ~ x") for b in (0.2, 0.4))
    assert "more curved than the model allows, so its slope is only an average" in weak.under()
    assert "0.1% to 1% was flagged if its χ² was at least 10%" in weak.text and "too little" not in weak.text
    assert "curved" not in strong.under() and "too little to fail the check" in strong.text


def test_an_omitted_interaction_says_what_qualifies_the_focal_results():
    frame = pd.DataFrame({"arm": ["a", "b"] * 40, "role": np.repeat(["nurses", "doctors"], 40)})
    frame["y"] = 3.0 * ((frame.arm == "b") & (frame.role == "nurses")) + np.tile([1, 1, -1, -1], 20)
    said = report_of(frame, {"formula": "y ~ role + arm", "focus": ["arm"]}).under()
    assert "role × arm interaction, so the results for arm do not hold equally at every level of role." in said


def test_an_outlier_does_not_excuse_a_curve_that_the_other_rows_show():
    x = np.linspace(-1, 1, 600)
    y = x + 0.7 * x**2 + np.tile([1, -1, -1, 1], 150)
    y[130] += 8  # a tenth of the residual variation, against the curve's 4%
    assert "The relation of y to x was more curved" in report_of({"x": x, "y": y}, "y ~ x").under()


def test_a_count_that_is_never_zero_gets_no_all_clear_on_its_zeros():
    frame = {"arm": ["a", "b"] * 150, "y": np.tile([1, 1, 1, 2, 3], 60)}
    text = report_of(frame, {"formula": "y ~ arm", "family": "poisson"}, {"y": {"type": "numeric"}}).text
    expected = 300 * np.exp(-1.6)
    assert f"fewer zeros than the model predicts (0 observed, {expected:.1f} expected)" in text
    assert "excess zeros," not in text


def test_shrunken_effects_do_not_make_a_true_mixed_logit_look_nonnormal():
    random = np.random.default_rng(0)
    chance = 1 / (1 + np.exp(3 - np.repeat(random.normal(0, 2, 500), 4)))
    frame = {"g": np.repeat(range(500), 4), "arm": ["a", "b"] * 1000, "y": random.binomial(1, chance)}
    assert "normality" not in report_of(frame, {"formula": "y ~ arm + (1 | g)", "family": "binomial"}).text


def test_an_interaction_of_correlated_numbers_gets_all_that_a_refit_gains():
    random = np.random.default_rng(1)
    x = random.exponential(1, 90)
    z = x + random.exponential(0.5, 90)
    y = x + z + 0.15 * x * z + random.normal(0, 1, 90)
    without, added = (np.linalg.lstsq(np.column_stack([x**0, x, z, x * z][:k]), y)[1][0] for k in (3, 4))
    model = report_of({"x": x, "z": z, "y": y}, "y ~ x + z").results["models"]["main"]
    assert check_of(model, "missing_interaction")["size"] == pytest.approx(1 - added / without)


def test_a_finding_whose_size_rests_on_one_row_says_so():
    frame = {"arm": ["A", "B"] * 20, "y": np.tile([0.0, 4, 1, 5], 10), "x": np.repeat([0.5, 1.5, 2.5, 3.5], 10)}
    frame["y"] += 2 * frame["x"]
    frame["x"][1], frame["y"][1] = 12.5, 70.0
    report = report_of(frame, {"formula": "y ~ arm + x", "focus": ["x"]})
    assert "Without Row 3, the slope of x remained significant but went from 4.67 to 2.03 per unit." in report.text
    assert "or without Row 3" not in report.text and "changed without" not in report.text


def test_a_mean_that_few_values_reach_says_so_where_it_is_probed():
    x = np.tile([0.5, 1, 1.5, 21], 20)
    frame = {
        "arm": np.repeat(["A", "B"], 40),
        "x": x,
        "y": np.repeat([0, 1], 40) * x + np.tile(np.repeat([1, -1], 4), 10),
    }
    said = report_of(frame, {"formula": "y ~ arm * x", "focus": ["arm"]}).under()
    assert "With x at 6.00 (M, which exceeds 75% of the values)" in said and "Johnson–Neyman" in said


def test_a_controls_curve_does_not_hide_that_of_the_focal_predictor():
    x, z = (each.ravel() for each in np.meshgrid(np.linspace(-1, 1, 20), np.linspace(-1, 1, 20)))
    frame = {"x": x, "z": z, "y": x + x**2 + 2 * z**2 + np.tile([1, -1, -1, 1], 100)}
    report = report_of(frame, {"formula": "y ~ x + z", "focus": ["x"]})
    assert "The relation of y to x was more curved than the model allows, so its slope" in report.under()
    assert "There was also clear evidence of an omitted curve in x." in report.text


def test_no_all_clear_covers_a_curve_that_random_intercepts_absorb():
    random = np.random.default_rng(0)
    age = np.repeat(np.linspace(20, 60, 60), 5)
    frame = {
        "g": np.repeat(range(60), 5),
        "age": age,
        "y": np.repeat(random.normal(0, 1, 60), 5) + random.normal(0, 1, 300),
    }
    assert "curvature" not in report_of(frame, "y ~ age + (1 | g)").text
    assert (
        "say little of terms that vary only between"
        in report_of(frame, "y ~ age + (1 | g)", report={"detail": "full"}).text
    )


def test_curves_that_tilt_apart_are_compared_by_their_slopes_at_the_mean():
    x, arm = np.tile(np.linspace(0, 10, 40), 2), np.repeat(["A", "B"], 40)
    frame = {"x": x, "arm": arm, "y": x**2 / 5 + x * (arm == "B") + np.tile([1, -1, -1, 1], 20)}
    said = report_of(frame, "y ~ arm * (x + I(x^2))").under()
    assert "At the mean x of 5.00, the slope of mean y on x depended on arm, F(1, 74)" in said


def test_a_lone_separated_row_is_not_said_to_be_always_zero():
    frame = {"site": ["bank", *["wood", "field"] * 10], "y": [0, *[3, 7, 12, 5] * 5]}
    said = report_of(frame, {"formula": "y ~ site", "family": "poisson"}, {"y": {"type": "numeric"}}).under()
    assert "was zero for the only observation of the bank" in said and "depend on it have" in said


def test_a_method_that_one_model_used_names_that_model():
    frame = {
        "arm": ["A", "B", "C"] * 20,
        "two": ["p", "q"] * 30,
        "y": np.arange(60.0) % 7,
        "e": ["no", "yes", "yes", "no", "no"] * 12,
    }
    text = report_of(frame, {"a": {"formula": "y ~ two"}, "b": {"formula": "e ~ arm", "family": "binomial"}}).text
    assert "In Model 2, terms were tested by likelihood-ratio tests" in text


def test_models_that_list_the_same_variables_in_another_order_share_their_sample():
    frame = pd.DataFrame({"x": np.arange(40.0) % 9.5, "z": np.arange(40.0) % 6.5, "y": np.arange(40.0) % 7.5})
    frame.loc[:2, "x"] = frame.loc[2:3, "z"] = np.nan
    text = report_of(frame, {"a": {"formula": "y ~ x + z"}, "b": {"formula": "y ~ z * x"}}).text
    assert text.count("4 (10.0%) were left out for a missing value") == 1 and "(n = 2), or in both," in text


def test_a_step_with_a_focus_of_its_own_keeps_its_finding():
    frame = pd.DataFrame({"income": ["lowest", "middle", "highest"] * 20, "x": np.arange(60.0) % 7.5})
    frame["y"] = 3.0 * (frame.income == "highest") + np.tile([1, -1], 30)
    models = {"a": {"formula": "y ~ income + x", "focus": ["income"]}, "b": {"formula": "y ~ income * x"}}
    said = report_of(frame, models, comparisons={"c": {"models": ["a", "b"]}}).under()
    assert "Model 1. Adjusted for x, mean y differed by income" in said and "the highest income group" in said


def test_many_occasions_name_the_groups_that_differed_and_not_the_range_of_all_cells():
    frame = pd.DataFrame({"rat": np.repeat(range(18), 5), "time": [f"week {each}" for each in range(5)] * 18})
    frame["diet"], week = np.repeat(["A", "B", "C"], 30), np.tile(range(5), 18)
    frame["y"] = 20.0 * week - 15 * ((frame.diet == "C") & (week > 2)) + frame.rat % 6 * np.cos(week * frame.rat % 6)
    model = {"formula": "y ~ diet * time", "within": ["time"], "focus": ["diet"]}
    said = report_of(frame, model, dataset={"id": "rat"}).under("Results")
    assert "At week 3 and week 4, mean y was significantly" in said and "None of the other 11" in said
    assert "the largest of the significant differences" in said and "ranged" not in said and "all 30" not in said


def test_a_curve_in_a_moderator_is_not_called_an_incomplete_adjustment():
    frame = pd.DataFrame({"arm": ["a", "b"] * 100, "x": np.linspace(-2, 2, 200)})
    frame["y"] = frame.x**2 + (frame.arm == "b") * frame.x + np.tile([1, 1, -1, -1], 50)
    model = {"formula": "y ~ arm * x", "focus": ["arm"]}
    assert "so the results at particular values of x are approximate" in report_of(frame, model).text


def test_cooks_distances_say_when_they_are_scaled():
    frame = pd.DataFrame({"x": [*range(12), 30], "y": [2, 9, 3, 12, 4, 11, 5, 14, 6, 15, 7, 16, 5]})
    text = report_of(frame, {"formula": "y ~ x", "family": "poisson"}).under("Checks")
    assert "Cook’s distance, scaled by the observed dispersion, exceeded 0.5 for Row 14" in text


def test_means_that_average_over_combinations_that_never_occur_say_so():
    frame = pd.DataFrame({"school": np.repeat(["mixed", "boys", "girls"], 40), "sex": ["F", "M"] * 60})
    frame["y"] = (frame.school == "mixed") * 2 + np.tile([1.0, 1, -1, -1], 30)
    model = {"formula": "y ~ school + sex", "focus": ["school"]}
    assert "did not occur" not in report_of(frame, model).text
    frame["sex"] = frame.sex.mask(frame.school == "boys", "M").mask(frame.school == "girls", "F")
    assert report_of(frame, model).under().count("Some combinations of school and sex did not occur") == 1


def test_two_averaged_sides_of_a_ratio_give_their_scale_once():
    frame = pd.DataFrame(
        {"arm": np.repeat([*"ABCDE"], 4), "y": np.tile([1.0, 2, 4, 8], 5) * np.repeat([1, 1, 9, 9, 1], 4)}
    )
    weights = {"far": {"A": -0.5, "B": -0.5, "C": 0.5, "D": 0.5}, "near": {"A": 0.5, "C": 0.5, "B": -0.5, "D": -0.5}}
    model = {"formula": "log(y) ~ arm", "contrasts": {name: {"arm": each} for name, each in weights.items()}}
    said = report_of(frame, model).under()
    assert "for arm C and D than for arm A and B (each set averaged on the log scale), ratio = 9.0" in said
    assert "A and C did not differ significantly from that for arm B and D (each set averaged on the log scale)" in said


def test_a_pattern_of_every_pair_names_its_adjustment():
    frame = pd.DataFrame({"arm": np.repeat([*"ABCDE"], 4), "y": np.tile([0.0, 1], 10) + np.repeat([0, 9, 9, 9, 9], 4)})
    said = report_of(frame, {"formula": "y ~ arm", "adjust": "dunnett"}).under()
    assert "than for arm A, in Dunnett-adjusted comparisons." in said


def test_cells_in_which_two_levels_do_not_differ_share_a_sentence():
    cells = [(arm, a, b, noise) for arm in "AB" for a in ("a1", "a2") for b in ("b1", "b2") for noise in (1, -1, 1, -1)]
    frame = pd.DataFrame(cells, columns=["arm", "a", "b", "y"])
    frame["y"] += 9.5 * ((frame.arm == "B") & (frame.a == "a2") & (frame.b == "b2"))
    said = report_of(frame, {"formula": "y ~ arm * a * b", "focus": ["arm"]}).under()
    assert "For a = a1 with b = b1 and for a = a1 with b = b2 and for a = a2 with b = b1, mean y did not differ" in said


def test_variances_that_differ_on_one_occasion_are_not_said_to_differ_on_all():
    frame = pd.DataFrame(
        {"id": np.repeat(range(80), 2), "time": ["pre", "post"] * 80, "arm": np.repeat(["A", "B"], 80)}
    )
    frame["y"] = np.random.default_rng(0).normal(0, np.where((frame.arm == "B") & (frame.time == "post"), 5, 1))
    text = report_of(frame, {"formula": "y ~ arm * time", "within": ["time"]}, dataset={"id": "id"}).text
    assert "In the clearest of the comparisons between groups, the residual variances differed" in text


def test_an_outlier_is_not_excused_by_a_margin_that_varies_more_by_chance():
    cells = [(a, b, c) for a in "AB" for b in "CD" for c in "EF" for _ in range(5)]
    frame = pd.DataFrame(cells, columns=[*"abc"]).assign(y=np.tile([-1.0, -0.5, 0, 0.5, 1], 8))
    frame["y"] *= np.where(frame.a == "A", 1.4, 1)
    frame.loc[0, "y"] = -5.6
    assert check_of(results_of(frame, "y ~ a * b * c"), "outlier")["rows"] == [2]


def test_a_level_of_one_observation_is_named_and_gets_no_all_clear_for_influence():
    frame = pd.DataFrame({"arm": ["A", "B"] * 15 + ["C"], "y": np.sin(range(31))})
    report = report_of(frame, "y ~ arm")
    assert "There was only one observation for arm C, so the results for it rest on" in report.under()
    assert "influence" not in report.under("Checks")
    assert "alone determines an estimate" in report_of(frame, "y ~ arm", report={"detail": "full"}).text


def test_slopes_that_no_repeat_could_show_get_no_all_clear():
    frame = pd.DataFrame({"g": np.repeat(range(30), 3), "arm": [*"ABC"] * 30})
    frame["y"] = np.sin(frame.index**2) + np.cos(frame.g) / 3
    assert "slopes" not in report_of(frame, "y ~ arm + (1 | g)").under("Checks")


def test_a_region_that_runs_past_one_groups_few_far_values_says_so():
    frame = pd.DataFrame({"arm": ["A", "B"] * 100 + ["B"] * 2, "x": [*np.linspace(0, 10, 100).repeat(2), -6, -5]})
    frame["y"] = (frame.arm == "B") * (7 - frame.x) + np.sin(frame.index**2)
    text = report_of(frame, {"formula": "y ~ arm * x", "focus": ["arm"]}).text
    assert "Only values from 0 to 10 lay within the ranges of both groups" in text


def test_odds_that_are_not_proportional_only_for_a_control_cast_no_doubt_on_the_finding():
    counts = {"P": (20, 60, 20), "Q": (40, 20, 40)}
    rows = [(arm, site, y) for arm in "AB" for site, own in counts.items() for y in np.repeat(range(3), own)]
    frame, model = pd.DataFrame(rows, columns=["arm", "site", "y"]), {"formula": "y ~ arm + site", "family": "ordinal"}
    report = report_of(frame, model | {"focus": ["arm"]})
    assert "most clearly for site, but no departure was clear for arm" in report.text
    assert "not proportional" not in report.under()
    assert "not proportional" in report_of(frame, model | {"focus": ["site"]}).under()


def test_an_omitted_interaction_is_told_once():
    frame = pd.DataFrame({"arm": ["A", "B"] * 50, "x": np.linspace(-1, 1, 100)})
    frame["y"] = np.where(frame.arm == "A", 2, -2) * frame.x + np.sin(frame.index**2)
    assert report_of(frame, "y ~ arm + x").under("Checks").count("arm × x interaction") == 1

"""The summary, the Method and the findings leave out nothing that a reader needs, and say each thing once."""

import numpy as np
import pandas as pd
from reporting import report_of


def test_rates_that_lie_far_from_the_observed_one_give_that_too():
    # A fifth of the rows, but a 400th of the exposure, has a rate 50 times as high.
    frame = pd.DataFrame({"arm": ["A", "B"] * 10, "ward": ["usual"] * 16 + ["rare"] * 4})
    frame["days"], frame["y"] = np.where(frame.ward == "rare", 10, 1000), np.where(frame.ward == "rare", 50, 100)
    model = {"formula": "y ~ arm + ward + offset(log(days))", "family": "poisson", "focus": ["arm"]}
    assert f"the overall observed rate was {1800 / 16040:.2f} per" in report_of(frame, model).under()


def test_losses_by_group_say_so_where_the_group_itself_is_missing():
    frame = pd.DataFrame({"arm": ["A", "B"] * 10 + [None] * 4, "y": [None, *np.sin(range(23))]})
    said = "Where arm was known, missing values removed 1 of 10 patients for arm A and 0 of 10 for arm B."
    assert said in report_of(frame, "y ~ arm", dataset={"rows": "patients"}).text


def test_the_one_place_in_which_two_levels_did_not_differ_is_named():
    frame = pd.DataFrame([(arm, site, e) for arm in "AB" for site in "PQRST" for e in (-1, 0, 1)], columns=[*"gsy"])
    frame["y"] += 9 * ((frame.g == "B") & (frame.s != "T"))
    said = report_of(frame, {"formula": "y ~ g * s", "focus": ["g"]}).under()
    assert "For s = T, mean y did not differ significantly between g = B (0.00) and g = A (0.00)" in said


def test_where_lines_differ_but_the_groups_nowhere_do_the_summary_gives_the_slopes():
    frame = pd.DataFrame({"g": np.repeat(range(40), 5), "time": np.tile(range(5), 40)})
    frame["arm"] = np.where(frame.g % 2, "B", "A")
    frame["y"] = frame.g // 2 * 3 + frame.time * (1 + frame.g % 2) + np.sin(frame.index) / 2
    said = report_of(frame, {"formula": "y ~ arm * time + (1 | g)", "focus": ["arm"]}, {"time": {"type": "numeric"}})
    assert said.under().count("mean y increased with time") == 2 and "did not differ" not in said.under()


def test_marks_that_make_up_all_of_the_missing_values_are_not_counted_twice():
    frame = pd.DataFrame({"arm": ["A", "B"] * 10 + ["nk"] * 3, "y": np.sin(range(23))})
    text = report_of(frame, "y ~ arm", dataset={"missing": ["nk"]}).text
    assert "The entry “nk” marked a missing value." in text and "(n = 3)" not in text


def test_a_recoding_that_keeps_the_intercept_does_not_explain_it():
    frame = pd.DataFrame({"arm": [*"ABC"] * 6, "y": np.sin(range(18))})
    models = {name: {"formula": "y ~ arm", "coding": {"arm": name}} for name in ("sum", "helmert", "treatment")}
    report = report_of(frame, models, {"arm": {"levels": [*"ABC"]}})
    assert ["The intercept" in report.under(each) for each in ("Model 2: Helmert", "Model 3: Treatment")] == [
        False,
        True,
    ]


def test_the_method_does_not_claim_an_adjustment_for_a_pair_that_had_none():
    frame = pd.DataFrame([(g, s, e) for g in "AB" for s in "PQR" for e in (-1, 0, 1)], columns=["arm", "site", "y"])
    frame["y"] += 9 * ((frame.arm == "B") & (frame.site == "P"))
    text = report_of(frame, {"formula": "y ~ arm * site", "focus": ["arm", "site"]}).under("Method")
    assert "Pairwise comparisons (except between the two levels of arm) were adjusted by Tukey’s method" in text


def test_dunnetts_findings_are_told_beside_planned_comparisons_of_other_levels():
    frame = pd.DataFrame([(g, e + 9 * (g == "D")) for g in "ABCD" for e in (-1, 0, 1)], columns=["arm", "y"])
    model = {"formula": "y ~ arm", "adjust": "dunnett", "contrasts": {"other": {"arm": {"B": 1, "C": -1}}}}
    assert "was higher for arm D (9.00) than for arm A (0.00)" in report_of(frame, model).under()


def test_adjusted_risks_are_given_as_they_may_reverse_the_observed_ones():
    # At each site, arm B's odds are twice arm A's, so that the model fits exactly.
    cells = {("A", "P"): (80, 80), ("B", "P"): (20, 10), ("A", "Q"): (2, 28), ("B", "Q"): (20, 140)}
    rows = [(*cell, y) for cell, counts in cells.items() for y in np.repeat([1, 0], counts).repeat(3)]
    model = {"formula": "y ~ arm + site", "family": "binomial", "risks": True, "focus": ["arm"]}
    text = report_of(pd.DataFrame(rows, columns=["arm", "site", "y"]), model).under()
    assert f"arm B ({(2 / 3 + 1 / 8) / 2:.1%})" in text and f"arm A ({(1 / 2 + 1 / 15) / 2:.1%})" in text


def test_a_summary_says_which_model_is_of_a_subset():
    frame = pd.DataFrame({"arm": ["A", "B"] * 15, "ward": np.repeat(["in", "out"], 15), "y": np.sin(range(30))})
    models = {"all": {"formula": "y ~ arm"}, "some": {"formula": "y ~ arm", "subset": {"ward": ["in"]}}}
    summary = report_of(frame, models).under()
    assert "Model 1. Mean" in summary and "Model 2 (only those with ward = in). Mean" in summary


def test_planned_averages_of_cells_are_compared_like_any_two_sides():
    means = {("A", "P"): 10, ("A", "Q"): 1, ("B", "P"): 2, ("B", "Q"): 3}
    frame = pd.DataFrame(
        [(*cell, y + e) for cell, y in means.items() for e in (-1, 0, 1)], columns=["arm", "site", "y"]
    )
    weights = {
        "rest": {"A:P": 1, "A:Q": "-1/3", "B:P": "-1/3", "B:Q": "-1/3"},
        "some": {"A:Q": 0.5, "B:Q": 0.5, "B:P": -1},
    }
    model = {"formula": "y ~ arm * site", "contrasts": {name: {"arm:site": own} for name, own in weights.items()}}
    text = report_of(frame, model).under()
    assert "higher for arm A with site P than for the average of the other three cells, difference = 8.00" in text
    assert "of arm A with site Q and arm B with site Q did not differ significantly from that for arm B with" in text


def test_the_largest_ratio_is_not_called_the_largest_difference():
    frame = pd.DataFrame(
        {"arm": np.repeat([*"ABCDE"], 4), "y": np.outer([3, 1, 9, 27, 81], [1, 1.1, 1.2, 1.3]).ravel()}
    )
    text = report_of(frame, {"formula": "log(y) ~ arm", "references": {"arm": "A"}}).text
    assert "of the significant ratios to the reference, this was the furthest from 1" in text

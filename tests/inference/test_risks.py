"""Expected values are from R's marginaleffects 0.32: avg_predictions and avg_comparisons."""

import numpy as np
import pandas as pd
import pytest
from analysing import DATA, column, results_of
from stacks import TYPES, copy_of, stack

from catreport.errors import InputError

BIRTHS = pd.read_csv(DATA / "birth_weight.csv")
FACTORS = {name: {"type": "categorical"} for name in ("smoke", "race", "ftv")}
ADJUSTED = "low ~ smoke + race + lwt"


def risks_of(formula, frame=BIRTHS, focus="smoke", **options):
    factors = {name: FACTORS[name] for name in FACTORS if name in frame}
    return results_of(frame, formula, factors, family="binomial", risks=True, focus=[focus], **options)


def estimates(rows):
    return np.ravel([(row["estimate"], row["se"]) for row in rows])


def close(*values):
    return pytest.approx(values, rel=1e-5)


def probabilities(results):
    """With their errors, which `means` holds on the log odds."""
    risks = np.array([row["back"]["estimate"] for row in results["means"]])
    return np.ravel([risks, column(results["means"], "se") * risks * (1 - risks)], order="F")


def test_risks_are_predictions_averaged_over_the_sample():
    results = risks_of(ADJUSTED)
    assert probabilities(results) == close(0.233390672, 0.0380931383, 0.445091386, 0.0587102542)
    [difference], [ratio] = results["risk_differences"], results["risk_ratios"]
    assert (difference["ci_low"], difference["ci_high"]) == close(0.0695613163, 0.353840113)
    assert tuple(ratio["back"].values()) == close(*np.exp([0.645565871, 0.218322796, 1.07280895]))


@pytest.mark.parametrize(
    ("formula", "options", "expected"),
    [
        (ADJUSTED, {}, (0.211700714, 0.0725214337, 0.645565871, 0.217985166)),
        (
            ADJUSTED,
            {"coding": {"smoke": "sum", "race": "sum"}, "scale": {"lwt": "sd"}},
            (0.211700714, 0.0725214337, 0.645565871, 0.217985166),
        ),
        (ADJUSTED, {"se": "HC1"}, (0.211700714, 0.073224501, 0.645565871, 0.21586063)),
        ("low ~ smoke * race + lwt", {}, (0.185064813, 0.0740622168, 0.605152, 0.228060031)),
        # One level of ftv has no event, as a small centre of a trial may.
        ("low ~ smoke + ftv", {}, (0.134780421, 0.070401898, 0.419221231, 0.215485448)),
        (
            "low ~ smoke + age",
            {"dataset": {"survey": {"weights": "lwt"}}},
            (0.156223602, 0.0704973883, 0.513231364, 0.225172963),
        ),
    ],
)
def test_the_difference_and_the_log_ratio_agree_with_r(formula, options, expected):
    results = risks_of(formula, **options)
    assert estimates([results["risk_differences"][0], results["risk_ratios"][0]]) == close(*expected)


def test_a_subgroup_s_risks_are_averaged_over_its_own_rows():
    results = risks_of("low ~ race * smoke + lwt")
    differences, ratios = ([row for row in results[name] if row["at"]] for name in ("risk_differences", "risk_ratios"))
    assert [(row["factor"], row["at"]) for row in ratios] == [("smoke", {"race": level}) for level in "123"]
    assert estimates(differences) == close(
        0.2497884656, 0.0806955697, 0.2702987077, 0.1896274311, 0.0592506057, 0.157160787
    )
    assert estimates(ratios) == close(1.25984855, 0.510159054, 0.615838334, 0.443419816, 0.151258854, 0.383121638)


def test_several_levels_get_the_adjustment_of_their_odds_ratios():
    results = risks_of(ADJUSTED, focus="race", adjust="bonferroni")
    first = results["risk_differences"][0]
    assert estimates(results["risk_differences"][:2]) == close(0.255743441, 0.1042482331, 0.184827606, 0.0763137948)
    assert (first["ci_high"] - first["estimate"]) / first["se"] == pytest.approx(
        2.39398, rel=1e-5
    )  # qnorm(1 - .05 / 6)


def test_rows_of_trials_and_of_frequencies_give_what_single_cases_do():
    formula, cells = "low ~ smoke + race", BIRTHS.groupby(["smoke", "race"])["low"]
    tallied = risks_of(formula, cells.agg(low="sum", n="size").reset_index(), trials="n")
    counted = risks_of(formula, cells.value_counts().reset_index(), dataset={"frequency": "count"})
    expected = close(*estimates(risks_of(formula)["risk_differences"]))
    assert estimates(tallied["risk_differences"]) == expected and estimates(counted["risk_differences"]) == expected


def test_imputed_risks_are_close_to_rubin_s_rules_on_each_copy_s_own():
    model = {"family": "binomial", "risks": True, "focus": ["awards"]}
    copies = [copy_of(number).eval("top = api00 > 650") for number in range(1, 6)]
    each = [results_of(copy, "top ~ awards + ell", TYPES, **model)["risk_differences"][0] for copy in copies]
    values, errors = column(each, "estimate"), column(each, "se")
    frame = stack().eval("top = api00 > 650")
    pooled = results_of(frame, "top ~ awards + ell", TYPES, dataset={"imputation": "copy"}, **model)
    [row], se = pooled["risk_differences"], np.sqrt(np.mean(errors**2) + 1.2 * values.var(ddof=1))
    assert row["estimate"] == pytest.approx(values.mean(), abs=se / 20) and row["se"] == pytest.approx(se, rel=0.03)


def test_an_arm_without_events_has_no_interval_that_would_take_its_risk_for_known():
    results = risks_of(ADJUSTED, BIRTHS.assign(low=BIRTHS["low"] * BIRTHS["smoke"]))
    for row in (*results["risk_differences"], *results["risk_ratios"], results["means"][0]):
        assert (row["estimate"], row["se"], row["ci_low"]) == (None, None, None)


def test_a_level_that_some_rows_could_not_have_has_no_risk():
    results = risks_of("low ~ smoke * race", BIRTHS.query("not (smoke == 1 and race == 2)"))
    assert [row["estimate"] is None for row in results["risk_differences"]] == [True, False, True, False]


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("bwt ~ smoke", {}, "`risks` is for a binomial model"),
        ("low ~ smoke + lwt", {"family": "binomial", "focus": ["lwt"]}, "compares the levels of a factor"),
        ("low ~ smoke + (1 | ftv)", {"family": "binomial"}, "replace the random terms with `se: .cluster"),
    ],
)
def test_risks_are_refused_where_they_have_no_meaning(formula, options, message):
    with pytest.raises(InputError, match=message):
        results_of(BIRTHS, formula, FACTORS, risks=True, **options)

"""A file of imputed copies. R's values are printed by pooling.R."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from analysing import SCHEMES, analysed, check_of, column, results_of
from reporting import report_of
from stacks import SCHOOLS, TYPES, copy_of, stack

from catreport.coding.planning import plan_model
from catreport.config.load import load_config
from catreport.data.dataset import load_dataset
from catreport.data.sampling import draw_sample
from catreport.data.splitting import split
from catreport.errors import InputError
from catreport.fit.pooling.rubin import d1_df

# The slope's estimate, error, df and FMI, then the statistic and df of D1 for the school's type.
R = {
    "gaussian": [-2.21109, 0.282145, 29.23308, 0.3638274, 1.351546, 23.20562],
    "HC3": [-2.21109, 0.3099643, 39.26452, 0.3012878, 1.384275, 21.91737],
    "binomial": [0.004994148, 0.00738508, 66.69236, 0.2665713, 1.755683, 81.20299],
    "poisson": [0.009554493, 0.00126899, 5.867489, 0.864985, 5.822668, 9.719732],
    "quasipoisson": [0.009554493, 0.001898302, 23.26336, 0.4170233, 2.343638, 24.77155],
    "negative_binomial": [0.009505124, 0.002123448, 56.94889, 0.2895454, 3.252706, 31.04356],
    "ordinal": [-0.05171796, 0.008816152, 31.9639, 0.3907195, 0.9076004, 30.30394],
    "CR1": [-2.21109, 0.2849223, 6.985659, 0.4525975, 1.450708, 4.998086],
    "CR2": [-2.21109, 0.2895139, 3.371354, 0.5235572],
    "mixed": [-1.993667, 0.3359967, 16.71844, 0.496958, 1.315194],
    "survey": [-2.21109, 0.2813926, 6.858005, 0.4607216, 1.4829 * 13 / 14, 4.62912],  # with Korn and Graubard's factor
}
SURVEY = {"survey": {"weights": "weight", "clusters": "district", "population": "districts"}}
CASES = {
    "gaussian": ("api00", {}),
    "HC3": ("api00", {"se": "HC3"}),
    "binomial": ("awards", {"family": "binomial"}),
    **{family: ("ell", {"family": family}) for family in ("poisson", "quasipoisson", "negative_binomial")},
    "ordinal": ("band", {"family": "ordinal"}),
    "CR1": ("api00", {"se": {"cluster": "district", "type": "CR1"}}),
    "CR2": ("api00", {"keys": {"id": "district"}}),
    "mixed": ("api00", {"more": " + (1 | district)"}),
    "survey": ("api00", {"keys": SURVEY}),
}


def pooled(outcome="api00", frame=None, keys=None, more="", **options):
    dataset = {"imputation": "copy", **(keys or {})}
    return results_of(
        stack() if frame is None else frame, f"{outcome} ~ type + meals{more}", TYPES, dataset=dataset, **options
    )


@pytest.mark.parametrize("name", CASES)
def test_pooled_estimates_and_tests_are_rs(name):
    results = pooled(CASES[name][0], stack(0), **CASES[name][1])
    slope, test = results["coefficients"][-1], results["terms"][0]
    found = [slope["estimate"], slope["se"], slope["df"], slope["fmi"], test["statistic"], test["df_resid"]]
    assert found[: len(R[name])] == pytest.approx(R[name], rel=1e-4)
    assert results["n"] == len(SCHOOLS)
    assert results["terms"][1]["p"] == pytest.approx(slope["p"])
    assert not {"aic", "bic", "loglik", "pseudo_r2"} & results["fit"].keys()


def test_the_fit_the_variances_and_a_comparison_are_pooled_as_in_r():
    assert pooled()["fit"]["r2"] == pytest.approx(0.34472017)
    mixed = pooled(more=" + (1 | district)")
    assert [mixed["random"][0]["sd"], mixed["fit"]["sigma"]] == pytest.approx([32.380656, 78.205049], rel=1e-4)
    models = {"small": {"formula": "api00 ~ meals"}, "large": {"formula": "api00 ~ type * meals"}}
    report = report_of(stack(), models, dataset={"imputation": "copy"}, comparisons={"c": {"models": [*models]}})
    [step] = report.results["comparisons"]["c"]["steps"]
    assert [step["statistic"], step["df"], step["df_resid"]] == pytest.approx([0.65707435, 4, 43.420188])


def test_shares_means_and_scales_are_those_of_the_stack():
    frame = stack()
    results = pooled(coding={"type": "weighted_sum"}, scale={"meals": "sd"})
    assert results["coefficients"][0]["weights"]["type"] == pytest.approx(
        frame.type.value_counts(normalize=True).to_dict()
    )
    assert results["coefficients"][-1]["estimate"] == pytest.approx(R["gaussian"][0] * frame.meals.std())
    assert column(results["factors"]["type"]["groups"], "n") == pytest.approx(frame.groupby("type").size() / 5)


def test_a_type_two_test_is_that_of_the_model_without_the_interaction():
    copy = copy_of(1)
    twice = pd.concat([copy, copy.assign(copy=2, api00=copy.api00 + 1e-7)])
    tests = pooled(frame=twice, more=" + type:meals", anova=2)["terms"]
    plain = results_of(copy, "api00 ~ type * meals", TYPES, anova=2)["terms"]
    assert column(tests, "statistic") == pytest.approx(column(plain, "statistic"))


def test_the_second_analysis_is_that_of_the_complete_cases():
    [second] = (each for each in pooled(frame=stack(0))["sensitivity"] if each["method"] == "complete_cases")
    plain = results_of(copy_of(0), "api00 ~ type + meals", TYPES)["coefficients"]
    for key in ("estimate", "se", "p"):
        assert column(second["coefficients"], key) == pytest.approx(column(plain, key))


def test_the_complete_cases_of_a_count_keep_their_own_errors():
    results = pooled("ell", stack(0), family="poisson", focus=["meals"])
    [second] = (each for each in results["sensitivity"] if each["method"] == "complete_cases")
    plain = results_of(copy_of(0), "ell ~ type + meals", TYPES, family="poisson")
    assert column(second["coefficients"], "se") == pytest.approx(column(plain["coefficients"], "se"))


def test_what_was_missing_is_counted_from_copy_0():
    found, original = pooled(frame=stack(0))["imputation"], copy_of(0)
    assert {name: gaps["total"] for name, gaps in found["missing"].items()} == {"api00": 37, "type": 17, "meals": 27}
    by_type = original.api00.isna().groupby(original.type, dropna=False).sum()
    assert found["missing"]["api00"]["by_level"]["type"] == by_type.tolist()
    assert "missing" not in pooled()["imputation"]


def test_a_model_of_complete_columns_is_not_pooled():
    results = results_of(stack(0), "district ~ school", dataset={"imputation": "copy"})
    assert "imputation" not in results and results["fit"]["df_resid"] == len(SCHOOLS) - 2


def test_with_an_id_the_rows_may_stand_in_any_order():
    shuffled = pooled(frame=stack(0).sample(frac=1, random_state=1), keys={"id": "school"})
    assert shuffled["coefficients"][-1]["se"] == pytest.approx(R["gaussian"][1], rel=1e-6)
    assert shuffled["imputation"] == pooled(frame=stack(0))["imputation"]


def test_what_diverges_in_one_copy_has_no_pooled_estimate():
    frame = stack()
    frame.loc[(frame["copy"] == 3) & (frame.type == "high"), "awards"] = "No"
    results = pooled("awards", frame, family="binomial")
    assert [row["estimate"] is None for row in results["coefficients"]] == [False, True, False, False]
    assert check_of(results, "separation")["failed"]


@pytest.mark.parametrize("complete", [1, 3, 6, 12, 1e3, np.inf])
@pytest.mark.parametrize("copies", [2, 3, 20])
def test_d1_has_df_that_the_complete_data_bound(complete, copies):
    assert all(0 < d1_df(2, copies, increase, complete) <= complete for increase in (1e-4, 0.3, 5))


def test_spss_names_copy_0_by_its_label(tmp_path):
    frame = stack(0)[["copy", "api00", "meals"]].rename(columns={"copy": "Imputation_"}).astype(float)
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels={"Imputation_": {0: "Original data"}})
    keys = {
        "datasets": {"d": {"path": "a.sav", "imputation": "Imputation_"}},
        "models": {"m": {"formula": "api00 ~ meals"}},
    }
    dataset = load_dataset(load_config(keys).config, "d", tmp_path)
    assert len(dataset.later_copies) == 4 and dataset.original["api00"].missing.sum() == 37


def test_a_group_of_for_each_is_pooled_as_a_subset_is():
    frame = stack(0).assign(half=lambda each: np.where(each.district % 2, "odd", "even"))
    keys = {"datasets": {"d": {"imputation": "copy", "variables": TYPES}}, "for_each": "half"}
    config = load_config({**keys, "models": {"m": {"formula": "api00 ~ type + meals"}}}).config
    part, spec = dict(split(load_dataset(config, "d", None, frame), "half"))["odd"], config.models["m"]
    found = analysed(plan_model("m", draw_sample(part, "m", spec), spec, SCHEMES, 0.05))["results"]
    expected = pooled(frame=frame, subset={"half": ["odd"]})
    assert column(found["coefficients"], "se") == pytest.approx(column(expected["coefficients"], "se"))
    assert found["imputation"] == expected["imputation"]


def test_a_stack_is_not_taken_for_one_sample():
    frame = stack().rename(columns={"copy": ".imp"})
    with pytest.raises(InputError, match=r"each case would count several times. Add `imputation: .*imp"):
        results_of(frame, "api00 ~ meals")
    assert results_of(frame, "api00 ~ meals", subset={".imp": ["1"]})["n"] == len(SCHOOLS)


def changed(name, row, value):
    frame = stack()
    return frame.assign(**{name: frame[name].mask(frame.index == row - 2, value)})


@pytest.mark.parametrize(
    ("frame", "keys", "options", "words"),
    [
        (stack().drop(index=200), {}, {}, "Copy 2, from row 185, has 182 rows, but copy 1 has 183"),
        (changed("school", 202, 5), {"id": "school"}, {}, "Row 202 has a value of 'school' that another copy lacks"),
        (changed("meals", 202, np.nan), {}, {}, "rows 19 and 202 are one case, but only one lacks 'meals'"),
        (stack(), {}, {"subset": {"meals": {"min": 40}}}, "Keep imputed columns out of it .'meals'"),
        (stack().sort_values(["copy", "api00"]), {}, {"more": " + school"}, "list their rows in different orders"),
        (pd.concat([copy_of(0)[::-1], stack()]), {}, {}, "list their rows in different orders"),
        (changed("copy", 9, np.nan), {}, {}, "'copy' is missing in row 9"),
        (stack(0, 1), {}, {}, "numbers 1 imputed copy"),
        (stack(), {"frequency": "meals"}, {}, "cannot combine `frequency` with `imputation`"),
        (stack(), {}, {"impute": {}}, "imputed already"),
        (stack(), {"id": "district"}, {"within": ["type"]}, "cannot be pooled"),
    ],
)
def test_a_bad_stack_is_refused(frame, keys, options, words):
    with pytest.raises(InputError, match=words):
        pooled(frame=frame, keys=keys, **options)

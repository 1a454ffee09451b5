"""Robust errors where groups are small, against the classical tests that they must reduce to."""

import re

import numpy as np
import pandas as pd
import pytest
from analysing import check_of, column, results_of, simulated
from reporting import SLIPS, report_of
from scipy import stats

from catreport.errors import InputError
from catreport.fit.covariances import cr2, slight

pytestmark = pytest.mark.quick

BY_PERSON = {"se": {"cluster": "person"}}


def repeated(people, times, seed=0):
    random = np.random.default_rng(seed)
    wide = random.normal(size=(people, times)).cumsum(axis=1) + random.normal(size=(people, 1))
    person, time = np.divmod(np.arange(wide.size), times)
    return wide, pd.DataFrame({"person": person, "time": [f"t{each}" for each in time], "y": wide.ravel()})


def with_one_nonbinary():
    _, frame = repeated(21, 3)
    return frame.assign(gender=np.select([frame.person == 0, frame.person % 2 == 0], ["nonbinary", "man"], "woman"))


def test_complete_repeated_measures_give_hotelling_s_test_and_paired_t_tests():
    wide, frame = repeated(12, 5)
    results = results_of(frame, "y ~ time", adjust="none", **BY_PERSON)
    steps = np.diff(wide)
    hotelling = 12 * steps.mean(axis=0) @ np.linalg.solve(np.cov(steps.T), steps.mean(axis=0))
    [test], pair = results["terms"], results["pairwise"][0]
    assert (test["statistic"], test["df_resid"]) == pytest.approx((hotelling * 8 / (4 * 11), 8))
    assert (pair["statistic"], pair["p"], pair["df"]) == pytest.approx((*stats.ttest_rel(wide[:, 1], wide[:, 0]), 11))


def test_an_ordinal_model_of_two_categories_has_the_logistic_model_s_cr2():
    frame = simulated(0, 120, "binomial").assign(person=np.arange(120) % 11)
    logistic, ordinal = (results_of(frame, "y ~ a + x", family=each, **BY_PERSON) for each in ("binomial", "ordinal"))
    for table, field in [("pairwise", "se"), ("pairwise", "df"), ("terms", "p")]:
        np.testing.assert_allclose(column(ordinal[table], field), column(logistic[table], field), rtol=1e-5)


@pytest.mark.parametrize("family", ["gaussian", "poisson", "ordinal"])
@pytest.mark.parametrize("most_for_moments", [0, 32])
def test_the_short_cut_for_very_many_clusters_changes_no_error(family, most_for_moments, monkeypatch):
    monkeypatch.setattr(slight, "MOST_FOR_MOMENTS", most_for_moments)
    frame = simulated(0, 6000, family).assign(person=np.arange(6000) // 2)
    quick = results_of(frame, "y ~ a + x", family=family, **BY_PERSON)
    monkeypatch.setattr(cr2, "ALWAYS_EXACT", 10_000)
    exact = results_of(frame, "y ~ a + x", family=family, **BY_PERSON)
    np.testing.assert_allclose(column(quick["pairwise"], "se"), column(exact["pairwise"], "se"), rtol=1e-9)
    np.testing.assert_allclose(column(quick["pairwise"], "df"), column(exact["pairwise"], "df"), rtol=2e-3)
    np.testing.assert_allclose(column(quick["terms"], "df_resid"), column(exact["terms"], "df_resid"), rtol=2e-3)


def test_the_short_cut_for_costly_models_keeps_the_df_within_two_percent(monkeypatch):
    random = np.random.default_rng(0)
    person = np.repeat(np.arange(600), random.integers(1, 7, 600))
    frame = pd.DataFrame({"person": person, "x": random.normal(size=len(person)), "y": random.normal(size=len(person))})
    frame["a"] = [f"a{each}" for each in np.sqrt(person).astype(int).clip(3)]  # groups of 9 to 47 people
    exact = results_of(frame, "y ~ a + x", **BY_PERSON)
    monkeypatch.setattr(cr2, "slight_below", lambda *_: cr2.SLIGHT_IF_COSTLY)
    quick = results_of(frame, "y ~ a + x", **BY_PERSON)
    np.testing.assert_allclose(column(quick["pairwise"], "se"), column(exact["pairwise"], "se"), rtol=1e-9)
    np.testing.assert_allclose(column(quick["pairwise"], "df"), column(exact["pairwise"], "df"), rtol=0.02)
    np.testing.assert_allclose(column(quick["terms"], "df_resid"), column(exact["terms"], "df_resid"), rtol=0.02)


@pytest.mark.parametrize("errors", [{"cluster": "person"}, {"cluster": "person", "type": "CR1"}])
def test_what_rests_on_one_cluster_has_no_test(errors):
    results = results_of(with_one_nonbinary(), "y ~ gender + time", se=errors)
    for pair in results["pairwise"]:
        assert pair["estimate"] is not None
        assert (pair["se"] is None) == (pair["p"] is None) == ("nonbinary" in (pair["level"], pair["versus"]))
    assert [(test["df"], test.get("df_untested")) for test in results["terms"]] == [(1, 1), (2, None)]
    assert results["rank"]["lone_cells"] == [{"gender": "nonbinary"}]


def test_a_term_is_tested_on_what_remains_and_says_so():
    frame = with_one_nonbinary()
    report = report_of(frame, {"formula": "y ~ gender", **BY_PERSON}, report={"detail": "full"})
    [test] = report.results["models"]["main"]["terms"]
    people = frame.groupby(["gender", "person"]).y.mean()
    assert test["statistic"] == pytest.approx(stats.ttest_ind(people["man"], people["woman"]).statistic ** 2)
    assert re.search(r"Leaving aside the nonbinary group, mean y did not differ [^.]* F\(1, 18\)", report.text)
    assert "approximate Hotelling F tests" in report.text
    assert "There was only one cluster (person) for the nonbinary group" in report.text
    assert "rests on a single cluster" in report.notes("main.table.tests")
    assert not re.search(SLIPS, report.text)


@pytest.mark.parametrize("errors", ["HC0", "HC1", "HC2", "HC3", "welch"])
def test_what_rests_on_one_row_has_no_test(errors):
    frame = with_one_nonbinary().query("time == 't0'")
    results = results_of(frame, "y ~ gender", se=errors)
    assert [pair["p"] is None for pair in results["pairwise"]] == [True, False, True]
    assert [mean["se"] is None for mean in results["means"]] == [False, True, False]
    assert results["terms"][0]["p"] == pytest.approx(results["pairwise"][1]["p"])


def test_one_treated_cluster_leaves_the_treatment_untested():
    _, frame = repeated(20, 4)
    report = report_of(frame.assign(arm=np.where(frame.person == 3, "new", "old")), {"formula": "y ~ arm", **BY_PERSON})
    assert report.results["models"]["main"]["terms"][0]["p"] is None
    assert "The data could not test arm." in report.text
    assert "significant" not in report.under("Pairwise Comparisons")


@pytest.mark.parametrize("model", [{"formula": "y ~ a + b"}, {"formula": "y ~ a * x"}])
def test_welch_needs_a_mean_for_each_cell(model):
    with pytest.raises(InputError, match=r"model of factors alone.*HC3"):
        results_of(simulated(0), **model, se="welch")


def test_welch_is_for_a_continuous_outcome():
    with pytest.raises(InputError, match="continuous outcome"):
        results_of(simulated(0, family="poisson"), "y ~ a", family="poisson", se="welch")


def test_the_report_names_welch_s_methods():
    report = report_of("insect_sprays", {"formula": "count ~ spray", "se": "welch"})
    assert "Welch’s F(5, 30.04) = 36.07" in report.text  # R's oneway.test
    assert "tested by Welch’s F tests" in report.text
    assert "Games and Howell’s" in report.text
    assert "Tukey" not in report.text


def test_cr2_past_its_limit_is_refused_with_the_way_out():
    frame = pd.DataFrame({"a": [f"a{each % 210}" for each in range(2100)], "person": np.arange(2100) % 401})
    with pytest.raises(InputError, match=r"past the limit.*type: CR1"):
        results_of(frame.assign(y=np.sin(frame.index)), "y ~ a", **BY_PERSON)


def test_a_gross_outlier_of_low_leverage_is_named_and_left_out():
    frame = simulated(0, 400)
    frame.loc[7, "y"] += 60
    frame.loc[7, ["x", "z"]] = frame[["x", "z"]].mean()
    results = results_of(frame, "y ~ x + z + c")
    without = results_of(frame.drop(7), "y ~ x + z + c")
    [row] = check_of(results, "outlier")["rows"]
    assert check_of(results, "outlier")["statistic"] > 40
    [again] = [each for each in results["sensitivity"] if each["method"] == "without_rows"]
    assert again["rows"] == [row]
    assert again["changes"]
    for change in again["changes"]:
        assert change["p"] == pytest.approx(without[change["table"]][change["index"]]["p"])


def test_influence_is_judged_by_the_dispersion_that_was_found():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": list("ABC") * 20, "y": random.poisson(200 * random.gamma(3, 1 / 3, 60))})
    poisson, quasi = (results_of(frame, "y ~ a", family=family) for family in ("poisson", "quasipoisson"))
    assert check_of(poisson, "influence")["statistic"] == pytest.approx(check_of(quasi, "influence")["statistic"])
    assert check_of(poisson, "influence")["rows"] == check_of(poisson, "outlier")["rows"] == []


@pytest.mark.parametrize(
    ("outcome", "advised"),
    [
        (lambda counts: counts, True),
        (lambda counts: counts.clip(0, 1), False),
        (lambda counts: counts.clip(1, 7), False),
        (lambda counts: counts.clip(0, 10), False),
        (lambda counts: (counts * 10).clip(0, 100), False),
    ],
    ids=["counts", "0 or 1", "1 to 7", "0 to 10", "0 to 100"],
)
def test_a_count_model_is_advised_for_counts_alone(outcome, advised):
    counts = np.random.default_rng(0).poisson(np.tile([0.3, 0.6, 2, 9], 60))
    frame = {"a": list("ABCD") * 60, "y": outcome(counts)}
    report = report_of(frame, {"formula": "y ~ a", "family": "gaussian"}, report={"detail": "full"})
    assert ("count model" in report.text) == advised

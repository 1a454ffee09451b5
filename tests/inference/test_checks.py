"""Each check sees the fault that it is for, and stays quiet on data that meets the assumptions."""

import numpy as np
import pandas as pd
import pytest
from analysing import check_of, plan_of, results_of, simulated
from scipy import stats
from statsmodels.formula.api import glm, ols
from statsmodels.genmod.families import Binomial

from catreport.fit.fitted import fit_model


def noise(frame):
    return np.random.default_rng(1).normal(size=len(frame))


FAULTS = {
    "breusch_pagan": ("gaussian", lambda frame: noise(frame) * np.where(frame.a == "a1", 3, 1)),
    "shapiro_wilk": ("gaussian", lambda frame: np.exp(noise(frame))),
    "influence": ("gaussian", lambda frame: frame.y + 200 * (frame.x == frame.x.max())),
    "missing_interaction": ("gaussian", lambda frame: frame.y + 3 * ((frame.a == "a1") & (frame.b == "b2"))),
    "dispersion": ("poisson", lambda frame: frame.y * 3),
    "excess_zeros": ("poisson", lambda frame: frame.y * (noise(frame) > -0.5)),
    "proportional_odds": ("ordinal", lambda frame: np.where((frame.a == "a1") & (noise(frame) > -1), 1, frame.y)),
}


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.quick
def test_a_planted_fault_is_found(name):
    family, spoil = FAULTS[name]
    frame = simulated(0, 400, family)
    clean, spoilt = (results_of(each, "y ~ a + b + x", family=family) for each in (frame, frame.assign(y=spoil(frame))))
    assert (check_of(clean, name)["failed"], check_of(spoilt, name)["failed"]) == (False, True)


@pytest.mark.parametrize(("pair", "effect"), [(["a", "x"], "(a == 'a1') * x / 4"), (["x", "z"], "x * z / 10")])
def test_a_missing_interaction_with_a_number_names_the_pair(pair, effect):
    frame = simulated(0, 400)
    check = check_of(
        results_of(frame.assign(y=frame.y + frame.eval(effect)), "y ~ a + b + x + z"), "missing_interaction"
    )
    assert (check["failed"], check["subjects"]) == (True, pair)


@pytest.mark.parametrize("seed", range(10))
def test_a_planted_curve_is_found_and_clean_data_fails_only_where_a_refit_would(seed):
    frame = simulated(seed, 400)
    bent = frame.assign(y=frame.y + ((frame.x - 50) / 10) ** 2)
    clean, spoilt = (check_of(results_of(each, "y ~ a + b + x"), "curvature")["failed"] for each in (frame, bent))
    by_chance = ols("y ~ a + b + x + I(x**2)", frame).fit().pvalues.iloc[-1] < 0.01
    assert (clean, spoilt) == (by_chance, True)


def test_curvature_beside_a_lone_line_is_what_the_square_would_explain():
    frame = simulated(0, 80)
    line, curve = (np.polyfit(frame.x, frame.y, degree, full=True)[1][0] for degree in (1, 2))
    assert check_of(results_of(frame, "y ~ x"), "curvature")["size"] == pytest.approx(1 - curve / line)


@pytest.mark.parametrize("formula", ["y ~ a + x + z", "y ~ a * z + x", "y ~ 0 + x + z"])
def test_curvature_beside_correlated_terms_is_what_a_refit_with_the_square_gains(formula):
    frame = simulated(0, 120)
    bend = ((frame.x - 50) / 10) ** 2
    # Two values of z leave it no square of its own. Both it and a take up part of the bend.
    frame = frame.assign(y=frame.y + bend, z=1.5 * (bend + noise(frame) > 1), a=frame.a.where(bend < 2, "a0"))
    line, curve = (ols(formula + more, frame).fit().ssr for more in ("", " + I(x**2)"))
    check = check_of(results_of(frame, formula, {"z": {"type": "numeric"}}), "curvature")
    assert (check["subjects"], check["df"], check["size"]) == (["x"], 1, pytest.approx(1 - curve / line))


@pytest.mark.parametrize("rows", [400, 120_000])
def test_an_s_that_no_square_can_see_is_what_a_refit_with_bends_at_the_quartiles_gains(rows):
    frame = pd.DataFrame({"x": np.linspace(-3, 3, rows + 1)})
    frame["y"] = 3 * np.tanh(2 * frame.x) + noise(frame)
    bends = " + I(x**2) + I(abs(x + 1.5)) + I(abs(x)) + I(abs(x - 1.5))"
    line, bent = (ols("y ~ x" + more, frame).fit().ssr for more in ("", bends))
    check = check_of(results_of(frame, "y ~ x"), "curvature")
    assert (check["failed"], check["df"], check["size"]) == (True, 4, pytest.approx(1 - bent / line))


def test_collinear_terms_are_named():
    frame = simulated(0)
    check = check_of(results_of(frame.assign(z=frame.x + noise(frame)), "y ~ a + x + z"), "collinearity")
    assert check["subjects"] == ["x", "z"]


def test_a_slight_departure_in_a_large_sample_raises_no_alarm():
    frame = simulated(0, 60_000)
    skewed = (noise(frame) + 0.05 * noise(frame) ** 2) * np.where(frame.a == "a1", 1.1, 1)
    results = results_of(frame.assign(y=skewed), "y ~ a + x")
    for name in ("breusch_pagan", "jarque_bera"):
        assert check_of(results, name)["p"] < 0.001
        assert not check_of(results, name)["failed"]


@pytest.mark.parametrize("family", ["binomial", "poisson", "negative_binomial", "ordinal"])
def test_quantile_residuals_are_standard_normal_and_seeded(family):
    plan = plan_of(simulated(0, 3000, family), "y ~ a + b + c + x", family=family)
    first, second = (fit_model(plan).diagnosis.residuals.plain for _ in range(2))
    assert stats.kstest(first, "norm").pvalue > 0.05
    assert np.array_equal(first, second)


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson"])
def test_at_most_one_clean_report_in_twenty_flags_a_changed_conclusion(family):
    reports = [results_of(simulated(seed, 80, family), "y ~ a + b + c + x", family=family) for seed in range(100)]
    assert sum(any(again["changes"] for again in report["sensitivity"]) for report in reports) <= 5


def test_a_conclusion_that_hangs_on_one_row_is_reported_with_the_refit():
    x, y = np.append(np.arange(30) / 10, 40), np.append(np.sin(np.arange(30) * 2), 12)
    results = results_of({"x": x, "y": y}, "y ~ x")
    [again], refit = results["sensitivity"], stats.linregress(x[:-1], y[:-1])
    assert (again["method"], check_of(results, "influence")["rows"]) == ("without_rows", [32])
    assert [(change["table"], change["p"]) for change in again["changes"]] == [
        ("terms", pytest.approx(refit.pvalue)),
        ("marginal_slopes", pytest.approx(refit.pvalue)),
    ]


@pytest.mark.parametrize(("factor", "level"), [("a", "a1"), ("c", "c0")])
def test_odds_that_are_not_proportional_are_traced_to_their_term(factor, level):
    frame = simulated(0, 600, "ordinal")
    middling = (frame[factor] == level) & (np.random.default_rng(1).random(600) < 0.6)
    results = results_of(frame.assign(y=frame.y.mask(middling, 1)), "y ~ a + c + x", family="ordinal")
    assert check_of(results, "proportional_odds")["subjects"] == [factor]


def test_curvature_in_a_logistic_model_is_raos_test_allowing_for_overdispersion():
    frame = simulated(0, 300, "binomial")
    line = glm("y ~ a + x", frame, family=Binomial()).fit()
    rao = line.score_test(exog_extra=((frame.x - 50) ** 2).to_numpy()[:, None], observed=False).statistic
    check = check_of(results_of(frame, "y ~ a + x", family="binomial"), "curvature")
    assert check["statistic"] == pytest.approx(
        float(np.squeeze(rao)) / max(line.pearson_chi2 / line.df_resid, 1), rel=1e-5
    )


def test_events_that_end_a_follow_up_are_not_called_overdispersed():
    random = np.random.default_rng(0)
    arm, onset = np.repeat(["a", "b"], 300), random.exponential(30, 600)
    frame = pd.DataFrame({"arm": arm, "time": onset.clip(max=5), "y": (onset < 5) * 1})
    assert ((frame.y - frame.time / 30) ** 2 / (frame.time / 30)).mean() > 2  # as Pearson's χ² would have it
    results = results_of(frame, "y ~ arm + offset(log(time))", family="poisson")
    assert "dispersion" not in [check["name"] for check in results["checks"]]
    assert "quasipoisson" not in [each["method"] for each in results["sensitivity"]]


def test_groups_whose_curves_bend_in_opposite_ways_lack_an_interaction():
    x, sign = np.tile(np.linspace(-1, 1, 40), 2), np.repeat([1, -1], 40)
    noise = np.random.default_rng(0).normal(0, 0.3, 80)
    frame = pd.DataFrame({"x": x, "arm": np.repeat(["a", "b"], 40), "y": sign * x**2 + noise})
    check = check_of(results_of(frame, "y ~ arm + x + I(x^2)"), "missing_interaction")
    shared = np.column_stack([np.ones(80), sign, x, x**2])
    less, more = (np.linalg.lstsq(each, frame.y)[1][0] for each in (shared, np.c_[shared, sign * x, sign * x**2]))
    assert check["failed"] and check["df"] == 2 and check["size"] == pytest.approx(1 - more / less)


def test_groups_that_vary_unequally_on_one_occasion_fail_though_their_totals_are_alike():
    draws = np.random.default_rng(0).normal(size=(2, 200, 2)) * np.array([[[1, 2]], [[2, 1]]])
    frame = pd.DataFrame({"person": np.arange(400).repeat(2), "time": ["pre", "post"] * 400, "y": draws.ravel()})
    frame["arm"] = np.repeat(["a", "b"], 400)
    check = check_of(results_of(frame, "y ~ arm * time", dataset={"id": "person"}, within=["time"]), "breusch_pagan")
    assert check["failed"] and check["size"] == pytest.approx(2, rel=0.15)

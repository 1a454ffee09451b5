"""catreport's own imputations, on data whose truth is known. benchmarks/imputation_coverage.py has their coverage."""

import numpy as np
import pandas as pd
import pytest
from analysing import column, plan_of, results_of
from stacks import with_gaps

from catreport.errors import InputError

FEW = {"copies": 3}


def gap_values(plan, name):
    sample = plan.sample
    own = [copy.variables[name] for copy in sample.copies]
    return np.array([getattr(each, "codes", getattr(each, "values", None))[sample.gaps[name]] for each in own])


@pytest.mark.parametrize("using", [[], ["proxy"]])
def test_an_interaction_is_recovered_where_the_complete_cases_are_biased(using):
    frame, truth = with_gaps(12_000), [0, 0.5, 0.5, 0.8]
    imputed = results_of(frame, "y ~ arm * x", impute={"copies": 2, "using": using})
    assert column(imputed["coefficients"], "estimate") == pytest.approx(truth, abs=0.06)
    assert imputed["n"] == 12_000 and imputed["n_dropped"] == 0
    assert column(results_of(frame, "y ~ arm * x")["coefficients"], "estimate") != pytest.approx(truth, abs=0.1)


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson", "quasipoisson", "negative_binomial", "ordinal"])
def test_a_curve_is_recovered_in_every_family(family):
    random = np.random.default_rng(1)
    x = random.normal(size=6_000)
    signal = 0.3 * x - 0.4 * x**2
    latent, counts = signal + random.logistic(size=len(x)), random.poisson(np.exp(1 + signal))
    y = {"gaussian": latent, "binomial": latent > 0, "ordinal": np.digitize(latent, [-1, 0.5])}.get(family, counts)
    frame = pd.DataFrame({"x": x, "y": y * 1.0}).mask(random.random((len(x), 2)) < [0.4, 0.1])
    results = results_of(frame, "y ~ x + I(x^2)", {"y": {"range": [-99, 99]}}, family=family, impute={"copies": 2})
    assert column(results["coefficients"][-2:], "estimate") == pytest.approx([0.3, -0.4], abs=0.08)


def test_the_draws_are_proper():
    # With only outcomes missing, infinitely many copies give the error of the observed rows.
    frame = pd.DataFrame({"y": np.random.default_rng(0).normal(size=120), "id": range(120)})
    frame.loc[40:, "y"] = np.nan
    [mean] = results_of(frame, "y ~ 1", impute={"copies": 400})["coefficients"]
    assert mean["se"] == pytest.approx(frame.y.sem(), rel=0.1)
    assert mean["fmi"] == pytest.approx(2 / 3, abs=0.06)


def test_robust_errors_keep_each_groups_own_variance():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"g": ["a", "b"] * 1000, "y": random.normal(0, [1, 4] * 1000)})
    frame.loc[1000:, "y"] = np.nan
    drawn = gap_values(plan_of(frame, "y ~ g", se="welch", impute=FEW), "y")
    assert [drawn[:, ::2].std(), drawn[:, 1::2].std()] == pytest.approx([1, 4], rel=0.12)


def test_a_predictor_that_nearly_determines_the_outcome_is_found():
    random = np.random.default_rng(0)
    x = random.normal(size=1_000)
    frame = pd.DataFrame({"x": np.where(np.arange(1_000) % 4, x, np.nan), "y": x + random.normal(0, 0.05, 1_000)})
    assert results_of(frame, "y ~ x", impute=FEW)["fit"]["sigma"] == pytest.approx(0.05, rel=0.15)


def test_imputed_values_are_possible_ones():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"dose": random.lognormal(size=200), "time": random.integers(1, 30, 200) * 1.0})
    frame["y"] = random.poisson(frame.time * frame.dose**0.3) * 1.0
    gapped = frame.mask(random.random(frame.shape) < 0.2)
    plan = plan_of(gapped, "y ~ log(dose) + offset(log(time))", family="poisson", impute=FEW)
    assert all(np.isin(gap_values(plan, name), gapped[name]).all() for name in ("dose", "time"))
    assert gap_values(plan, "y").min() >= 0 and not (gap_values(plan, "y") % 1).any()
    plan = plan_of(gapped.assign(of=100), "time ~ dose", family="binomial", trials="of", impute=FEW)
    assert 0 <= gap_values(plan, "time").min() <= gap_values(plan, "time").max() <= 100
    assert gap_values(plan_of(gapped, "sqrt(dose) ~ log(time)", impute=FEW), "dose").min() >= 0


def test_an_empty_cell_stays_empty():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": ["p", "p", "q"] * 40, "b": ["u", "v", "u"] * 40, "y": random.normal(size=120)})
    frame.loc[:40, "b"] = None
    assert results_of(frame, "y ~ a * b", impute={"copies": 10})["rank"]["empty_cells"] == [{"a": "q", "b": "v"}]


def test_the_draws_depend_on_the_seed_and_not_on_the_coding():
    def errors(seed=0, **options):
        return column(results_of(with_gaps(), "y ~ arm * x", impute=FEW | {"seed": seed}, **options)["pairwise"], "se")

    assert errors(coding={"arm": "sum"}, references={"arm": "drug"}) == pytest.approx(errors(), rel=1e-9)
    assert errors(seed=1) != pytest.approx(errors(), rel=1e-3)


def test_nothing_is_imputed_where_the_model_lacks_nothing():
    frame = with_gaps().assign(z=np.arange(300) / 7)
    assert results_of(frame, "proxy ~ z", impute={"using": ["x"]}) == results_of(frame, "proxy ~ z")


@pytest.mark.parametrize(
    ("formula", "dataset", "options", "words"),
    [
        ("y ~ x", {"id": "pair"}, {}, "cannot respect that the id 'pair' repeats.*`imputation`"),
        ("y ~ x", {"id": "pair"}, {"se": "classical"}, "cannot respect that the id 'pair' repeats"),
        ("y ~ x + (1 | pair)", {}, {}, "cannot respect the random terms"),
        ("y ~ x", {}, {"se": {"cluster": "pair"}}, "cannot respect clusters"),
        ("y ~ x", {"survey": {"weights": "pair"}}, {}, "cannot respect the `survey`"),
        ("y ~ x", {"frequency": "pair"}, {}, "needs a row for each"),
        ("y ~ x + unseen", {}, {}, "'y' cannot be imputed in row .*no row like it has an outcome .unseen = lost"),
        ("y ~ x", {}, {"subset": {"unseen": ["lost"]}}, "'y' is missing in every row"),
        ("y ~ x", {}, {"impute": {"using": ["double"]}}, "with any columns under `using`.*perfect fit"),
    ],
)
def test_what_cannot_be_imputed_is_refused(formula, dataset, options, words):
    frame = with_gaps().assign(pair=np.arange(300) // 2 + 1)
    frame = frame.assign(unseen=np.where(frame.y.isna(), "lost", "seen"), double=2 * frame.y)
    with pytest.raises(InputError, match=words):
        results_of(frame, formula, dataset=dataset, **{"impute": FEW} | options)


def test_an_outcome_stays_within_its_declared_range():
    drawn = gap_values(plan_of(floored(), "y ~ x", {"y": {"range": [-1, 9]}}, impute=FEW), "y")
    assert drawn.min() == -1


def floored():
    frame = with_gaps()
    return frame.assign(y=frame.y.clip(lower=-1))


def test_a_stand_in_is_not_taken_for_too_many_successes():
    frame = pd.DataFrame({"g": ["a", "b"] * 6, "of": [1] + [9] * 11, "y": [np.nan, *range(2, 9), 3, 4, 5, 6]})
    assert set(gap_values(plan_of(frame, "y ~ g", family="binomial", trials="of", impute=FEW), "y").ravel()) <= {0, 1}

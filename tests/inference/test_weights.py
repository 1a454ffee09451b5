"""Frequencies, precisions and surveys. R's values are printed by surveys.R."""

import numpy as np
import pandas as pd
import pytest
from analysing import DATA, SCHEMES, analysed, check_of, column, plan_of, results_of
from loading import loaded

from catreport.coding.planning import plan_model
from catreport.data.sampling import draw_sample
from catreport.data.splitting import split
from catreport.errors import InputError

R = {
    "clustered": [-85.405318, -52.975363, -3.551081, 25.332533, 16.705838, 0.19975189],
    "domain": [-80.855634, -68.273639, -3.4810806, 20.634999, 28.366625, 0.37369975],
    "binomial": [-1.5312379, -1.1528431, -0.0019140026, 0.5713064, 0.53987901, 0.0058425675],
    "poisson": [-0.43480731, -0.11425156, 0.013823733, 0.28503996, 0.097199347, 0.0031635954],
    "ordinal": [-2.9769693, -2.0924227, -0.13117187, 1.188377, 0.72702479, 0.019712286],
    "stratified": [-83.660537, -55.324686, -3.5214822, 24.760161, 19.096074, 0.20365831],
    "jackknife": [-83.660537, -55.324686, -3.5214822, 28.192062, 22.115915, 0.2169932],
    "fay": [-1.5859925, -0.94338612, -0.00034037652, 0.71626032, 0.57336261, 0.0072562885],
    "fay_ordinal": [-3.1609883, -2.3849914, -0.13389802, 1.2416685, 0.98414658, 0.023758674],
    "precision": [-83.660537, -55.324686, -3.5214822, 16.457814, 10.906452, 0.14700616],
}
SCHOOLS = pd.read_csv(DATA / "school_districts.csv").assign(
    band=lambda each: pd.cut(each.api00, [0, 600, 700, 1000], labels=["low", "fair", "top"]),
    met=lambda each: each.awards == "Yes",
    half=lambda each: each.district % 2,
    uneven=lambda each: each.weight * (1 + each.meals % 3),
)
PLACE = SCHOOLS.district.rank(method="dense").astype(int).to_numpy()
SCHOOLS = SCHOOLS.assign(
    **{f"j{r}": SCHOOLS.uneven * (r != PLACE) * 15 / 14 for r in range(1, 16)},
    **{f"f{r}": SCHOOLS.uneven * (1 + 0.7 * (-1.0) ** np.bitwise_count(PLACE & r)) for r in range(16)},
)
TYPES = {"type": {"levels": ["elementary", "high", "middle"]}, "band": {"levels": ["low", "fair", "top"]}}
CLUSTERED = {"weights": "weight", "clusters": "district", "population": "districts"}
JACKKNIFE = {"weights": "uneven", "replicates": {"columns": "j1..j15", "method": "jackknife"}}
FAY = {"weights": "uneven", "replicates": {"columns": "f0..f15", "method": "brr", "fay": 0.3}}
CASES = {
    "clustered": ("api00", CLUSTERED, {}),
    "domain": ("api00", CLUSTERED, {"subset": {"awards": ["Yes"], "meals": {"min": 31}}}),
    "binomial": ("met", CLUSTERED, {"family": "binomial"}),
    "poisson": ("ell", CLUSTERED, {"family": "poisson"}),
    "ordinal": ("band", CLUSTERED, {"family": "ordinal"}),
    "stratified": ("api00", {"weights": "uneven", "clusters": "district", "strata": "half"}, {}),
    "jackknife": ("api00", JACKKNIFE, {}),
    "fay": ("met", FAY, {"family": "binomial"}),
    "fay_ordinal": ("band", FAY, {"family": "ordinal"}),
    "precision": ("api00", None, {"precision": "uneven"}),
}


@pytest.mark.parametrize("name", CASES)
def test_estimates_and_errors_are_rs(name):
    outcome, survey, options = CASES[name]
    results = results_of(SCHOOLS, f"{outcome} ~ type + meals", TYPES, dataset={"survey": survey}, **options)
    rows = results["coefficients"][-3:]
    # svyolr differentiates numerically.
    tolerance = 2e-3 if "ordinal" in name else 1e-4
    assert [row[key] for key in ("estimate", "se") for row in rows] == pytest.approx(R[name], rel=tolerance)


def test_a_surveys_descriptives_are_weighted_and_its_counts_are_not():
    results = results_of(SCHOOLS, "api00 ~ type", TYPES, dataset={"survey": JACKKNIFE})
    for row in results["means"]:
        own = SCHOOLS[SCHOOLS.type == row["levels"]["type"]]
        mean = np.average(own.api00, weights=own.uneven)
        assert (row["observed"]["n"], row["observed"]["mean"], row["estimate"]) == pytest.approx((len(own), mean, mean))
    assert not {"loglik", "aic", "r2"} & results["fit"].keys()
    assert results["method"]["survey"]["df"] == 14


@pytest.mark.parametrize(
    ("outcome", "family", "options"),
    [
        ("api00", "gaussian", {}),
        ("ell", "gaussian", {}),
        ("ell", "gaussian", {"terms": "type * kind", "se": "welch"}),
        ("ell", "gaussian", {"terms": "0 + meals + type", "se": "HC3"}),
        ("api00", "gaussian", {"precision": "uneven"}),
        ("api00", "gaussian", {"se": {"cluster": "district"}}),
        ("api00", "gaussian", {"terms": "type + meals + (1 | district)"}),
        ("ell", "gaussian", {"terms": "meals + (1 + meals | district)", "df": "kenward_roger", "coding": {}}),
        ("met", "binomial", {"terms": "type + meals + (1 | district)"}),
        ("ell", "binomial", {"terms": "type + (1 | district) + (1 | district:kind)", "trials": "out_of"}),
        ("ell", "poisson", {"terms": "type + meals + (1 | district)"}),
        ("met", "binomial", {"terms": "type + meals + ell"}),
        ("met", "binomial", {"terms": "type + meals", "se": {"cluster": "district", "type": "CR1"}}),
        ("ell", "binomial", {"trials": "out_of"}),
        ("ell", "poisson", {}),
        ("ell", "negative_binomial", {}),
        ("band", "ordinal", {}),
        ("band", "ordinal", {"se": "HC1"}),
    ],
)
def test_frequencies_give_what_the_expanded_rows_give(outcome, family, options):
    tallied = SCHOOLS.assign(times=SCHOOLS.meals % 4, out_of=SCHOOLS.ell + 20, kind=SCHOOLS.awards)
    options = {"family": family, "coding": {"type": "weighted_sum"}, "scale": {"meals": "sd"}} | options
    formula = f"{outcome} ~ {options.pop('terms', 'type * meals + kind')}"
    options |= {} if "meals" in formula else {"scale": {}}
    plan = plan_of(tallied, formula, TYPES, dataset={"frequency": "times"}, **options)
    assert len(plan.sample.rows) == (tallied.times > 0).sum()
    short, long = (
        analysed(plan),
        analysed(plan_of(tallied.loc[tallied.index.repeat(tallied.times)], formula, TYPES, **options)),
    )
    assert short["results"]["n"] == tallied.times.sum()
    for each in (short, long):  # rounding decides the order of tied residuals
        each["plots"]["points"]["normal_quantile"].sort()
    assert leaves(short) == {
        path: pytest.approx(leaf, rel=1e-5, abs=1e-7) if isinstance(leaf, float) else leaf
        for path, leaf in leaves(long).items()
    }


@pytest.mark.parametrize("family", ["gaussian", "binomial"])
def test_a_mixed_model_of_a_billion_cases_finds_the_groups_own_spread(family):
    # With so many cases each group's level is known.
    levels = np.linspace(-1, 1, 9)
    frame = pd.DataFrame(np.indices((9, 2, 2)).reshape(3, -1).T, columns=["g", "x", "y"])
    level = levels[frame.g]
    chance = 0.4 + 0.2 * level + 0.1 * frame.x if family == "gaussian" else 1 / (1 + np.exp(-level - 0.1 * frame.x))
    frame["n"] = (np.where(frame.y, chance, 1 - chance) * 1e8).round()
    results = results_of(frame, "y ~ x + (1 | g)", dataset={"frequency": "n"}, family=family)
    assert results["coefficients"][1]["estimate"] == pytest.approx(0.1, rel=1e-4)
    expected = 0.2 * levels.std(ddof=1) if family == "gaussian" else levels.std()
    assert results["random"][0]["sd"] == pytest.approx(expected, rel=1e-3)


def leaves(tree, path=""):
    """Every value by its path, apart from those that speak of the file's rows."""
    if not isinstance(tree, dict | list | tuple):
        return {path: tree}
    branches = tree.items() if isinstance(tree, dict) else enumerate(tree)
    kept = [(key, each) for key, each in branches if key not in ("rows", "lone_row", "tallied_in", "weightless")]
    return {at: leaf for key, each in kept for at, leaf in leaves(each, f"{path}/{key}").items()}


def test_billions_of_cases_take_no_memory():
    table = {"g": ["a", "a", "b", "b"], "y": [0, 1, 0, 1], "n": [4e9, 1e9, 2e9, 3e9]}
    results = results_of(table, "y ~ g", dataset={"frequency": "n"}, family="binomial")
    row = results["coefficients"][1]
    assert results["n"] == 10**10 and not any(check["failed"] for check in results["checks"])
    assert (row["estimate"], row["se"]) == pytest.approx((np.log(6), np.sqrt(sum(1 / n for n in table["n"]))), rel=1e-6)
    shape = check_of(results_of(table, "y ~ g", dataset={"frequency": "n"}, family="gaussian"), "jarque_bera")
    errors, shares = np.array([-0.2, 0.8, -0.6, 0.4]), np.array([0.4, 0.1, 0.2, 0.3])
    assert shape["size"] == pytest.approx(shares @ errors**3 / (shares @ errors**2) ** 1.5)


def changed(name, value):
    return SCHOOLS.assign(**{name: SCHOOLS[name].mask(SCHOOLS.index == 5, value)})


@pytest.mark.parametrize(
    ("frame", "dataset", "options", "words"),
    [
        (changed("weight", -1), {"survey": CLUSTERED}, {}, "'weight' is -1 in row 7"),
        (changed("weight", np.nan), {"survey": CLUSTERED}, {}, "'weight' is missing in row 7"),
        (changed("weight", -1), {}, {"precision": "weight"}, "'weight' is -1 in row 7"),
        (SCHOOLS, {"frequency": "weight"}, {}, "33.847 in row 2.*A frequency is whole"),
        (changed("meals", 2e11), {"frequency": "meals"}, {}, "the limit is 100,000,000,000"),
        (SCHOOLS.assign(districts=14), {"survey": CLUSTERED}, {}, "the population cannot have fewer"),
        (changed("half", 2), {"survey": {"weights": "weight", "strata": "half"}}, {}, "row 7 has only one cluster"),
        (SCHOOLS, {"survey": FAY | {"weights": "half"}}, {}, "must already hold the sampling weight"),
        (SCHOOLS, {"survey": CLUSTERED, "frequency": "meals"}, {}, "cannot combine `frequency` with `survey`"),
        (SCHOOLS, {"survey": CLUSTERED}, {"precision": "weight"}, "Keep one kind of weight"),
        (SCHOOLS, {"survey": CLUSTERED}, {"se": "HC3"}, "come from the design"),
    ],
)
def test_bad_weights_are_refused(frame, dataset, options, words):
    with pytest.raises(InputError, match=words):
        results_of(frame, "api00 ~ type", dataset=dataset, **options)


def test_an_outlier_of_several_cases_is_named_once():
    frame = changed("api00", 3000).assign(times=2)
    results = results_of(frame, "api00 ~ type", {"api00": {"range": [0, 5000]}}, dataset={"frequency": "times"})
    assert check_of(results, "outlier")["rows"] == [7]


@pytest.mark.parametrize(("outcome", "family"), [("api00", "gaussian"), ("met", "binomial"), ("ell", "poisson")])
def test_a_group_that_one_replicate_drops_has_no_error_and_the_others_keep_theirs(outcome, family):
    frame = SCHOOLS.assign(type=SCHOOLS.type.mask(SCHOOLS.district == 716, "own"))
    options = {"dataset": {"survey": JACKKNIFE}, "family": family}
    errors = column(results_of(frame, f"{outcome} ~ type", **options)["coefficients"], "se")
    others = results_of(frame, f"{outcome} ~ type", subset={"type": ["elementary", "high", "middle"]}, **options)
    assert errors[:3] == pytest.approx(column(others["coefficients"], "se"), rel=1e-5)
    assert np.isnan(np.array(errors, float)[3])


def test_a_group_of_for_each_is_a_domain():
    frame = SCHOOLS.assign(part=np.where((SCHOOLS.awards == "Yes") & (SCHOOLS.meals > 30), "in", "out"))
    keys = {"survey": CLUSTERED, "variables": TYPES}
    config, data = loaded(frame, {"main": {"formula": "api00 ~ type + meals"}}, keys, for_each="part")
    spec = config.models["main"]
    sample = draw_sample(dict(split(data, "part"))["in"], "main", spec)
    rows = analysed(plan_model("main", sample, spec, SCHEMES, 0.05))["results"]["coefficients"][1:]
    assert [row[key] for key in ("estimate", "se") for row in rows] == pytest.approx(R["domain"], rel=1e-4)

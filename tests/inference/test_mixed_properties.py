"""What holds of every mixed model and repeated-measures ANOVA, by algebra. The data are simulated."""

import numpy as np
import pandas as pd
import pytest
from analysing import check_of, column, results_of
from loading import refused
from repeating import LEVELS, trials, without_variation
from scipy import stats

SCHEMES = ["treatment", "sum", "helmert", "successive", "polynomial", "simple"]
ID = {"id": "g"}


def recoded(seed, formula):
    random, factors = np.random.default_rng(seed), [name for name in LEVELS if f" {name} " in f"{formula} "]
    return {
        "coding": {name: str(random.choice(SCHEMES)) for name in factors},
        "references": {name: str(random.choice(LEVELS[name]["levels"])) for name in factors},
    }


def assert_alike(one, other, fields, rtol=1e-5):
    for table, names in fields.items():
        for name in names.split():
            np.testing.assert_allclose(column(one[table], name), column(other[table], name), rtol=rtol, err_msg=name)


FINDINGS = {"terms": "statistic df df_resid p", "pairwise": "se df p", "means": "ci_low", "slopes": "se df"}
MODELS = [
    ("y ~ a * c + ( a | g)", {}),
    ("y ~ a * b + x + ( a + x | g) + (1 | item)", {"df": "kenward_roger"}),
    ("y ~ a * x + c + ( a + x || g)", {"estimation": "ml"}),
    ("y ~ a * c + (1 | g/a)", {"anova": 2}),
    ("y ~ x + (0 + a | g)", {}),
    ("event ~ a + c + (1 | g)", {"family": "binomial"}),
    ("count ~ a * b + ( a | g)", {"family": "poisson"}),
    ("y ~ a * b * c", {"within": ["a", "b"], "dataset": ID}),
]


@pytest.mark.parametrize(("seed", "model"), list(enumerate(MODELS)))
def test_no_coding_reference_or_row_order_changes_a_finding(seed, model):
    formula, options = model
    frame = trials(seed, kept=0.95)
    plain = results_of(frame, formula, LEVELS, **options)
    other = results_of(frame.sample(frac=1, random_state=seed), formula, LEVELS, **options, **recoded(seed, formula))
    assert_alike(plain, other, FINDINGS, 1e-4)
    assert all(
        value is plain["fit"][key] or value == pytest.approx(plain["fit"][key], rel=1e-4)
        for key, value in other["fit"].items()
    )


@pytest.mark.parametrize("anova", [2, 3])
@pytest.mark.parametrize("df", ["satterthwaite", "kenward_roger"])
def test_the_order_of_the_levels_changes_no_term_test(df, anova):
    frame, turned = (
        trials(1),
        {name: {"levels": [*own["levels"][1:], own["levels"][0]]} for name, own in LEVELS.items()},
    )
    one, other = (results_of(frame, "y ~ a * c + (a | g)", each, df=df, anova=anova) for each in (LEVELS, turned))
    assert_alike(one, other, {"terms": "statistic df_resid"})


@pytest.mark.parametrize("moved", [lambda x: x + 2000, lambda x: x * 1e9, lambda x: (x - 1e4) * 1e-7])
@pytest.mark.parametrize("name", ["x", "y"])
def test_no_unit_or_origin_changes_a_test(name, moved):
    frame = trials(2)
    one, other = (
        results_of(each, "y ~ a * x + (x | g)") for each in (frame, frame.assign(**{name: moved(frame[name])}))
    )
    assert_alike(one, other, {"terms": "statistic df_resid", "slopes": "p"})
    assert other["fit"]["icc"] == pytest.approx(one["fit"]["icc"], rel=1e-5)


def test_random_effects_are_given_under_the_coding():
    frame = trials(3)
    cells = results_of(frame, "y ~ a + (0 + a | g)", LEVELS)["random"]
    sds, correlations = column(cells, "sd"), np.eye(3)
    for index, row in enumerate(cells):
        correlations[index, :index] = correlations[:index, index] = row["correlations"]
    for scheme in SCHEMES:
        rows = results_of(frame, "y ~ a + (a | g)", LEVELS, coding={"a": scheme})["random"]
        weights = np.array([[row["weights"]["a"].get(level, 0) for level in LEVELS["a"]["levels"]] for row in rows])
        expected = np.sqrt(np.diag(weights @ (correlations * np.outer(sds, sds)) @ weights.T))
        np.testing.assert_allclose(column(rows, "sd"), expected, rtol=1e-5)


def test_a_balanced_split_plot_has_the_tests_of_its_anova():
    frame = trials(4, repeats=1, kept=1).query("b == 'b0'")
    mixed = results_of(frame, "y ~ c * a + (1 | g)")["terms"]
    anova = results_of(frame, "y ~ c * a", dataset=ID, within=["a"])["terms"]
    np.testing.assert_allclose(column(mixed, "statistic"), column(anova, "statistic"), rtol=1e-6)
    np.testing.assert_allclose(column(mixed, "df_resid"), [15, 30, 30], rtol=1e-6)
    assert [row["sphericity"]["df_resid"] for row in anova[1:]] == [30, 30]


def test_two_occasions_are_the_paired_t_test_and_groups_differ_as_their_changes_do():
    frame = trials(5, repeats=1, kept=1).query("a == 'a0' and c != 'c2'")
    changes = frame.pivot(index=["c", "g"], columns="b", values="y").eval("b1 - b0")
    [pair] = results_of(frame, "y ~ b", dataset=ID, within=["b"])["pairwise"]
    assert (pair["statistic"], pair["p"]) == pytest.approx(tuple(stats.ttest_1samp(changes, 0)))
    assert pair["d_z"]["estimate"] == pytest.approx(changes.mean() / changes.std())
    results = results_of(frame, "y ~ c * b", dataset=ID, within=["b"])
    assert results["terms"][2]["p"] == pytest.approx(stats.ttest_ind(changes["c0"], changes["c1"]).pvalue)
    assert [row["factor"] for row in results["pairwise"] if "d_z" in row] == ["b"] * 3


def test_a_redundant_term_and_an_empty_cell_behave_as_elsewhere():
    frame = trials(6).query("not (a == 'a2' and b == 'b1')").assign(twice=lambda frame: 2 * frame.x)
    results = results_of(frame, "y ~ a * b + x + twice + (a * b | g)", LEVELS)
    assert results["rank"]["redundant_terms"] == ["twice"]
    assert results["rank"]["empty_cells"] == [{"a": "a2", "b": "b1"}]
    assert [row["sd"] is None for row in results["random"]] == [False] * 5 + [True]
    cells = frame.assign(cell=frame.a + frame.b)
    alike = results_of(cells, "y ~ cell + x + (cell | g)")
    found = [row for row in results["means"] if row["term"] == "a:b"]
    assert found.pop()["estimate"] is None
    np.testing.assert_allclose(column(found, "ci_low"), column(alike["means"], "ci_low"), rtol=1e-4)


def test_an_anova_with_an_empty_group_tests_what_is_left():
    frame = trials(7, people=24, repeats=1, kept=1).query("b == 'b0'")
    frame = frame.assign(d=np.where(frame.g.str[1:].astype(int) < 12, "d0", "d1")).query(
        "not (c == 'c2' and d == 'd1')"
    )
    tests = {row["term"]: row for row in results_of(frame, "y ~ c * d * a", dataset=ID, within=["a"])["terms"]}
    people = results_of(frame.groupby(["g", "c", "d"], as_index=False).y.mean(), "y ~ c * d")["terms"]
    np.testing.assert_allclose([tests[row["term"]]["p"] for row in people], column(people, "p"))
    assert tests["c:d:a"]["sphericity"]["df"] == 2


@pytest.mark.parametrize(("outcome", "family", "extreme"), [("event", "binomial", 1), ("count", "poisson", 0)])
def test_a_separated_level_leaves_the_others_as_without_it(outcome, family, extreme):
    frame = trials(8)
    frame.loc[frame.a == "a2", outcome] = extreme
    whole, rest = (
        results_of(each, f"{outcome} ~ a + (1 | g)", family=family) for each in (frame, frame.query("a != 'a2'"))
    )
    assert check_of(whole, "separation")["cells"] == [{"a": "a2"}]
    assert whole["coefficients"].pop()["estimate"] is None
    assert_alike(whole, rest, {"coefficients": "estimate se", "random": "sd"}, 1e-4)
    null = results_of(frame, f"{outcome} ~ (1 | g)", family=family)
    assert whole["terms"][0]["statistic"] == pytest.approx(
        2 * (rest["fit"]["loglik"] - null["fit"]["loglik"]), rel=1e-6
    )


def test_complete_separation_and_an_outcome_that_is_fixed_for_each_group_are_refused():
    frame = trials(9)
    refused("separation", results_of, frame.assign(event=(frame.x > 5) * 1), "event ~ x + (1 | g)", family="binomial")
    fixed = frame.assign(event=frame.g.str[1:].astype(int) % 2)
    refused("did not converge", results_of, fixed, "event ~ x + (1 | g)", family="binomial")


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("y ~ a * b + (a * b | g)", ["cannot tell", "`(1 + a + b | g)` for `(1 + a + b + a:b | g)`"]),
        ("y ~ a + (1 | g) + (1 | twin)", ["the same groups", "Remove one of them"]),
        ("y ~ twin + (1 | g)", ["the same groups", "that fixed term"]),
        ("y ~ a + (1 | g) + (0 + a | g)", "follow from the others"),
        ("y ~ a + (a:b | g)", "cross factors with `*`"),
    ],
)
def test_variances_that_cannot_be_told_apart(formula, words):
    frame = trials(10, repeats=1, kept=1)
    refused(words, results_of, frame.assign(twin=frame.g), formula)


def test_a_singular_fit_names_what_vanished():
    frame = trials(11, kept=1)

    def vanished(frame, formula):
        results = results_of(frame, formula, LEVELS)
        assert check_of(results, "singular")["failed"] == bool(results["vanished"])
        return [(row["term"], row["wholly"], row["simpler"]) for row in results["vanished"]]

    assert vanished(frame, "y ~ a + (x | g)") == []
    level = frame.assign(y=frame.y - frame.groupby("g").y.transform("mean"))
    assert vanished(level, "y ~ a + (1 | g)") == [(None, True, "")]
    assert vanished(level, "y ~ a + (a || g)") == [("Intercept", True, None)]
    assert vanished(without_variation(frame, "a"), "y ~ a + (a | g)") == [("a", True, "(1 | g)")]
    assert vanished(without_variation(frame, "a"), "y ~ a + (a || g)") == [("a", True, "(1 | g)")]
    assert [row[::2] for row in vanished(without_variation(frame, "x"), "y ~ a + x + (a + x | g)")] == [
        ("x", "(1 + a + x || g)")
    ]


def test_an_omitted_slope_is_found_and_the_tests_are_repeated_with_it():
    frame = trials(12, repeats=6)
    results = results_of(frame, "y ~ a + b + (x | g)", LEVELS)
    check = check_of(results, "missing_slope")
    assert (check["failed"], check["subjects"], check["group"]) == (True, ["a"], "g")
    [second] = [each for each in results["sensitivity"] if each["method"] == "with_slope"]
    full = results_of(frame, "y ~ a + b + (x + a | g)", LEVELS)
    assert second["changes"]
    for change in second["changes"]:
        assert change["p"] == pytest.approx(full[change["table"]][change["index"]]["p"], rel=1e-5)
    assert not check_of(full, "missing_slope")["failed"]
    assert check_of(results_of(frame, "y ~ a + b + (1 | g/a)"), "missing_slope")["subjects"] == ["b"]


def test_the_omitted_slope_of_a_moderator_is_sought_but_not_that_of_a_control():
    frame = trials(12, repeats=6)
    crossed, added = (results_of(frame, f"y ~ a {sign} b + (x | g)", LEVELS, focus=["b"]) for sign in "*+")
    assert [check_of(each, "missing_slope")["subjects"] for each in (crossed, added)] == [["a"], ["b"]]


def test_in_a_balanced_design_that_check_is_the_f_test_of_the_person_by_factor_interaction():
    frame = trials(13, kept=1, slopes=0.4).assign(y=lambda frame: frame.y + 1e3 * frame.g.str[1:].astype(int))
    check = check_of(results_of(frame, "y ~ a + (1 | g)"), "missing_slope")
    test = results_of(frame, "y ~ a * g")["terms"][2]
    assert (check["statistic"], check["df"]) == pytest.approx((test["statistic"], test["df"]), rel=0.005)


def test_overdispersed_counts_are_analysed_again_with_an_effect_for_each_row():
    frame, random = trials(14, slopes=0), np.random.default_rng(0)
    frame = frame.assign(count=random.poisson(20 * np.exp(random.normal(size=len(frame)))), row=range(len(frame)))
    results = results_of(frame, "count ~ a + b + (1 | g)", family="poisson")
    [second] = [each for each in results["sensitivity"] if each["method"] == "row_effects"]
    modelled = results_of(frame, "count ~ a + b + (1 | g) + (1 | row)", family="poisson")
    assert second["changes"] and "dispersion" not in [check["name"] for check in modelled["checks"]]
    for change in second["changes"]:
        assert change["p"] == pytest.approx(modelled[change["table"]][change["index"]]["p"], rel=1e-3)


def test_an_outlier_takes_its_person_out_of_an_anova():
    frame = trials(15, people=30, repeats=1, kept=1).query("b == 'b0'").reset_index(drop=True)
    frame.loc[4, "y"] += 40
    [second] = results_of(frame, "y ~ a", dataset=ID, within=["a"])["sensitivity"]
    assert (second["rows"], second["possible"]) == ([5, 6, 7], True)


def test_a_prediction_interval_allows_for_a_new_persons_own_slopes():
    points = [{"a": "a0", "x": 0}, {"a": "a1", "x": 30}]
    results = results_of(trials(16), "y ~ a + x + (a + x | g)", LEVELS, predict=points)
    near, far = results["predictions"]
    variance = near["mean"]["se"] ** 2 + results["random"][0]["sd"] ** 2 + results["fit"]["sigma"] ** 2
    margin = stats.t.ppf(0.975, near["mean"]["df"]) * variance**0.5
    assert near["new_row"]["ci_high"] == pytest.approx(near["mean"]["estimate"] + margin)
    assert far["new_row"]["ci_high"] - far["mean"]["estimate"] > 2 * margin


@pytest.mark.parametrize("people", [2, 3, 4])
def test_small_groups_of_one_variance_pass_an_anovas_check(people):
    random = np.random.default_rng(people)
    frame = pd.DataFrame(
        [
            (f"p{group}.{each}", f"a{group}", f"t{time}")
            for group in range(6)
            for each in range(people)
            for time in range(8)
        ],
        columns=["g", "a", "t"],
    )
    for _ in range(8):
        frame["y"] = random.normal(size=6 * people).repeat(8) + random.normal(size=len(frame))
        results = results_of(frame, "y ~ a * t", dataset=ID, within=["t"])
        assert not check_of(results, "breusch_pagan")["failed"]


def test_an_anovas_check_finds_a_group_with_three_times_the_sd():
    frame = pd.DataFrame({"g": np.arange(60).repeat(4), "a": np.repeat(["A", "B"], 120), "t": [*"wxyz"] * 60})
    frame["y"] = np.random.default_rng(1).normal(size=240) * np.repeat([1, 3], 120)
    check = check_of(results_of(frame, "y ~ a * t", dataset=ID, within=["t"]), "breusch_pagan")
    assert (check["failed"], check["df"], check["subjects"]) == (True, 1, ["a"])
    assert check["size"] == pytest.approx(3, rel=0.25)


def test_cells_of_two_have_no_check_of_their_variances():
    frame = pd.DataFrame({"a": np.repeat([*"ABCDEF"], 8), "b": np.tile(np.repeat([*"wxyz"], 2), 6)})
    results = results_of(frame.assign(y=np.random.default_rng(0).normal(size=48)), "y ~ a * b")
    assert "breusch_pagan" not in [check["name"] for check in results["checks"]]

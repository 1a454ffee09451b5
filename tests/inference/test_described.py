"""The numbers of Table 1 and of the correlation table, against R (described.R) and against algebra."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from describing import correlated, table_one, variable
from pytest import approx
from stacks import TYPES, copy_of, stack

R = json.loads(Path(__file__).with_name("described.json").read_text())
GAPS = copy_of(0).assign(uneven=lambda d: d.weight * (1 + d.index % 4), half=lambda d: d.district % 2)
GAPS = GAPS.assign(
    **{f"r{i}": GAPS.uneven * (GAPS.district != each) * 15 / 14 for i, each in enumerate({*GAPS.district})}
)
SURVEY = {"survey": {"weights": "uneven", "clusters": "district", "population": "districts"}}
JACKKNIFE = {"survey": {"weights": "uneven", "replicates": {"columns": "r0..r14", "method": "jackknife"}}}
CLUSTERED = {"formula": "api00 ~ ell", "se": {"cluster": "district"}}
TABLE = {"by": "type", "variables": ["meals", "band", "awards"], "median": "meals", "smd": True}
THREE = ["ell", "meals", "awards"]


def fields(table, *names):
    return np.array([[pair[name] for name in names] for pair in table["pairs"]])


def flat(value):
    if isinstance(value, dict | list):
        return [*flat(each) for each in (value.values() if isinstance(value, dict) else value)]
    return [value]


@pytest.mark.parametrize(("case", "dataset"), [("plain", {}), ("weighted", SURVEY)])
def test_table_one_agrees_with_r(case, dataset):
    table = table_one(GAPS, {"variables": TYPES, **dataset}, **TABLE)
    meals, band, awards = ([*each["groups"], each["total"]] for each in table["variables"])
    assert flat([[cell["mean"], cell["sd"], cell["quartiles"]] for cell in meals]) == approx(flat(R[case]["meals"]))
    assert flat([cell["shares"] for cell in band]) == approx(flat(R[case]["band"]))
    assert flat([cell["shares"] for cell in awards]) == approx(flat(R[case]["awards"]))
    assert [each["smd"] for each in table["variables"]] == approx(R[case]["smd"])
    assert [group["n"] for group in table["groups"]] == GAPS.type.value_counts().sort_index().tolist()
    assert (table["n"], table["ungrouped"], meals[-1]["missing"]) == (183, 17, 27)
    assert awards[-1]["counts"] == GAPS.awards.value_counts().to_dict()


@pytest.mark.parametrize(
    ("first", "second", "smd"),
    [
        ([21, 137], [15, 139], 0.111),
        ([83, 10, 65], [85, 9, 60], 0.054),
        ([132, 16, 10], [131, 13, 10], 0.058),
        ([12, 35, 56, 55], [4, 32, 64, 54], 0.246),
    ],
)
def test_standardized_differences_are_those_that_tableones_readme_prints_for_the_pbc_trial(first, second, smd):
    tally = {"arm": ["a"] * len(first) + ["b"] * len(first), "x": [*"wxyz"[: len(first)]] * 2, "n": first + second}
    table = table_one(tally, {"frequency": "n"}, by="arm", variables=["x"], smd=True)
    assert variable(table, "x")["smd"] == approx(smd, abs=5e-4)


def test_groups_that_cannot_be_compared_have_no_standardized_difference():
    frame = {
        "arm": [*"aaabbb"],
        "apart": [*"ppqrss"],
        "level": [0.1] * 3 + [0.3] * 3,
        "same": [0.1] * 6,
        "alike": [*"pppppp"],
        "absent": [1.5, 2.5, 4.5, None, None, None],
        "lone": [1.5, 2.5, 4.5, 3.5, None, None],
    }
    numeric = {"variables": {name: {"type": "numeric"} for name in ("level", "same")}}
    table = table_one(frame, numeric, by="arm", variables=list(frame)[1:], smd=True)
    assert [each["smd"] for each in table["variables"]] == [None, None, 0, 0, None, None]


@pytest.mark.parametrize(
    ("case", "keys", "names"),
    [
        ("pearson", {}, "r p ci_low ci_high"),
        ("spearman", {"method": "spearman"}, "r p"),
        ("listwise", {"missing": "listwise"}, "r p ci_low ci_high"),
        ("survey", {"dataset": SURVEY}, "r p df"),
        ("strata", {"dataset": {"survey": {"weights": "uneven", "strata": "half"}}}, "r p df"),
        ("replicates", {"dataset": JACKKNIFE}, "r p df"),
        ("clusters", {"main": CLUSTERED}, "r p df"),
        ("clusters", {"dataset": {"id": "district"}, "per": "observation"}, "r p df"),
    ],
)
def test_correlations_agree_with_r(case, keys, names):
    found = fields(correlated(GAPS, variables=THREE, **keys), *names.split())
    assert found == approx(np.array(R[case]), rel=1e-7, abs=0)


def test_imputed_copies_are_pooled_as_in_mice_and_never_counted_as_cases():
    table = correlated(stack(), {"imputation": "copy"}, variables=THREE)
    assert fields(table, "r", "p", "ci_low", "ci_high") == approx(np.array(R["pooled"]), rel=1e-6, abs=0)
    assert (table["n"], table["pairs"][0]["n"], table["copies"]) == (183, 183, 5)
    table = table_one(stack(), {"imputation": "copy", "variables": TYPES}, **TABLE)
    assert [group["n"] for group in table["groups"]] == approx((stack().type.value_counts().sort_index() / 5).tolist())
    assert variable(table, "meals")["total"]["mean"] == approx(stack().meals.mean())


def test_the_original_is_described_where_the_stack_has_it():
    dataset = {"imputation": "copy", "variables": TYPES}
    assert (
        table_one(stack(0), dataset, **TABLE)["variables"]
        == table_one(GAPS, {"variables": TYPES}, **TABLE)["variables"]
    )
    assert fields(correlated(stack(0), dataset, variables=THREE), "r", "p") == approx(np.array(R["pearson"])[:, :2])


def test_frequencies_give_the_tables_of_the_rows_written_out():
    tally = GAPS.assign(n=GAPS.index % 4)
    rows = tally.loc[tally.index.repeat(tally.n)].reset_index(drop=True)
    tables = [
        lambda frame, more: table_one(frame, {"variables": TYPES, **more}, **TABLE),
        lambda frame, more: correlated(frame, more, variables=THREE),
        lambda frame, more: correlated(frame, more, variables=THREE, method="spearman", missing="listwise"),
        lambda frame, more: correlated(frame, more, CLUSTERED, variables=THREE),
    ]
    for table in tables:
        assert flat(table(tally, {"frequency": "n"})) == approx(flat(table(rows, {})))


def test_what_is_constant_where_both_are_known_has_no_correlation_however_far_from_zero_it_lies():
    frame = {
        "x": [1e9, 0.1, 0.1, 0.1, 7.5],
        "y": [None, 1.5, 2.5, 4.5, None],
        "z": [1e9 + each for each in (0, 1, 2, 4, 9)],
    }
    table = correlated(frame, {"variables": {"z": {"type": "numeric"}}}, variables=["x", "y", "z"])
    assert (table["pairs"][0]["r"], table["pairs"][0]["p"]) == (None, None)
    assert table["pairs"][2]["r"] == approx(1)


def test_the_test_of_clustered_rows_holds_its_level():
    random, sizes = np.random.default_rng(0), np.arange(1, 13) ** 2 // 2 + 1
    sites = np.arange(12).repeat(sizes)
    frame = pd.DataFrame({f"x{i}": random.normal(size=12)[sites] + random.normal(size=len(sites)) for i in range(40)})
    keys = {"variables": list(frame), "per": "observation"}
    assert (fields(correlated(frame.assign(site=sites), {"id": "site"}, **keys), "p") < 0.05).mean() < 0.065
    assert (fields(correlated(frame, **keys), "p") < 0.05).mean() > 0.4

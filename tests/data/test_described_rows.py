"""Whom a table of the data describes, how it takes each variable, and what it refuses."""

import numpy as np
import pandas as pd
import pytest
from analysing import DATA
from describing import correlated, table_one, variable
from pytest import approx
from stacks import stack

from catreport.errors import InputError

BIRTHS = pd.read_csv(DATA / "birth_weight.csv")
SEIZURES = pd.read_csv(DATA / "seizures.csv")
PEOPLE = SEIZURES[SEIZURES.period == 1]
LONG = {"id": "subject"}
COUNTS = {"formula": "y ~ trt + age", "family": "poisson"}
LOSS = pd.read_csv(DATA / "weight_loss.csv")
WIDE = {
    "wide": {"within": ["month"], "values": {"loss": {"wl1": ["first"], "wl2": ["second"], "wl3": ["third"]}}},
    "variables": {"loss": {"unit": "lb"}, "wl1": {"unit": "lb"}, "wl2": {"unit": "lb"}},
}


def total(table, name):
    return variable(table, name)["total"]


def test_a_table_has_those_not_excluded_or_a_subset_or_a_models_sample():
    frame = BIRTHS.assign(lwt=BIRTHS.lwt.mask(BIRTHS.index < 9))
    dataset, main = {"exclude": {"under 18": {"age": {"max": 17}}}}, {"formula": "bwt ~ lwt + smoke"}
    adults = frame[frame.age > 17]
    for keys, rows in [
        ({}, adults),
        ({"subset": {"lwt": {"min": 120}}}, adults[adults.lwt >= 120]),
        ({"model": "main"}, adults.dropna()),
        ({"model": "main", "subset": {"smoke": [1]}}, adults.dropna().query("smoke == 1")),
    ]:
        table = table_one(frame, dataset, main, variables=["age"], **keys)
        assert (table["n"], total(table, "age")["mean"]) == (len(rows), approx(rows.age.mean()))


def test_a_models_variables_are_the_default():
    main = {"formula": "bwt ~ smoke + factor(race) + log(lwt) + ht"}
    table = table_one(BIRTHS, main=main, model="main", by="smoke")
    assert {each["name"]: each["summary"] for each in table["variables"]} == {
        "race": "counts",
        "lwt": "mean",
        "ht": "counts",
    }
    names = [each["name"] for each in correlated(BIRTHS, main=main, model="main")["variables"]]
    assert names == ["bwt", "smoke", "lwt", "ht"]


def test_a_person_counts_once_with_a_value_from_any_of_their_rows():
    frame = SEIZURES.assign(age=SEIZURES.age.where(SEIZURES.period == 2), trt=SEIZURES.trt.where(SEIZURES.period == 3))
    keys = {"by": "trt", "variables": ["age", "base"], "median": "base", "smd": True}
    table = table_one(frame.sample(frac=1, random_state=0), LONG, **keys)
    assert (table["n"], [group["n"] for group in table["groups"]], table["ungrouped"]) == (59, [28, 31], 0)
    assert table["variables"] == table_one(PEOPLE, **keys)["variables"]
    pair = correlated(frame, LONG, variables=["age", "base"])["pairs"][0]
    assert (pair["n"], pair["df"], pair["r"]) == (59, 57, approx(PEOPLE.age.corr(PEOPLE.base)))


def test_what_varies_within_a_person_needs_a_rule():
    with pytest.raises(InputError, match=r"'y' differs within one, in rows 2 and 5\..*`average: \[y\]`"):
        table_one(SEIZURES, LONG, variables=["y"])
    means = SEIZURES.groupby("subject").y.mean()
    assert total(table_one(SEIZURES, LONG, variables=["y"], average="y"), "y")["sd"] == approx(means.std())
    assert total(table_one(SEIZURES, LONG, variables=["y"], subset={"period": [1]}), "y")["sd"] == approx(
        PEOPLE.y.std()
    )
    rows = table_one(SEIZURES, LONG, variables=["y"], per="observation")
    assert (rows["n"], rows["ids"], total(rows, "y")["sd"]) == (236, 59, approx(SEIZURES.y.std()))
    table = table_one(SEIZURES, LONG, variables=["y"], by=["trt", "period"])
    assert (table["n"], total(table, "y")) == (59, None)
    cells = [cell["mean"] for cell in variable(table, "y")["groups"]]
    assert cells == approx(SEIZURES.groupby(["trt", "period"]).y.mean().tolist())


def test_a_model_chooses_people_and_not_their_rows():
    frame = SEIZURES.assign(
        y=SEIZURES.y.mask((SEIZURES.subject == 1) | (SEIZURES.period == 1) & (SEIZURES.subject < 5))
    )
    table = table_one(frame, LONG, COUNTS, model="main", variables=["y"], subset={"period": [1]})
    assert (table["n"], total(table, "y")["missing"]) == (58, 3)


def test_a_row_of_a_wide_file_is_one_person():
    table = table_one(LOSS, WIDE, variables=["group", "wl1"])
    assert (table["n"], total(table, "wl1")["sd"]) == (34, approx(LOSS.wl1.std()))
    assert correlated(LOSS, WIDE, variables=["wl1", "wl2"])["pairs"][0]["df"] == 32
    cells = variable(table_one(LOSS, WIDE, variables=["loss"], by="month"), "loss")["groups"]
    assert [cell["mean"] for cell in cells] == approx(LOSS[["wl1", "wl2", "wl3"]].mean().tolist())
    with pytest.raises(InputError, match="between the occasions of row 2"):
        table_one(LOSS, WIDE, variables=["loss"])


def test_people_who_are_not_named_as_such_are_not_counted_in_every_row():
    main = {"formula": "y ~ trt + (1 | subject)"}
    with pytest.raises(InputError, match=r"'age' has one value for each 'subject'.*`id: \[subject\]`"):
        table_one(SEIZURES, main=main, variables=["y", "age"])
    assert table_one(SEIZURES, main=main, variables=["y", "age"], per="observation")["n"] == 236
    assert table_one(SEIZURES, main=main, variables=["y", "age"], subset={"period": [1]})["n"] == 59


def test_each_imputed_copy_has_its_own_weights():
    frame = stack(0).assign(weight=lambda d: d.meals + 1)
    table = table_one(frame, {"imputation": "copy", "survey": {"weights": "weight"}}, variables=["ell"])
    means = [np.average(copy.ell, weights=copy.weight) for _, copy in frame[frame["copy"] > 0].groupby("copy")]
    assert total(table, "ell")["mean"] == approx(np.mean(means))


def test_a_person_has_one_weight():
    dataset = LONG | {"survey": {"weights": "base"}}
    mean = total(table_one(SEIZURES, dataset, variables=["age"]), "age")["mean"]
    assert mean == approx(np.average(PEOPLE.age, weights=PEOPLE.base))
    with pytest.raises(InputError, match="'period' differs within one"):
        table_one(SEIZURES, LONG | {"survey": {"weights": "period"}}, variables=["age"])


def test_people_are_clustered_only_by_what_sorts_them():
    frame = SEIZURES.assign(site=SEIZURES.subject % 12, region=SEIZURES.subject % 6)
    keys = {"variables": ["age", "base"]}
    crossed = {"formula": "y ~ trt + (1 | subject) + (1 | period)"}
    nested = {"formula": "y ~ trt + (1 | subject) + (1 | site) + (1 | region)"}
    assert correlated(frame, LONG, crossed, **keys)["test"] == "t"
    assert correlated(frame, LONG, crossed, subset={"period": [1]}, **keys)["test"] == "t"
    assert correlated(frame, LONG, crossed, per="observation", **keys)["pairs"][0]["p"] is None
    table = correlated(frame, LONG, nested, **keys)
    assert (table["clusters"], table["pairs"][0]["df"]) == (["region"], 5)


@pytest.mark.parametrize(
    ("main", "one"),
    [
        (None, "progabide"),
        ({"formula": "y ~ trt", "references": {"trt": "progabide"}}, "placebo"),
        ({"formula": "trt ~ age", "family": "binomial", "event": "placebo"}, "placebo"),
    ],
)
def test_the_level_that_is_one_follows_the_models(main, one):
    table = correlated(PEOPLE, main=main, variables=["trt", "age"])
    assert variable(table, "trt")["yes"] == one
    assert table["pairs"][0]["r"] == approx(PEOPLE.age.corr(PEOPLE.trt == one))


def test_a_scales_alpha_is_of_the_people_and_not_of_their_repeated_rows():
    items = ["age", "base"]
    dataset = LONG | {"variables": {"score": {"sum_of": items}}}
    alpha = 2 * (1 - PEOPLE[items].var().sum() / PEOPLE[items].sum(axis=1).var())
    table = correlated(SEIZURES.iloc[:-2], dataset, variables=["score", "age"])
    assert [each["reliability"] for each in table["variables"]] == [approx(alpha), None]


NAMED = BIRTHS.assign(name=[f"Mother {i}" for i in BIRTHS.index], born="2026-01-05", big=BIRTHS.lwt * 1e60)
RACES = {"variables": {"race": {"type": "categorical"}}}
CODES = {"variables": {"age": {"type": "categorical"}}}


@pytest.mark.parametrize(
    ("make", "keys", "message"),
    [
        (table_one, {}, "List the table's `variables`"),
        (table_one, {"variables": ["agee"]}, "Did you mean 'age'"),
        (table_one, {"variables": ["age", "AGE"]}, "has 'AGE' twice"),
        (table_one, {"variables": ["smoke"], "by": "smoke"}, "has 'smoke' twice"),
        (table_one, {"variables": ["race"]}, "codes for groups, or a quantity"),
        (table_one, {"variables": ["name"]}, "189 different values in 189 rows, but a table is limited to 60"),
        (table_one, {"variables": ["name"], "dataset": {"id": "name"}}, "is the dataset's `id`"),
        (table_one, {"variables": ["age"], "by": "bwt"}, "limited to 24"),
        (table_one, {"variables": ["lwt"], "by": ["age", "smoke"], "dataset": CODES}, r"`by` makes \d+ groups"),
        (table_one, {"variables": ["big"]}, "in row 2, and a number's size is limited"),
        (table_one, {"variables": ["age"], "median": "lwt"}, "`median` names 'lwt', which is not among"),
        (table_one, {"variables": ["race"], "median": "race", "dataset": RACES}, "'race' holds levels"),
        (table_one, {"variables": ["age"], "smd": True}, "Name their column with `by`"),
        (table_one, {"variables": ["age"], "total": False}, "the table's only column"),
        (table_one, {"variables": ["age"], "average": "age", "per": "observation"}, "one value for each person"),
        (table_one, {"model": "mian"}, "Did you mean 'main'"),
        (table_one, {"variables": ["age"], "subset": {"age": {"min": 90}}}, "No row is left"),
        (table_one, {"variables": ["age"], "subset": {"smoke": [2]}}, "'smoke' has no value '2'"),
        (table_one, {"variables": ["age"], "subset": {"smoke": []}}, "List the levels of 'smoke'"),
        (correlated, {"variables": ["age"]}, "two or more"),
        (correlated, {"variables": ["age", "race"], "dataset": RACES}, "'race' has 3 levels"),
        (correlated, {"variables": ["age", "born"]}, "holds dates"),
        (correlated, {"model": "main", "main": {"formula": "bwt ~ factor(race)"}}, "no number or two-level factor"),
    ],
)
def test_mistakes_are_refused(make, keys, message):
    with pytest.raises(InputError, match=message) as refused:
        make(NAMED, **keys)
    assert "Mother" not in str(refused.value)


def test_a_few_names_are_refused_too():
    with pytest.raises(InputError, match="looks like an ID"):
        table_one(NAMED[:30], variables=["name"])


def test_a_subset_must_choose_the_same_cases_in_every_copy():
    with pytest.raises(InputError, match="Keep imputed columns out"):
        table_one(stack(), {"imputation": "copy"}, variables=["ell"], subset={"meals": {"min": 50}})

"""What `privacy` refuses. The counts in each case are made by construction."""

import numpy as np
import pandas as pd
import pytest
from private_studies import people, private, visits

from catreport.data.disclosure.headcount_rule import HeadcountRule
from catreport.errors import InputError

ID = {"id": "id"}


def refused(match, *args, **settings):
    with pytest.raises(InputError, match=match) as raised:
        private(*args, **settings)
    return raised.value.problems[0].at


def test_a_level_needs_min_count_people():
    frame = people()
    frame.loc[:3, "arm"] = "rare"
    at = refused(r"only 4 people with 'arm' = rare, which `min_count: 5` forbids\. Merge", frame, "score ~ arm")
    assert at == ("models", "main", "formula")
    frame.loc[4, "arm"] = "rare"
    assert private(frame, "score ~ arm").results["models"]["main"]["factors"]["arm"]["groups"][3]["n"] == 5


def test_only_the_cells_of_terms_count_and_an_empty_one_is_allowed():
    frame = people()
    cell = frame.index[(frame.arm == "a") & (frame.sex == "male")]
    refused("only 2 people with 'arm' = a and 'sex' = male", frame.drop(cell[2:]), "score ~ arm * sex")
    assert private(frame.drop(cell[2:]), "score ~ arm + sex").results["models"]["main"]["n"] == 102
    assert private(frame.drop(cell), "score ~ arm * sex").results["models"]["main"]["n"] == 100


@pytest.mark.parametrize(("formula", "dataset"), [("score ~ arm", ID), ("score ~ arm + (1 | id)", {})])
def test_people_are_counted_and_not_their_rows(formula, dataset):
    refused("only 4 people with 'arm' = a", visits(12), formula, dataset=dataset)


def test_rows_without_an_id_count_as_one_person():
    frame = people()
    frame.loc[frame.arm == "a", "id"] = None
    refused("only 1 person with 'arm' = a", frame, {"formula": "score ~ arm", "se": "classical"}, dataset=ID)


def test_frequencies_count_people():
    frame = pd.DataFrame({"arm": list("aabb"), "ill": ["no", "yes"] * 2, "n": [20, 5, 9, 30]})
    model, dataset = {"formula": "ill ~ arm", "family": "binomial"}, {"frequency": "n"}
    assert private(frame, model, dataset=dataset).results["models"]["main"]["n"] == 64
    refused("only 4 people with 'arm' = a and 'ill' = yes", frame.replace(5, 4), model, dataset=dataset)


@pytest.mark.parametrize(
    ("others", "message"),
    [(2, "only 2 people with 'arm' = a and 'ill' = no"), (0, "the same 'ill' for everyone with 'arm' = a")],
)
def test_non_events_count_too(others, message):
    frame = people()
    frame.loc[frame.arm == "a", "ill"] = ["no"] * others + ["yes"] * (40 - others)
    refused(message, frame, {"formula": "ill ~ arm", "family": "binomial"})


def test_each_category_of_an_ordinal_outcome_counts():
    frame = people().assign(grade=np.arange(120) // 40)
    frame.loc[frame.index[(frame.arm == "b") & (frame.grade == 2)][3:], "grade"] = 1
    refused("only 3 people with 'arm' = b and 'grade' = 2", frame, {"formula": "grade ~ arm", "family": "ordinal"})


def test_successes_out_of_trials_count():
    frame = people().assign(tries=10, hits=np.arange(120) % 7)
    model = {"formula": "hits ~ arm", "family": "binomial", "trials": "tries"}
    assert private(frame, model).results["models"]["main"]["n"] == 120
    frame.loc[frame.arm == "c", "hits"] = [2, 2] + [0] * 38
    refused("too few successes among those with 'arm' = c", frame, model)


def test_a_number_that_few_people_differ_in_is_a_small_cell():
    frame = people().assign(fine=[250.0, 80.0] + [0.0] * 118)
    refused(
        "only 2 people with 'fine' other than 0", frame, "score ~ arm + fine", variables={"fine": {"type": "numeric"}}
    )


def test_two_factors_that_nearly_coincide():
    frame = people().assign(received=lambda frame: frame.arm)
    frame.loc[0, "received"] = "b"
    refused("only 1 person in whom 'arm' and 'received' part ways", frame, "score ~ arm + received")
    models = {"assigned": {"formula": "score ~ arm"}, "treated": {"formula": "score ~ received"}}
    refused("'received' in the model 'treated' part ways in only 1 person", frame, models)


def test_a_curve_that_passes_through_one_person():
    frame = people().assign(dose=[4.0] + [1.0, 2.0, 3.0] * 39 + [1.0, 2.0])
    formula, variables = "score ~ dose + I(dose^2) + I(dose^3)", {"dose": {"type": "numeric"}}
    refused("a leverage of 1", frame, formula, variables=variables)


def test_a_model_needs_rows_to_spare():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 9)), columns=list("yabcdefgh"))
    refused("only 3 more rows than coefficients", frame, "y ~ " + " + ".join("abcdefgh"))


def test_imputed_people_do_not_fill_a_cell():
    frame = people()
    frame.loc[frame.index[frame.arm == "b"][2:], "score"] = None
    refused(
        "only 2 people with 'arm' = b.*no imputed value", frame, {"formula": "score ~ arm", "impute": {"copies": 2}}
    )


def test_separation_by_a_number():
    frame = people().assign(ill=lambda frame: np.where(frame.age > 40, "yes", "no"))
    refused("separation", frame, {"formula": "ill ~ age", "family": "binomial"})


def test_two_samples_that_differ_by_a_few_people():
    frame, models = people(), {"plain": {"formula": "score ~ arm"}, "adjusted": {"formula": "score ~ arm + age"}}
    frame.loc[0, "age"] = None
    assert refused("'plain' has 1 person whom the model 'adjusted' leaves out", frame, models) == ("models", "plain")
    frame.loc[[1, 3, 6, 9, 12, 15], "age"] = None  # enough in all, but one of them in arm b
    refused("has 1 person with 'arm' = b whom", frame, models)
    models["plain"]["subset"] = {"age": {"min": 0}}
    assert {model["n"] for model in private(frame, models).results["models"].values()} == {113}


def test_subgroups_that_leave_a_few_of_the_whole():
    frame = people()
    frame.loc[0, "sex"] = "other"
    models = {sex: {"formula": "score ~ arm", "subset": {"sex": [sex]}} for sex in ("female", "male")}
    message = "'all' has 1 person whom the model 'female' and the model 'male' leave out"
    refused(message, frame, models | {"all": {"formula": "score ~ arm"}})


def test_a_table_and_a_model_that_differ_by_a_few_people():
    frame = people()
    frame.loc[0, "score"] = None
    table = {"by": "arm", "variables": ["age"]}
    refused("table 'one' has 1 person whom the model", frame, "score ~ arm", descriptives={"one": table})
    frame.loc[:29, "score"], frame.loc[:28, "age"] = None, None
    table = {"variables": ["age"]}
    refused("whom the model 'main' has no 'age' for", frame, "score ~ age", descriptives={"one": table})


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("ill", "maybe", "only 1 person with 'arm' = a and 'ill' = maybe"),
        ("ill", None, "only 1 person with 'arm' = a and 'ill' missing"),
        ("arm", None, "only 1 person with 'arm' missing"),
    ],
)
def test_cells_of_table_one(column, value, message):
    frame = people()
    frame.loc[0, column] = value
    at = refused(message, frame, "score ~ sex", descriptives={"one": {"by": "arm", "variables": ["ill", "age"]}})
    assert at == ("descriptives", "one")


def test_a_mean_of_a_few_in_table_one():
    frame = people()
    frame.loc[frame.index[frame.arm == "c"][2:], "age"] = None
    table = {"by": "arm", "variables": ["age"]}
    refused("a value of 'age' for only 2 people with 'arm' = c", frame, "score ~ sex", descriptives={"one": table})


def test_dates_are_extremes():
    frame = people().assign(seen=[f"2026-03-{1 + day % 28:02}" for day in range(120)])
    refused("earliest and latest 'seen'", frame, "score ~ arm", descriptives={"one": {"variables": ["seen"]}})
    with pytest.raises(InputError, match="`dated_by` would show the latest date"):
        private(frame, "score ~ arm", dataset={"dated_by": "seen"})


def test_cells_of_a_correlation_table():
    frame = people()
    frame.loc[0, "dose"] = None
    table = {"variables": ["age", "dose"]}
    refused("only 1 person with 'dose' missing.*listwise", frame, "score ~ arm", correlations={"r": table})
    frame = people().assign(ill=lambda frame: np.where((frame.sex == "male") | (frame.index < 2), "yes", "no"))
    refused("only 2 people with 'sex'", frame, "score ~ arm", correlations={"r": {"variables": ["sex", "ill"]}})


def test_an_inner_range_is_reached_by_enough_people():
    values, rows = np.arange(100) + 0.37, np.arange(100)
    assert HeadcountRule(5, "none", {}, rows, (), None).inner_range(values) == (5, 95)
    assert HeadcountRule(5, "none", {}, rows, (rows // 4,), None).inner_range(values) == (17, 83)
    assert HeadcountRule(5, "none", {}, rows, (), np.full(100, 3.0)).inner_range(values) == (2, 98)
    many = np.arange(10_000)
    assert HeadcountRule(5, "none", {}, many, (many // 500,), None).inner_range(many + 0.5) == (2_100, 7_900)
    assert HeadcountRule(51, "none", {}, rows, (), None).inner_range(values) is None

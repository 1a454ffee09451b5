"""A model of people, in a file that has several rows for each. The same people in a plain file give the answer."""

import numpy as np
import pandas as pd
import pytest
from loading import loaded, refused, sample_of
from reporting import report_of

from catreport.data.described_sample import grouped_sample
from catreport.data.sampling import shared_samples

RANDOM = np.random.default_rng(4)
PEOPLE = pd.DataFrame(
    {
        "who": range(1, 41),
        "arm": ["tea", "water"] * 20,
        "age": RANDOM.normal(40, 9, 40),
        "w": RANDOM.uniform(1, 3, 40),
        **{item: RANDOM.integers(1, 6, 40) + np.arange(40) // 10 for item in ("a1", "a2", "b1", "b2")},
    }
).assign(age=lambda frame: frame.age.mask(frame.who.isin([5, 8])))
VARIABLES = {"pre": {"sum_of": ["a1", "a2"]}, "post": {"sum_of": ["b1", "b2"]}, "change": {"compute": "post - pre"}}
PLAIN = {"rows": "people", "exclude": {"withdrew": {"who": [3, 4]}}, "variables": VARIABLES}
WIDE = {"wide": {"within": ["time"], "values": {"score": {"pre": "before", "post": "after"}}}}
LONG = pd.concat([PEOPLE.assign(time=time) for time in ("before", "after")]).sort_values("who", kind="stable")


def rows(source, formula, dataset, **options):
    return (sample_of(source, formula, dataset, VARIABLES, **options).rows - 1).tolist()


@pytest.mark.parametrize(
    ("dataset", "model"),
    [
        ({}, {"formula": "change ~ 1"}),
        ({"id": "who"}, {"se": "welch", "formula": "change ~ arm"}),
        ({"id": "who"}, {"se": "classical", "anova": 1}),
        ({}, {"precision": "w"}),
        ({}, {"impute": {"copies": 3}}),
        ({"survey": {"weights": "w"}}, {}),
    ],
)
def test_wide_changes_nothing_in_a_model_of_people(dataset, model):
    model = {"formula": "change ~ arm + age", **model}
    plain, wide = (report_of(PEOPLE, model, dataset=PLAIN | dataset | keys) for keys in ({}, WIDE))
    assert wide.results["models"] == plain.results["models"]
    assert wide.text == plain.text


def test_nor_in_imputed_copies():
    stack = pd.concat([PEOPLE.fillna({"age": age}).assign(copy=copy) for copy, age in [(1, 30), (2, 50)]])
    keys = PLAIN | {"imputation": "copy"}
    plain, wide = (report_of(stack, "change ~ age", dataset=keys | more) for more in ({}, WIDE))
    assert wide.results["models"] == plain.results["models"]


def test_models_of_people_are_compared_only_with_their_like():
    formulas = {"small": "change ~ arm", "large": "change ~ arm + age", "course": "score ~ time"}
    config, data = loaded(PEOPLE, {name: {"formula": text} for name, text in formulas.items()}, PLAIN | WIDE)
    small, large, course = config.models.values()
    assert [each.n for each in shared_samples(data, {"small": small, "large": large}).values()] == [36, 36]
    refused("Compare it only with models like it", shared_samples, data, {"small": small, "course": course})


def test_an_excluded_occasion_takes_the_person_only_from_what_is_made_of_it():
    keys = WIDE | {"exclude": {"fell asleep": {"who": [2], "time": ["after"]}}}
    assert rows(PEOPLE, "change ~ arm", keys) == [1, *range(3, 41)]
    assert rows(PEOPLE, "pre ~ arm", keys) == [*range(1, 41)]
    assert rows(PEOPLE, "change ~ arm", WIDE | {"exclude": {"baseline": {"time": ["before"]}}}) == [*range(1, 41)]
    assert rows(PEOPLE, "change ~ arm", WIDE, subset={"time": ["after"]}) == [*range(1, 41)]


def test_a_table_has_the_people_of_an_imputed_model():
    models, table = {"main": {"formula": "change ~ age", "impute": {}}}, {"variables": ["age"], "model": "main"}
    config, data = loaded(PEOPLE, models, PLAIN | WIDE, descriptives={"sample": table})
    assert grouped_sample(data, config, "sample").sample.coverage["n"] == 38


@pytest.mark.parametrize("options", [{}, {"se": "classical"}, {"se": "HC3"}])
def test_a_long_file_counts_each_person_once(options):
    model, keys = {"formula": "change ~ arm + age", **options}, PLAIN | {"id": "who"}
    plain, long = (report_of(frame, model, dataset=keys).results["models"]["main"] for frame in (PEOPLE, LONG))
    assert (long["n"], long["flow"]["read"], long["flow"]["repeated_in"]) == (36, 40, 80)
    assert long["coefficients"] == plain["coefficients"]


def test_a_row_without_an_id_could_be_anyones():
    frame = LONG.assign(who=LONG.who.mask(LONG.who == 2))
    refused("Row 4 has no id", sample_of, frame, "w ~ arm", {"id": "who"}, se="classical")


def test_people_whose_id_repeats_must_name_it():
    frame = LONG.rename(columns={"who": "Patient ID"})
    words = ["80 rows are patients", "only 40 different values", "add `id: Patient ID`"]
    refused(words, sample_of, frame, "w ~ arm", {"rows": "patients"}, subset={"time": ["after"]})
    assert sample_of(frame, "w ~ arm", {"rows": "visits"}).n == 80
    assert sample_of(frame.assign(id=range(80)), "w ~ arm", {"rows": "patients"}).n == 80
    _, data = loaded(frame, {"main": {"formula": "w ~ arm"}}, {"rows": "patients"}, for_each="time")
    assert len(data.rows) == 80


def test_the_rows_that_lack_a_group_may_number_their_own_people_too():
    frame = LONG.rename(columns={"who": "id"}).assign(site=LONG.time.map({"after": "north"}))
    _, data = loaded(frame, {"main": {"formula": "w ~ arm"}}, {"rows": "patients"}, for_each="site")
    assert len(data.rows) == 80


def test_a_text_file_is_searched_for_an_id_too(tmp_path):
    LONG.rename(columns={"who": "id"}).to_csv(tmp_path / "long.csv", index=False)
    refused("add `id: id`", sample_of, tmp_path / "long.csv", "w ~ arm", {"rows": "older adults"})

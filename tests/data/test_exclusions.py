"""`exclude`, and `not` in a rule."""

import numpy as np
import pandas as pd
import pytest
from loading import loaded, refused, sample_of
from reporting import report_of

from catreport.data.sampling import draw_sample
from catreport.data.splitting import split

PEOPLE = pd.DataFrame(
    {
        "person": range(1, 25),
        "arm": ["tea", "water"] * 12,
        "check": ["fail", "fail", None, *["pass"] * 21],
        "age": [16, 30, 31, 17, None, *range(20, 39)],
        "y": np.random.default_rng(1).normal(size=24),
        "w": [3, 1, 2] * 8,
    }
)
GAPS = PEOPLE.assign(y=PEOPLE.y.mask(PEOPLE.person.isin([7, 9, 10])))
EXCLUDE = {"failed the check": {"check": ["fail"]}, "under 18": {"age": {"max": 17}}}


def counts(sample):
    return [each["n"] for each in sample.flow["exclusions"]["reasons"]]


def said(frame=PEOPLE, model="y ~ arm", **dataset):
    return report_of(frame, model, dataset={"rows": "participants", "exclude": EXCLUDE, **dataset}).text


def test_a_row_counts_under_its_first_reason_and_a_missing_value_stays():
    sample = sample_of(PEOPLE, "y ~ arm", {"exclude": EXCLUDE})
    assert counts(sample) == [2, 1]
    assert (sample.rows - 1).tolist() == [3, *range(5, 25)]


def test_every_part_of_a_rule_must_hold():
    exclude = {"both": {"check": {"not": "pass"}, "age": {"min": 18}}}
    assert counts(sample_of(PEOPLE, "y ~ arm", {"exclude": exclude})) == [1]


def test_frequencies_count_cases():
    assert counts(sample_of(PEOPLE, "y ~ arm", {"exclude": EXCLUDE, "frequency": "w"})) == [4, 3]


def test_an_exclusion_makes_a_domain():
    sample = sample_of(PEOPLE, "y ~ arm", {"exclude": EXCLUDE, "survey": {"weights": "w"}})
    assert (sample.n, sample.survey.design.sizes.tolist()) == (21, [24])


def test_each_group_counts_its_own():
    config, data = loaded(PEOPLE, {"main": {"formula": "y ~ age"}}, {"exclude": EXCLUDE}, for_each="arm")
    parts = [draw_sample(part, "main", config.models["main"]) for _, part in split(data, "arm")]
    assert [*map(counts, parts)] == [[1, 0], [1, 1]]


def test_copies_must_exclude_alike():
    stack = pd.concat([PEOPLE.fillna({"age": age}).assign(copy=copy) for copy, age in [(1, 15), (2, 25)]])
    refused(
        "`exclude` treats them differently", sample_of, stack, "y ~ arm", {"exclude": EXCLUDE, "imputation": "copy"}
    )


def test_excluded_rows_are_not_imputed():
    assert sample_of(GAPS, "y ~ arm", {"exclude": EXCLUDE}, impute={}).n == 21


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({}, "a reason and a rule"),
        ({"check": []}, "levels of 'check' to exclude"),
        ({"check": ["fial"]}, "Did you mean 'fail'?"),
        ({"age": {"not": [16], "min": 3}}, "both `not` and a limit"),
        ({"person": {"min": 1}}, "leaves no row"),
    ],
)
def test_refused(rule, words):
    refused(words, sample_of, PEOPLE, "y ~ arm", {"exclude": {"why": rule}})


def test_the_participants_paragraph():
    assert (
        "The analysis started from 24 records. Of these, 3 were excluded (failed the check, n = 2; under 18, "
        "n = 1). Keeping only those with person other than 24 excluded a further 1. Of the rest, 3 (15.0%) were left "
        "out for a missing value in y, which left 17 participants. The exclusions took 1 of 12 records for the tea "
        "arm and 2 of 12 for the water arm. Missing values removed 2 of 11 participants for the tea arm and "
        "1 of 9 for the water arm."
    ) in said(GAPS, {"formula": "y ~ arm", "subset": {"person": {"not": [24]}}})


def test_a_rule_that_nobody_meets():
    assert "none was excluded (too old), which left 24 participants." in said(exclude={"too old": {"age": {"min": 90}}})


def test_a_long_list_is_counted():
    model = {"formula": "y ~ arm", "subset": {"person": {"not": [*range(1, 13)]}}}
    assert "with person other than 12 listed values excluded 12," in said(model=model, exclude={})


def test_missing_values_are_counted_by_the_focal_factor():
    frame, model = GAPS.assign(dose=["a", "b", "c"] * 8), {"formula": "y ~ arm + dose", "focus": ["dose"]}
    assert "removed 2 of 8 participants for dose a, 0 of 8 for dose b, and 1 of 8 for dose c." in said(
        frame, model, exclude={}
    )

"""Text that stands for a number."""

import pytest
from loading import refused, sample_of, values
from reporting import report_of

AGES = {"age": ["34", "90 or over", "61", "90 OR OVER", "75"], "y": [0.5, 1.7, 1.1, 3.2, 2.4]}
TOP = {"age": {"numbers": {"90 or over": 92.5}}}


def test_a_top_code(table):
    refused("give that in `numbers`", sample_of, table(**AGES), "y ~ age")
    assert values(sample_of(table(**AGES), "y ~ age", variables=TOP), "age") == [34, 92.5, 61, 92.5, 75]
    assert "In age, “90 or over” counted as 92.5." in report_of(AGES, "y ~ age", TOP).text


def test_beside_decimal_commas(saved):
    path = saved("age;y\n34,5;1,5\n90 or over;2,5\n61;4,1\n")
    assert values(sample_of(path, "y ~ age", variables=TOP), "age") == [34.5, 92.5, 61]


def test_what_is_derived_inherits_it(table):
    variables = TOP | {"old": {"from": "age", "bands": {"no": 0, "yes": 80}}, "months": {"compute": "12 * age"}}
    sample = sample_of(table(**AGES), "y ~ old + months", variables=variables)
    assert values(sample, "old") == ["no", "yes", "no", "yes", "no"]
    assert values(sample, "months") == [408, 1110, 732, 1110, 900]


def test_answers_in_words():
    frame = {"a": ["never", "often", "always", "often"], "b": ["often", "often", "always", "never"]}
    variables = {"y": {"sum_of": ["a", "b"], "numbers": {"never": 0, "often": 1, "always": 2}}}
    text = report_of(frame, "y ~ 1", variables).text
    assert "In y, “never” counted as 0, “often” as 1, and “always” as 2. The score" in text
    assert "y averaged 2.00" in text


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"age": {"numbers": {99: 90}}}, "takes text in `numbers`"),
        ({"age": TOP["age"] | {"levels": ["34"]}}, "both `numbers` and `levels`"),
        ({"age": {"from": "z", "numbers": {"old": 1}}, "z": {"compute": "y"}}, "is for text in the file"),
    ],
)
def test_refused(table, keys, words):
    refused(words, sample_of, table(**AGES), "y ~ age", variables=keys)

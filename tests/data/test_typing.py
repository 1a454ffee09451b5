import pytest
from loading import loaded, refused, sample_of, values

from catreport.data.sample import Factor, Numeric

CODES = "1|2|3|1|2|3"


@pytest.mark.parametrize(
    ("cells", "formula", "keys", "options", "kind"),
    [
        ("a|b|c|a", "y ~ x", {}, {}, Factor),
        ("0|5|0|5", "y ~ x", {}, {}, Factor),
        ("0.5|1|2|1", "y ~ x", {}, {}, Numeric),
        ("5%|10%|20%|5%", "y ~ x", {}, {}, Factor),
        (list(range(1, 14)), "y ~ x", {}, {}, Numeric),
        (list(range(13)) * 2, "y ~ x", {}, {}, Numeric),
        ([*range(1, 14), 15] * 2, "y ~ x", {}, {}, Numeric),
        ("0|5|0|5", "y ~ x", {"type": "numeric"}, {}, Numeric),
        ("0|5|0|5", "y ~ x", {}, {"scale": {"x": "sd"}}, Numeric),
        (CODES, "y ~ x", {"type": "categorical", "unit": "mg"}, {}, Factor),
        (CODES, "y ~ x", {"unit": "mg"}, {}, Numeric),
        (CODES, "y ~ x", {"unit": "mg"}, {"coding": {"x": "sum"}}, Factor),
        (CODES, "y ~ x", {}, {"references": {"x": 2}}, Factor),
        (CODES, "y ~ C(x)", {}, {}, Factor),
        (CODES, "y ~ x + log(x)", {}, {}, Numeric),
        ("1|2|3+|1|2|2", "y ~ factor(x)", {}, {}, Factor),
    ],
)
def test_the_type_of_a_predictor(table, cells, formula, keys, options, kind):
    assert isinstance(sample_of(table(x=cells), formula, variables={"x": keys}, **options).variables["x"], kind)


@pytest.mark.parametrize(
    "cells", [CODES, [10 * n for n in range(12)], list(range(1, 51)) * 2, list(range(1, 3_001)) * 2]
)
def test_whole_numbers_that_may_be_codes_must_be_declared(table, cells):
    refused(["{x: {type: categorical}}", "{x: {type: numeric}}"], sample_of, table(x=cells), "y ~ x")


def test_types_are_settled_on_the_whole_file(table):
    path = table(x="0.5|1.5|0.5|1.5|9.5", g="a|a|a|a|b")
    assert isinstance(sample_of(path, "y ~ x", subset={"g": ["a"]}).variables["x"], Numeric)


@pytest.mark.parametrize(
    ("formula", "keys", "options", "words"),
    [
        ("y ~ factor(x)", {"type": "numeric"}, {}, "from: x"),
        ("y ~ log(x)", {"type": "categorical"}, {}, "log(x) needs a number"),
        ("y ~ factor(x)", {}, {"scale": {"x": "sd"}}, "`scale` needs a number"),
        ("y ~ x + X", {"type": "numeric"}, {}, "one column"),
    ],
)
def test_uses_that_contradict_each_other(table, formula, keys, options, words):
    refused(words, sample_of, table(x=CODES), formula, variables={"x": keys}, **options)


def test_what_is_missing_among_numbers_and_among_text(table):
    path = table(x="1.5|.|NaN|N/A|#N/A|NULL|NA||-99.0|2.5|3.5", g="None|N/A|null|NA||?|None|N/A|null|.|.")
    assert values(sample_of(path, "y ~ x", {"missing": [-99]}), "x") == [1.5, 2.5, 3.5]
    assert sample_of(path, "y ~ g", {"missing": ["?"]}).variables["g"].levels == (".", "N/A", "None", "null")


def test_a_mark_that_levels_lists_is_a_level(table):
    assert (
        values(sample_of(table(g="NA|EU|NA|EU|"), "y ~ g", variables={"g": {"levels": ["NA", "EU"]}}), "g")
        == ["NA", "EU"] * 2
    )
    keys = {"g": {"levels": {1: "one", 9: "nine"}}}
    assert values(sample_of(table(g="1|9|.|1|9"), "y ~ g", {"missing": [9]}, keys), "g") == ["one", "nine"] * 2


def test_a_shared_mark_among_a_columns_values_must_be_settled(table):
    path = table(age="3.5|9|40|71", g="1|2|9|1")
    refused(["'age'", "row 3", "{age: {missing: [9]}}"], sample_of, path, "y ~ age", {"missing": [9]})
    assert values(sample_of(path, "y ~ age", {"missing": [9]}, {"age": {"missing": [9]}}), "age") == [3.5, 40, 71]
    assert values(sample_of(path, "y ~ g", {"missing": [9]}), "g") == ["1", "2", "1"]


def test_a_range_catches_impossible_values_but_not_marks(table):
    path = table(x="40|0|300|1200.5|99.5")
    keys = {"range": [40, 300], "missing": [0]}
    refused(["'1200.5' in row 5", "40 to 300"], sample_of, path, "y ~ x", variables={"x": keys})
    assert values(sample_of(path, "y ~ x", variables={"x": keys | {"missing": [0, 1200.5]}}), "x") == [40, 300, 99.5]


@pytest.mark.parametrize("stray", ["4o", "<0.5", "5%", "1 2", "(3)", "1_000", "0x10"])
def test_stray_text_among_numbers(table, stray):
    refused([f"'{stray}' in row 4", "missing"], sample_of, table(x=["1.5", "2", stray, "3", "4"]), "y ~ x")


def test_an_accountants_negatives_do_not_make_a_factor(table):
    refused("'(1.5)' in row 2", sample_of, table(x="(1.5)|(1.5)|2-|3|3"), "y ~ x")


def test_a_currency_sign_on_every_value_is_the_unit(table):
    y = sample_of(table(y="$1,200.50|-$3.25|$7|NA", g="a|b|a|b"), "y ~ g").variables["y"]
    assert (y.values.tolist(), y.unit) == ([1200.5, -3.25, 7], "$")


@pytest.mark.parametrize(
    ("cells", "levels", "ordered"),
    [
        ("b|A|é|C|Z|b", ("A", "b", "C", "Z", "é"), False),
        ("10|2|-1|2", ("-1", "2", "10"), True),
        ("01|1|1.10|1.1|1", ("01", "1", "1.1", "1.10"), True),
        ("1|1.0|2.00|2", ("1", "2"), True),
        ("0,5|1|2,5|1", ("0.5", "1", "2.5"), True),
        ("9007199254740993|9007199254740992|9007199254740993", ("9007199254740992", "9007199254740993"), True),
        (["very\nlow", "very low", " high", "high\u200b"], ("high", "very low"), False),
    ],
)
def test_levels_and_their_order(table, cells, levels, ordered):
    factor = sample_of(table(g=cells), "y ~ factor(g)").variables["g"]
    assert (factor.levels, factor.ordered) == (levels, ordered)


def test_declared_levels_name_order_and_merge(table):
    keys = {"g": {"levels": {3: "high", 1: "low", 2: "low", 4: "unseen"}}}
    sample = sample_of(table(g="1|02|3|3.0|1"), "y ~ g", variables=keys, references={"g": 2})
    assert (sample.variables["g"].levels, values(sample, "g")) == (
        ("high", "low"),
        ["low", "low", "high", "high", "low"],
    )
    assert (sample.references, sample.flow["dropped_levels"]) == ({"g": "low"}, {"g": ["unseen"]})


def test_case_is_ignored_only_where_that_is_safe(table):
    path = table(g="Aa|aa|Aa|bb|bb")
    refused(["'aa' in row 3", "'Aa'", "levels: [Aa, bb]"], sample_of, path, "y ~ g")
    assert values(sample_of(path, "y ~ g", variables={"g": {"levels": ["AA", "BB"]}}), "g") == ["AA"] * 3 + ["BB"] * 2
    assert values(sample_of(path, "y ~ g", variables={"g": {"levels": ["Aa", "aa", "bb"]}}), "g")[:2] == ["Aa", "aa"]
    refused("'aa' in row 3", sample_of, path, "y ~ g", variables={"g": {"levels": ["Aa", "AA", "bb"]}})


@pytest.mark.parametrize(
    ("cells", "levels", "value"), [("a|b|c|a", ["a", "b"], "c"), ("1.1|2|1.10|2", [1.1, 2], "1.10")]
)
def test_a_value_outside_the_declared_levels(table, cells, levels, value):
    refused(f"'{value}' in row 4", sample_of, table(g=cells), "y ~ g", variables={"g": {"levels": levels}})


def test_columns_that_differ_only_by_case_stay_apart(table):
    path = table(n="0.5|1|2|4", N="a|b|a|b")
    sample = sample_of(path, "y ~ n + N", variables={"N": {"label": "nitrogen"}})
    assert [sample.variables[name].label for name in ("n", "N")] == ["n", "nitrogen"]


def test_a_misspelt_name_is_refused_even_where_nothing_uses_it(table):
    path = table(group="a|b|a|b", other="a|b|b|a")
    refused("Did you mean 'group'", sample_of, path, "y ~ group", variables={"gruop": {"label": "x"}})
    models = {"m": {"formula": "y ~ group"}}
    assert refused("Did you mean 'group'", loaded, path, models, references={"gruop": "b"}).problems[0].at == (
        "references",
        "gruop",
    )
    assert list(loaded(path, models, references={"other": "b"})[1].columns) == ["y", "group"]


DUMMIES = {"p": "1|0|0|1|0|0|", "q": "0|1|0|0|1|0|0"}


def test_a_factor_coded_by_hand(table):
    path = table(**DUMMIES)
    refused(["'p', 'q'", "indicators"], sample_of, path, "y ~ p + q")
    sample = sample_of(path, "y ~ drug", variables={"drug": {"indicators": {"p": "A", "Q": "B"}, "otherwise": "C"}})
    assert (sample.variables["drug"].levels, values(sample, "drug")) == (("C", "A", "B"), list("ABCABC"))
    declared = {name: {"type": "categorical"} for name in DUMMIES}
    assert list(sample_of(path, "y ~ p + q", variables=declared).variables) == ["y", "p", "q"]


@pytest.mark.parametrize(
    ("q", "keys", "words"),
    [
        (DUMMIES["q"], {}, ["row 4", "otherwise"]),
        ("0|1|0|1|1|0|0", {"otherwise": "C"}, "both 1 in row 5"),
        ("0|2|0|0|1|0|0", {"otherwise": "C"}, "'2' in row 3"),
    ],
)
def test_indicators_that_are_not_one_factor(table, q, keys, words):
    variables = {"drug": {"indicators": {"p": "A", "q": "B"}, **keys}}
    refused(words, sample_of, table(p=DUMMIES["p"], q=q), "y ~ drug", variables=variables)


def test_bands_start_at_their_value_and_inherit_what_is_missing(table):
    path = table(age="0|17.9|18|64.5|65|999|3")
    variables = {"age": {"missing": [999]}, "stage": {"from": "age", "bands": {"child": 0, "adult": 18, "old": 65}}}
    sample = sample_of(path, "y ~ stage + age", variables=variables)
    assert values(sample, "stage") == ["child", "child", "adult", "adult", "old", "child"]
    assert (sample.variables["stage"].ordered, values(sample, "age")[1]) == (True, 17.9)
    refused("needs numbers", sample_of, path, "stage ~ y", variables=variables)
    late = {"age": {"missing": [999], "bands": {"a": 1, "b": 18}}}
    refused("0 in row 2, below", sample_of, path, "y ~ age", variables=late)


def test_a_column_can_be_had_both_ways(table):
    variables = {"dose": {"type": "numeric"}, "Dose": {"from": "dose", "levels": {1: "low", 2: "high", 3: "high"}}}
    sample = sample_of(table(dose=CODES), "y ~ dose + Dose", variables=variables)
    assert (values(sample, "dose")[:3], values(sample, "Dose")[:3]) == ([1, 2, 3], ["low", "high", "high"])

import pickle

import pytest
from loading import loaded, refused, sample_of, values

from catreport.data.sample import Factor, Numeric
from catreport.data.sampling import draw_sample, shared_samples
from catreport.data.splitting import groups, split
from catreport.errors import BrokenExtract

G = "a|b|a|b|a|b"


def test_subset_then_missing_values_then_levels_then_scale(table):
    path = table(y="1|2|4|8|||7", x="2|4|6|18|30|30|", g="a|b|a|b|c|a|a", sex="f|f|f|m|f||f")
    sample = sample_of(path, "y ~ x + g", subset={"sex": ["F"]}, scale={"x": "2sd", "y": "center"})
    assert values(sample, "x") == [-0.5, 0, 0.5]  # 2, 4 and 6 have the mean 4 and the SD 2
    assert values(sample, "y") == pytest.approx([-4 / 3, -1 / 3, 5 / 3])
    assert sample.rows.tolist() == [2, 3, 4]
    assert sample.flow == {
        "read": 7,
        "excluded": 2,
        "unknown": 1,
        "dropped": 2,
        "unshared": 0,
        "missing": {"y": 1, "x": 1},
        "subset": {"sex": ["f"]},
        "dropped_levels": {"g": ["c"]},
        "marks": {},
        "hidden": 0,
        "ids": None,
        "noun": None,
        "people": {"read": 7, "reasons": {}, "outside": 2, "lost": 2, "analyzed": 3},
    }


def test_subsets_by_name_by_value_and_by_range(table):
    path = table(day="1|2|3|1|2|3|", g="a|b|a|b|a|b|a")
    variables = {"day": {"levels": {1: "Mon", 2: "Tue", 3: "Wed"}}}
    for rule in (["Tue", 3], {"min": 2}, {"min": 2, "max": 3}):
        assert (
            values(sample_of(path, "y ~ day", variables=variables, subset={"day": rule}), "day") == ["Tue", "Wed"] * 2
        )
    assert sample_of(path, "y ~ g", subset={"day": [1.0, 2]}).rows.tolist() == [2, 3, 5, 6]
    refused("Did you mean 'Tue'", sample_of, path, "y ~ g", variables=variables, subset={"day": ["Tues"]})
    refused("it is text", sample_of, path, "y ~ g", subset={"g": {"min": 1}})


def test_a_reference_is_never_a_position(table):
    refused(["'1'", "'3', '4', '5'"], sample_of, table(g="3|4|5|3"), "y ~ g", references={"g": 1})


@pytest.mark.parametrize(
    ("columns", "formula", "options", "words"),
    [
        ({"x": "1.5|2|3|4"}, "y ~ x", {"subset": {"x": {"min": 9}}}, "No row passes"),
        ({"x": "1.5|2.5||", "y": "||1.5|2", "z": "a|a|a|a"}, "y ~ x", {"family": "gaussian"}, "No rows are left"),
        ({"x": "|||"}, "y ~ x", {}, "no values"),
        ({"g": G}, "y ~ g", {"subset": {"g": ["a"]}}, "only one level left, 'a'"),
        ({"g": "a|b|c|b|c"}, "y ~ g", {"subset": {"g": ["b", "c"]}, "references": {"g": "a"}}, "'a', has no rows"),
        ({"g": G, "y": [7] * 6}, "y ~ g", {}, "'y' is 7 in every row"),
        ({"g": G, "x": [7] * 6}, "y ~ g + x", {"scale": {"x": "sd"}}, "cannot be scaled"),
        ({"x": "1.5|Inf|2|3"}, "y ~ x", {}, ["row 3", "finite"]),
        ({"x": "1.5|1e200|2|3"}, "y ~ x", {}, ["row 3", "1e+50"]),
        ({"x": "0|1e-200|2e-200|3e-200"}, "y ~ x", {"scale": {"x": "sd"}}, "smaller unit"),
        ({"x": "1.5|0|2|3"}, "y ~ log(x)", {}, ["'x' is 0 in row 3", "log(x)"]),
        ({"x": "1.5|2|-2|3"}, "y ~ sqrt(x)", {}, ["'x' is -2 in row 4"]),
        ({"g": G, "x": "1|2|0|1|2|3", "y": "1|2|3|4|5|6"}, "y ~ g + offset(log(x))", {"family": "poisson"}, "row 4"),
        ({"name": [f"p{n}" for n in range(9)]}, "y ~ name", {}, "looks like an ID"),
        ({"name": [f"p{n}" for n in range(501)] * 2}, "y ~ name", {}, "limited to 500"),
        ({"g": G, "y": "0|1|1|0|1|1"}, "y ~ g", {}, ["family: binomial", "family: gaussian"]),
        ({"g": G, "y": "p|q|r|p|q|r"}, "y ~ g", {}, "family: ordinal"),
        ({"g": G, "y": "p|q|r|p|q|r"}, "y ~ g", {"family": "binomial"}, "needs two"),
        ({"g": G, "y": "p|q|r|p|q|r"}, "y ~ g", {"family": "ordinal"}, "levels: [p, q, r]"),
        ({"g": G, "y": "1|2|3|1|2|x"}, "y ~ g", {"family": "ordinal"}, "'x' in row 7"),
        ({"g": ["a", "b"] * 16}, "y ~ g", {"family": "ordinal"}, "limited to 30"),
        ({"g": G, "y": "1|2|2|1|2|2"}, "y ~ g", {"family": "binomial"}, "`event: 1` or `event: 2`"),
        ({"g": G, "y": "p|q|q|p|q|q"}, "y ~ g", {"family": "binomial", "event": "r"}, "'p', 'q'"),
        ({"g": G, "y": "1|2|-3|1|2|3"}, "y ~ g", {"family": "poisson"}, "-3 in row 4"),
        ({"g": G}, "y ~ g", {"family": "negative_binomial"}, "0.5 in row 2"),
        ({"g": G, "y": "1|2|3|1|2|9", "n": [5] * 6}, "y ~ g", {"family": "binomial", "trials": "n"}, "9 in row 7"),
        ({"g": G, "y": "0|2|3|1|2|1", "n": "0|5|5|5|5|5"}, "y ~ g", {"family": "binomial", "trials": "n"}, "min: 1"),
    ],
)
def test_samples_that_cannot_be_modelled(table, columns, formula, options, words):
    error = refused(words, sample_of, table(**columns), formula, **options)
    assert all(problem.at for problem in error.problems)


@pytest.mark.parametrize(
    ("cells", "keys", "options", "event"),
    [
        ("1|0", {}, {}, "1"),
        ("1.0|0.0", {}, {}, "1.0"),
        ("Yes|No", {"levels": ["Yes", "No"]}, {"references": {"y": "Yes"}}, "Yes"),
        ("TRUE|FALSE", {}, {}, "TRUE"),
        ("1|0", {"levels": {1: "case", 0: "control"}}, {"event": 1}, "case"),
        ("1|0", {"levels": {0: "no", 1: "yes"}}, {"event": "No"}, "no"),
    ],
)
def test_the_event(table, cells, keys, options, event):
    sample = sample_of(table(y=cells.split("|") * 3, g=G), "y ~ g", variables={"y": keys}, family="binomial", **options)
    assert (sample.event, sample.references) == (event, {})


def test_one_column_takes_the_type_that_each_model_needs(table):
    models = {
        "linear": {"formula": "score ~ g"},
        "ordinal": {"formula": "Score ~ g", "family": "ordinal"},
        "predictor": {"formula": "y ~ score"},
    }
    keys = {"variables": {"score": {"levels": {1: "low", 2: "mid", 3: "high"}}}}
    config, data = loaded(table(score="1|2|3|3|2|1", g=G), models, keys)
    linear, ordinal, predictor = (draw_sample(data, name, spec).variables for name, spec in config.models.items())
    assert isinstance(linear["score"], Numeric)
    assert isinstance(predictor["score"], Factor)
    assert (ordinal["Score"].levels, ordinal["Score"].ordered) == (("low", "mid", "high"), True)


def test_an_id_clusters_only_where_it_repeats_in_the_sample(table):
    path = table(who="p|q|r|p|q||", wave="1|1|1|2|2|2|1", g="a|b|a|b|a|b|a")
    repeated = sample_of(path, "y ~ g", {"id": "who"})
    assert (repeated.cluster.codes.tolist(), repeated.flow["missing"]) == ([0, 1, 2, 0, 1], {"who": 2})
    once = sample_of(path, "y ~ g", {"id": "who"}, subset={"wave": [1]})
    assert (once.cluster, len(once.rows)) == (None, 4)
    assert sample_of(path, "y ~ g", {"id": "who"}, se="classical").cluster is None
    assert sample_of(path, "y ~ g", {"id": "who"}, se={"cluster": "wave"}).cluster.name == "wave"
    refused("se: classical", sample_of, path, "y ~ g", {"id": "who"}, anova=1)


def test_variables_with_one_label_can_be_told_apart(table):
    sample = sample_of(table(g=G, h="a|a|b|b|a|b"), "y ~ g + h", variables={name: {"label": "arm"} for name in "gh"})
    assert [sample.variables[name].label for name in "gh"] == ["arm (g)", "arm (h)"]


def test_compared_models_share_rows_and_are_scaled_on_them(table):
    models = {"small": {"formula": "y ~ x", "scale": {"x": "center"}}, "large": {"formula": "y ~ x + g"}}
    config, data = loaded(table(x="1.5|2.5|3.5|90|", g="a|b|a||b"), models)
    small, large = shared_samples(data, config.models).values()
    assert small.rows.tolist() == large.rows.tolist() == [2, 3, 4]
    assert values(small, "x") == [-1, 0, 1]
    assert [(each.flow["dropped"], each.flow["unshared"]) for each in (small, large)] == [(1, 1), (2, 0)]


def parts_of(path, **model):
    config, data = loaded(path, {"m": {"formula": "y ~ g", **model}}, for_each="site")
    parts = dict(split(data, "site"))
    assert list(parts) == groups(data, "site")
    return config.models["m"], parts


def test_a_group_knows_nothing_of_the_others(table):
    sites = "north|south|north|south|north|south|"
    spec, parts = parts_of(table(site=sites, g="a|secret|b|a|a|a|b"), subset={"g": ["a", "b"]})
    assert list(parts) == ["north", "south", "(missing)"]
    north = draw_sample(parts["north"], "m", spec)
    assert (north.rows.tolist(), north.flow["read"], north.flow["dropped_levels"]) == ([2, 4, 6], 3, {})
    assert not any(word in pickle.dumps(parts["north"]) for word in (b"secret", b"south"))
    refused("only one level", draw_sample, parts["south"], "m", spec)
    _, changed = parts_of(table(site=sites, g="a|other|b|a|a|b|b"), subset={"g": ["a", "b"]})
    assert changed["north"].sha256 == parts["north"].sha256
    assert changed["south"].sha256 != parts["south"].sha256


def test_mistakes_of_the_whole_file_stop_all_groups(table):
    refused("differ only by case", parts_of, table(site="n|s|n|s", g="a|A|b|b"))
    refused("no value 'c'", parts_of, table(site="n|s|n|s", g="a|a|b|b"), subset={"g": ["a", "c"]})


@pytest.mark.parametrize(
    ("expect", "words"),
    [
        ({"min_rows": 5}, "4 rows, but at least 5"),
        ({"max_missing": 0.2}, "'g' is missing in 1 of 4 rows (25.0%)"),
        ({"max_missing": {"unused": 0.5}}, "'unused' is missing in 4 of 4"),
        ({"levels": {"g": ["a", "c"]}}, "no row of 'c'"),
        ({"levels": {"unused": ["a"]}}, "no values"),
    ],
)
def test_an_extract_that_falls_short(table, expect, words):
    path = table(g="a|b||a", unused="|||")
    error = refused(words, sample_of, path, "y ~ g", {"expect": expect}, {"g": {"levels": ["a", "b", "c"]}})
    assert isinstance(error, BrokenExtract)


def test_an_extract_at_its_limits_passes_and_an_empty_one_is_broken(table, saved):
    dataset = {"expect": {"min_rows": 4, "max_missing": 0.25, "levels": {"g": ["A", "b"]}}}
    assert len(sample_of(table(g="a|b||a"), "y ~ g", dataset).rows) == 3
    for content in ("", "y,g\n"):
        assert isinstance(refused([], sample_of, saved(content), "y ~ g", dataset), BrokenExtract)


@pytest.mark.parametrize("function", ["log", "log2", "log10"])
def test_the_log_of_a_zero_outcome_is_refused_with_its_row(table, function):
    path = table(y="3|0|5|8", g="a|a|b|b")
    refused(["'y' is 0 in row 3", "family: poisson"], sample_of, path, f"{function}(y) ~ g")
    error = refused("'y' is -1 in row 3", sample_of, table(y="3|-1|5|8", g="a|a|b|b"), f"{function}(y) ~ g")
    assert "poisson" not in str(error)

"""Which levels have an order, how they are spaced, and what must not pass for levels at all."""

import datetime

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from analysing import SCHEMES, column, plan_of, results_of
from loading import loaded, offered, refused, sample_of, values

from catreport.coding.planning import plan_model
from catreport.data.sampling import draw_sample
from catreport.data.splitting import split

AGREEMENT = {1: "Disagree", 2: "Neutral", 3: "Agree"}


@pytest.fixture
def spss(tmp_path):
    def save(labels, codes=None):
        codes = list(codes or labels) * 4
        frame = pd.DataFrame({"y": np.sin(range(len(codes))), "g": codes})
        pyreadstat.write_sav(frame, str(tmp_path / "d.sav"), variable_value_labels={"g": labels})
        return tmp_path / "d.sav"

    return save


def coding_in(source, scheme, variables=None, **options):
    models = {"m": {"formula": "y ~ g", "coding": {"g": scheme}, **options}}
    config, data = loaded(source, models, {"variables": variables or {}})
    return planned(config, data)


def planned(config, data):
    spec = config.models["m"]
    return plan_model("m", draw_sample(data, "m", spec), spec, SCHEMES, 0.05).codings["g"]


def assert_spaced(coding, scores):
    """The linear trend's weights are the centred scores, at length 1."""
    centred = np.array(scores) - np.mean(scores)
    assert coding.weights[1] == pytest.approx(centred / np.linalg.norm(centred))


def test_letter_codes_store_no_order(spss):
    path = spss({"L": "Low", "M": "Medium", "H": "High"})
    refused("levels: [High, Low, Medium]", sample_of, path, "g ~ y", family="ordinal")
    refused("depends on the order", coding_in, path, "helmert")
    assert coding_in(path, "helmert", {"g": {"levels": ["Low", "Medium", "High"]}}).levels == ("Low", "Medium", "High")
    assert coding_in(spss({"1": "Low", "2": "Medium", "10": "High"}), "helmert").levels == ("Low", "Medium", "High")


def test_only_categories_marked_as_ordered_store_an_order():
    def frame(ordered):
        return pd.DataFrame({"y": np.sin(range(6)), "g": pd.Categorical(list("mlhmlh"), list("mlh"), ordered)})

    refused("order of 'g' is unknown", sample_of, frame(False), "g ~ y", family="ordinal")
    assert sample_of(frame(True), "g ~ y", family="ordinal").variables["g"].levels == tuple("mlh")


@pytest.mark.parametrize(
    "more",
    [
        {4: "Don't know"},
        {8: "Don’t know / Not sure", 9: "Refused"},
        {0: "Not applicable"},
        {4: "Prefer not to say"},
        {4: "N/A"},
        {-1: "keine Angabe", 4: "Weiß nicht"},
        {99: "Vet ej"},
    ],
    ids=str,
)
def test_no_answer_is_no_end_of_a_scale(spss, more):
    path = spss(AGREEMENT | more)
    [line] = offered(refused([*more.values()], sample_of, path, "g ~ y", family="ordinal"))
    settled = sample_of(path, "g ~ y", variables=line, family="ordinal")
    assert settled.variables["g"].levels == tuple(AGREEMENT.values())
    assert settled.flow["marks"] == {"g": {f"{code} ({label})": 4 for code, label in more.items()}}
    refused("missing", coding_in, path, "successive")
    assert len(coding_in(path, "treatment").levels) == 3 + len(more)
    assert len(sample_of(path, "g ~ y", family="ordinal", subset={"g": [1, 2, 3]}).rows) == 12


@pytest.mark.parametrize(
    "labels",
    [
        ["Disagree", "Don't know", "Agree"],
        ["No response", "Partial response", "Complete response"],
        ["Not sure", "Fairly sure", "Very sure"],
        ["Never missing", "Often missing", "Always refuses"],
    ],
)
def test_answers_that_sound_like_none(spss, labels):
    path = spss(dict(enumerate(labels, 1)))
    assert list(sample_of(path, "g ~ y", family="ordinal").variables["g"].levels) == labels


def test_declared_levels_are_taken_at_their_word(table):
    path = table(g="Refused|Deferred|Accepted|Refused|Deferred|Accepted")
    [line] = offered(refused("unknown", sample_of, path, "g ~ y", family="ordinal"))
    assert line == {"g": {"levels": ["Accepted", "Deferred"], "missing": ["Refused"]}}
    levels = ["Refused", "Deferred", "Accepted"]
    assert values(sample_of(path, "g ~ y", variables={"g": {"levels": levels}}, family="ordinal"), "g") == levels * 2


def test_a_straight_line_over_uneven_doses_has_no_curve():
    dose = np.repeat([0, 1, 2, 10], 2)
    frame = {"dose": dose, "y": 5 + 2 * dose + np.tile([-1, 1], 4)}
    rows = results_of(frame, "y ~ dose", coding={"dose": "polynomial"})["coefficients"]
    assert column(rows, "estimate") == pytest.approx([11.5, 2 * 62.75**0.5, 0, 0])


@pytest.mark.parametrize(
    ("cells", "keys", "scores"),
    [
        ("0|1|2|10", {}, [0, 1, 2, 10]),
        ("0,5|1|2,5|10", {}, [0.5, 1, 2.5, 10]),
        ("0,5|1|2,5|10", {"levels": ["0,5", "1", "2,5", "10"]}, [0.5, 1, 2.5, 10]),
        ("5%|10%|20%|80%", {}, [5, 10, 20, 80]),
        ("1|2|3|4", {"levels": {1: 0, 2: 10, 3: 50, 4: 200}}, [0, 10, 50, 200]),
        ("0|10|50", {"levels": {0: "none", 10: "low", 50: "high"}}, [0, 1, 2]),
        ("a|b|d", {"levels": list("abcd")}, [0, 1, 3]),
        ("5|25|70", {"bands": {"child": 0, "young": 18, "middle": 40, "old": 65}}, [0, 1, 3]),
    ],
)
def test_levels_are_spaced_by_their_numbers_or_their_declared_positions(table, cells, keys, scores):
    assert_spaced(coding_in(table(g=f"{cells}|{cells}"), "polynomial", {"g": keys}), scores)


def test_a_level_without_rows_keeps_its_place(table, spss):
    path, declared = table(g="a|b|c|d|a|b|c|d"), {"g": {"levels": list("abcd")}}
    subset = {"g": list("abd")}
    assert_spaced(coding_in(path, "polynomial", declared, subset=subset), [0, 1, 3])
    for scores in ([0, 1, 2, 8], [0, 1, 8], {"a": 0, "b": 1, "c": 2, "d": 8}):
        assert_spaced(coding_in(path, {"scheme": "polynomial", "scores": scores}, declared, subset=subset), [0, 1, 8])
    assert_spaced(coding_in(spss({1: "a", 2: "b", 3: "c", 4: "d"}, [1, 2, 4]), "polynomial"), [1, 2, 4])
    assert_spaced(coding_in(spss({1: "Never", 5: "Always"}, [1, 2, 4, 5]), "polynomial"), [1, 2, 4, 5])
    frame = pd.DataFrame({"y": np.sin(range(6)), "g": pd.Categorical(list("abdabd"), list("abcd"), ordered=True)})
    assert_spaced(coding_in(frame, "polynomial"), [0, 1, 3])


def test_a_group_that_lacks_a_level_keeps_the_spacing(table):
    path = table(g="a|b|c|d|a|b|d|a|b|d", site="n|n|n|n|s|s|s|s|s|s")
    models = {"m": {"formula": "y ~ g", "coding": {"g": "polynomial"}}}
    config, data = loaded(path, models, {"variables": {"g": {"levels": list("abcd")}}}, for_each="site")
    assert_spaced(planned(config, dict(split(data, "site"))["s"]), [0, 1, 3])


@pytest.mark.parametrize("cells", [["1", "01", "2"], ["500", "1,200", "2,400"]])
def test_levels_with_no_clear_value_need_scores(cells):
    frame, declared = {"g": cells * 2, "y": np.sin(range(6))}, {"g": {"levels": cells}}
    refused("scores: [...]", plan_of, frame, "y ~ g", declared, coding={"g": "polynomial"})


DATE_FORMS = (
    "%Y-%m-%d|%d/%m/%Y|%m/%d/%y|%d.%m.%Y|%d.%m.%y|%d-%b-%y|%d%b%Y|%B %d, %Y|%a, %d %b %Y|%Y-%m-%dT%H:%M"
    "|%m/%d/%Y %I:%M %p|%Y%m%d|%Y-%m|%b %Y"
)


@pytest.mark.parametrize("form", DATE_FORMS.split("|"))
def test_dates_are_no_predictor_unless_declared(table, form):
    days = [(datetime.datetime(2024, 1, 5) + datetime.timedelta(31 * step)).strftime(form) for step in range(14)]
    path = table(day=days * 2)
    [line] = offered(refused("'day' holds dates", sample_of, path, "y ~ day"))
    assert values(sample_of(path, "y ~ day", variables=line), "day") == days * 2


def test_dates_in_typed_sources(tmp_path):
    frame = pd.DataFrame({"y": np.sin(range(6)), "day": pd.to_datetime(["2024-02-01", "2024-01-01"] * 3)})
    refused("holds dates", sample_of, frame, "y ~ day")
    months = frame.assign(day=[760.0, 761, 775, 780, 790, 801])
    pyreadstat.write_dta(months, str(tmp_path / "d.dta"), variable_format={"day": "%tm"})
    refused(["holds dates", "type: numeric"], sample_of, tmp_path / "d.dta", "y ~ day")


@pytest.mark.parametrize(
    "levels",
    [
        ["March", "May", "June"],
        ["10-10-10", "20-10-10", "4-4-2"],
        ["1.2.10", "1.3.0", "2.0.1"],
        ["2023-24", "2024Q1", "18-25"],
        [f"Market {number}" for number in range(20)],
    ],
    ids=lambda levels: levels[0],
)
def test_levels_that_resemble_dates(table, levels):
    assert values(sample_of(table(g=levels * 2), "y ~ g"), "g") == levels * 2


@pytest.mark.parametrize("twin", ["control.", "Control.", "ｃｏｎｔｒｏｌ", "control。", "control ."])
def test_a_level_that_differs_by_a_stop_or_by_width(table, twin):
    path = table(g=["control", "treated", twin, "control", "treated"])
    [line] = offered(refused([f"'{twin}' in row 4", "'control'"], sample_of, path, "y ~ g"))
    assert values(sample_of(path, "y ~ g", variables=line), "g") == ["control", "treated", *["control"] * 2, "treated"]
    assert twin in sample_of(path, "y ~ g", variables={"g": {"levels": [*line["g"]["levels"]]}}).variables["g"].levels


def test_levels_that_differ_by_more_than_a_stop(table):
    levels = ["A", "A+", "A-", "Dr.", "v1.1", "v11"]
    assert values(sample_of(table(g=levels * 2), "y ~ g"), "g") == levels * 2

"""What is taken as missing, what is refused until it is settled, and the look-alikes that are neither."""

import re

import pandas as pd
import pyreadstat
import pytest
import yaml
from building import command
from loading import loaded, offered, refused, sample_of, values

from catreport.data.sampling import draw_sample
from catreport.data.splitting import split

REGIONS = ["NA", "EMEA", "APAC", None] * 2
AGES = list(range(18, 66))
SLIDER = list(range(0, 101, 4))


@pytest.mark.parametrize("kind", ["frame", "parquet", "sav", "dta", "xport"])
def test_na_is_a_level_where_the_source_has_nulls_of_its_own(tmp_path, kind):
    source = frame = pd.DataFrame({"y": [row + 0.5 for row in range(8)], "region": REGIONS})
    if kind == "parquet":
        frame.to_parquet(source := tmp_path / "d.parquet")
    elif kind != "frame":
        source = tmp_path / f"d.{kind.replace('xport', 'xpt')}"
        getattr(pyreadstat, f"write_{kind}")(frame.fillna(""), str(source))
    sample = sample_of(source, "y ~ region")
    assert (values(sample, "region"), sample.flow["marks"]) == (["NA", "EMEA", "APAC"] * 2, {})
    assert sample_of(source, "y ~ region", {"missing": ["NA"]}).flow["marks"] == {"region": {"NA": 2}}


def test_na_among_numbers_is_missing_in_any_source():
    frame = pd.DataFrame({"y": ["1.5", "NA", "2.5", "4"], "g": list("abab")})
    assert values(sample_of(frame, "y ~ g"), "y") == [1.5, 2.5, 4]


@pytest.mark.parametrize("others", ["EU|APAC", "DE|NO", "EMEA|LatAm", "AA|AG"])
def test_na_among_codes_is_settled_by_either_line_offered(table, others):
    path = table(g=f"{others}|NA|{others}|NA")
    as_level, as_missing = offered(refused("'NA' in row 4", sample_of, path, "y ~ g"))
    assert values(sample_of(path, "y ~ g", variables=as_level), "g") == [*others.split("|"), "NA"] * 2
    assert values(sample_of(path, "y ~ g", variables=as_missing), "g") == others.split("|") * 2
    assert len(sample_of(path, "y ~ g", {"missing": ["NA"]}).rows) == 4


@pytest.mark.parametrize("others", ["TRUE|FALSE", "YES|NO", "M|F", "Europe|Asia", "A|B|AB|O", "1|2"])
def test_na_is_missing_among_other_text(table, others):
    assert sample_of(table(g=f"{others}|NA|{others}"), "y ~ g").flow["marks"] == {"g": {"NA": 1}}


@pytest.mark.parametrize(
    ("others", "codes"),
    [
        (SLIDER, [-99]),
        (SLIDER, [-9]),
        (SLIDER, [-99, 999]),
        (AGES, [999]),
        ([1, 2, 3, 4, 5] * 6, [99, 999]),
        (AGES, [99, 99, 99]),
        (AGES, [997, 998, 999]),
        (AGES, [-99, -88, -77]),
        ([1, 2, 3, 4, 5] * 6, [9]),
        ([1, 2, 3, 4, 5, 6, 7] * 3, [99]),
        ([age + 0.5 for age in AGES], [999.9]),
        ([1000 * age for age in AGES], [-999]),
        ([age - 40 for age in AGES], [-999]),
        ([row / 100 for row in range(9_000)], [9999]),
    ],
    ids=lambda value: str(value[-3:]),
)
def test_an_all_nines_code_far_from_the_rest_must_be_settled(table, others, codes):
    path = table(x=[*codes, *others])
    numeric = {"type": "numeric"}
    error = refused([f"'{codes[0]}' in row 2", "range"], sample_of, path, "y ~ x", variables={"x": numeric})
    refused("in row 2", sample_of, path, "x ~ y")
    assert values(sample_of(path, "y ~ x", variables={"x": numeric | offered(error)[0]["x"]}), "x") == others
    ends = yaml.safe_load(re.findall(r"`(range: .*?)`", str(error))[0])
    assert values(sample_of(path, "y ~ x", variables={"x": numeric | ends}), "x") == [*codes, *others]


@pytest.mark.parametrize(
    "cells",
    [
        [-99, *range(-80, 90, 7)],
        [-99, *range(-150, 90, 7)],
        [*range(40, 99, 3), 99, 99, 99],
        [*range(18, 81), 99],
        [70, 72, 75, 77, 88, 96, 98, 99],
        [3, 8, 20, 45, 110, 260, 540, 999],
        [0, 33, 66, 99] * 5,
        [0, 1, 2, 9] * 5,
        [1, 2, 3, 4, 5, 6, 7] * 3 + [9],
        [4.99, 9.99, 14.99, 19.99, 99.99] * 4,
        [*range(-9, 4)] * 3,
        [-9, 2, 5, 11, 14, 20, 31],
        [*AGES, 998],
    ],
    ids=lambda cells: str(cells[-3:]),
)
def test_a_true_value_of_nines_is_kept(table, cells):
    assert values(sample_of(table(x=cells), "y ~ x", variables={"x": {"type": "numeric"}}), "x") == cells


def test_a_far_code_is_no_level_of_a_factor_but_may_be_an_id(table):
    path = table(g=[1, 2, 3, 99] * 3, h="a|b|b|a|b|a|a|b|a|a|b|b")
    refused("missing: [99]", sample_of, path, "y ~ factor(g)")
    refused("missing: [99]", sample_of, path, "g ~ h", family="ordinal")
    assert sample_of(path, "y ~ g", variables={"g": {"levels": [1, 2, 3, 99]}}).variables["g"].levels[-1] == "99"
    assert sample_of(path, "y ~ h", {"id": "g"}).cluster.count == 4


def test_marks_match_however_their_accents_are_composed(table):
    path = table(g=["Refuse\u0301", "Oui", "Non", "Refusé", "Oui", "Non"])
    assert sample_of(path, "y ~ g", {"missing": ["Refusé"]}).flow["marks"] == {"g": {"Refusé": 2}}


def test_marks_are_counted_in_the_rows_that_a_model_meets(table):
    path = table(x="1.5|.|-99|.|NA||2.5|3.5|.", g="a|a|a|a|a|a|a|?|b")
    flow = sample_of(path, "y ~ x", {"missing": [-99, "?"]}, subset={"g": ["a"]}).flow
    assert flow["marks"] == {"x": {"-99": 1, ".": 2, "NA": 1}, "g": {"?": 1}}


def test_a_group_counts_only_its_own_marks(table):
    path = table(x="1.5|.|2.5|3.5|NA|NA|4.5|5.5", site="n|n|n|n|s|s|s|s")
    config, data = loaded(path, {"m": {"formula": "y ~ x"}}, for_each="site")
    marks = [draw_sample(part, "m", config.models["m"]).flow["marks"] for _, part in split(data, "site")]
    assert marks == [{"x": {".": 1}}, {"x": {"NA": 2}}]


def test_the_marks_of_indicators_carry_over(table):
    path = table(p="1|0|0|NA|1|0", q="0|1|0|0|NA|1")
    variables = {"drug": {"indicators": {"p": "A", "q": "B"}, "otherwise": "C"}}
    assert sample_of(path, "y ~ drug", variables=variables).flow["marks"] == {"drug": {"NA": 2}}


def test_the_report_and_check_name_each_mark(table, tmp_path):
    table(y="1.5|-99|2|3.5|.|4|6.5|-99|5|8", g="a|a|a|b|b|b|NA|a|b|a")
    config = tmp_path / "study.yaml"
    config.write_text("datasets: {d: {path: table.csv, missing: [-99]}}\nmodels: {m: {formula: y ~ g}}\n")
    assert "Taken as missing in y: -99 (2), . (1)" in command("check", config).out
    assert command("run", config, "--format", "html", "--jobs", "1", "--out", tmp_path / "out").code == 0
    page = " ".join(re.sub("<[^>]*>", "", (tmp_path / "out" / "report.html").read_text(encoding="utf-8")).split())
    assert "were “-99” (n = 2) and “.” (n = 1) in y; and “NA” (n = 1) in g." in page

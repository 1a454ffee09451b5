"""Files with a column per occasion, and ids of several columns. The data are made up."""

import numpy as np
import pandas as pd
import pytest
from loading import loaded, refused, sample_of, values

from catreport.errors import InputError
from catreport.publish.quarantine import Quarantine

FRAME = pd.DataFrame(
    {
        "who": ["ann", "bo", "cy"],
        "arm": ["drug", "placebo", "drug"],
        "pre": [1.5, 2.5, 3.5],
        "post": [4.5, None, 6.5],
        "mood0": ["low", "low", "mid"],
        "mood1": ["high", "mid", "low"],
    }
)
SCORE = {"score": {"pre": ["before"], "post": ["after"]}}


def wide(measures=SCORE, within=("phase",), **keys):
    return {"id": "who", "wide": {"within": list(within), "values": measures}, **keys}


def test_each_row_becomes_one_for_each_occasion():
    sample = sample_of(FRAME, "score ~ arm + phase", wide())
    assert values(sample, "score") == [1.5, 4.5, 2.5, 3.5, 6.5]
    assert values(sample, "phase") == ["before", "after", "before", "before", "after"]
    assert values(sample, "arm") == ["drug", "drug", "placebo", "drug", "drug"]
    assert sample.variables["phase"].levels == ("before", "after")
    assert sample.rows.tolist() == [2, 2, 3, 4, 4]
    assert (sample.flow["read"], sample.flow["missing"], sample.flow["ids"]) == (6, {"score": 1}, 3)


def test_without_an_id_each_row_of_the_file_is_a_cluster():
    sample = sample_of(FRAME, "score ~ phase", wide(id=None))
    assert sample.cluster.codes.tolist() == [0, 0, 1, 2, 2]


def test_a_column_may_be_a_measure_and_a_covariate():
    measures = {"score": {"pre": "before", "post": "after"}}
    later = {"subset": {"phase": ["after"]}}
    assert values(sample_of(FRAME, "score ~ pre", wide(measures), **later), "pre") == [1.5, 3.5]
    with pytest.raises(InputError, match="'pre' is also 'score' on one occasion"):
        sample_of(FRAME, "score ~ pre", wide(measures))


def test_two_factors_and_a_measure_that_lacks_an_occasion():
    frame = pd.DataFrame({"who": ["a", "b"], **{f"c{n}": [n + 0.5, n + 10.5] for n in range(6)}})
    measures = {
        "y": {"c0": ["left", "dim"], "c1": ["left", "bright"], "c2": ["right", "dim"], "c3": ["right", "bright"]},
        "x": {"c4": ["right", "dim"], "c5": ["left", "dim"]},
    }
    sample = sample_of(frame, "y ~ side + x", wide(measures, ["side", "light"]))
    assert list(zip(*(values(sample, name) for name in ("y", "side", "x")), strict=True)) == [
        (0.5, "left", 5.5),
        (2.5, "right", 4.5),
        (10.5, "left", 15.5),
        (12.5, "right", 14.5),
    ]


def test_occasions_may_be_numbers_or_be_renamed():
    measures = {"score": {"pre": [0], "post": [12]}}
    assert sample_of(FRAME, "score ~ phase", wide(measures)).variables["phase"].levels == ("0", "12")
    numeric = sample_of(FRAME, "score ~ phase", wide(measures), {"phase": {"type": "numeric"}})
    assert values(numeric, "phase") == [0, 12, 0, 0, 12]
    twin = sample_of(FRAME, "score ~ week", wide(measures), {"week": {"from": "phase", "type": "numeric"}})
    assert values(twin, "week") == [0, 12, 0, 0, 12]
    named = sample_of(FRAME, "score ~ phase", wide(measures), {"phase": {"levels": {"12": "end", "0": "start"}}})
    assert named.variables["phase"].levels == ("end", "start")


def test_an_occasion_may_lack_a_level_that_another_has():
    measures = {**SCORE, "mood": {"mood0": ["before"], "mood1": ["after"]}}
    assert values(sample_of(FRAME, "score ~ mood", wide(measures)), "mood") == ["low", "high", "low", "mid", "low"]
    ordered = sample_of(FRAME, "score ~ mood", wide(measures), {"mood": {"levels": ["low", "mid", "high"]}})
    assert ordered.variables["mood"].levels == ("low", "mid", "high")
    apart = FRAME.assign(mood0=["b", "b", "c"], mood1=["a", "a", "c"])
    assert sample_of(apart, "score ~ mood", wide(measures)).variables["mood"].levels == ("a", "b", "c")
    refused("several ways", sample_of, apart.assign(mood1=["B", "a", "c"]), "score ~ mood", wide(measures))


def test_two_numbers_at_each_occasion_are_not_taken_for_levels():
    frame = FRAME.assign(mood0=[1, 2, 1], mood1=[3, 2, 3])
    measures = {**SCORE, "mood": {"mood0": ["before"], "mood1": ["after"]}}
    refused("codes for groups, or a quantity", sample_of, frame, "score ~ mood", wide(measures))


def test_what_is_declared_of_a_measure_holds_in_each_of_its_columns():
    frame = FRAME.assign(pre=[1.5, -9, 3.5], post=[4.5, 5.5, 77])
    variables = {"score": {"missing": [-9], "label": "test score"}, "post": {"missing": [77]}}
    sample = sample_of(frame, "score ~ phase", wide(), variables)
    assert values(sample, "score") == [1.5, 4.5, 5.5, 3.5]
    assert sample.flow["marks"] == {"test score": {"-9": 1, "77": 1}}
    refused(
        ["'post' has '77' in row 4", "`range`"],
        sample_of,
        frame,
        "score ~ phase",
        wide(),
        {"score": {"range": [-9, 9]}},
    )


def test_derived_variables_go_in_and_come_out():
    bands = {"bands": {"low": 0, "high": 3}}
    before = {"was": {"from": "pre", **bands}, "is": {"from": "post", **bands}}
    measures = {**SCORE, "band": {"was": ["before"], "is": ["after"]}}
    expected = ["low", "high", "low", "high", "high"]
    assert values(sample_of(FRAME, "pre ~ band", wide(measures), before), "band") == expected
    assert values(sample_of(FRAME, "pre ~ band", wide(), {"band": {"from": "score", **bands}}), "band") == expected
    refused(
        "is derived", sample_of, FRAME, "pre ~ band", wide(measures), before | {"band": {"levels": ["high", "low"]}}
    )


def test_expected_rows_are_the_files():
    refused("has 3 rows, but at least 4", sample_of, FRAME, "score ~ phase", wide(expect={"min_rows": 4}))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (wide({"score": {"pre": ["before"], "pots": ["after"]}}), "Did you mean 'post'"),
        (wide({"score": {"pre": ["before"]}}), "two or more columns"),
        (wide({"score": {"pre": ["before"], "post": ["before"]}}), "the same levels"),
        (wide({"score": {"pre": ["before"], "post": ["Before"]}}), "several ways"),
        (wide({"score": {"pre": ["before"], "post": ["after", "all"]}}), "one level of each"),
        (wide(within=["score"]), "twice"),
        (wide({"score": {"pre": ["before"], "mood1": ["after"]}}), "'mood1' has 'high' in row 2"),
    ],
)
def test_mistakes_in_wide(keys, words):
    refused(words, sample_of, FRAME, "score ~ phase", keys, {"score": {"type": "numeric"}})


def test_an_id_of_several_columns():
    frame = pd.DataFrame({"site": list("NNNNSSSS"), "number": [1, 1, 2, 2, 1, 1, 2, None], "y": np.arange(8) / 3})
    sample = sample_of(frame, "y ~ site", {"id": ["site", "number"]})
    assert sample.cluster.codes.tolist() == [0, 0, 1, 1, 2, 2, 3]
    assert sample.flow["missing"] == {"site:number": 1}
    assert sample_of(frame, "y ~ site", {"id": ["number"]}).cluster.count == 2


def test_a_bad_cell_of_a_wide_file_fails_only_its_group(tmp_path):
    frame = pd.concat([FRAME] * 4, ignore_index=True).astype({"post": object}).assign(who=range(12))
    frame.loc[1, "post"] = "oops"
    config, _ = loaded(FRAME, {"main": {"formula": "score ~ phase"}}, wide(), for_each="arm")
    quarantine = Quarantine()
    assert len(quarantine.load(config, "data", tmp_path, frame).rows) == 22
    assert list(quarantine.faults) == [("data", "placebo")]

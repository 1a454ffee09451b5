import datetime
import decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from loading import loaded, refused, sample_of, values

from catreport.config.load import load_config
from catreport.data.dataset import load_dataset
from catreport.data.sampling import draw_sample
from catreport.errors import InputError

# Made-up scores, written by LibreOffice, haven and ReadStat, and locked by msoffcrypto-tool.
FILES = Path(__file__).parent / "files"
Y = [1.5, 2.25, 3.1, 4.0, 5.5, 7.0]


@pytest.fixture
def workbook(tmp_path):
    def save(merge=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
        book.save(tmp_path / "d.xlsx")
        return tmp_path / "d.xlsx"

    return save


def test_a_workbooks_cells_are_read_as_they_are_shown(workbook):
    rows = [[], [None, "A title"], [None, "Y ", 2020, "flag"], [None, 1.5, 1, True], [], [None, "2.25", "1", False]]
    rows += [[None, 0.1 + 0.2, "None", True], [None, 4, "None", False], [None, "#N/A", 1, True]]
    sample = sample_of(workbook(data=rows), "y ~ `2020` + flag", variables={"2020": {"type": "categorical"}})
    assert values(sample, "y") == [1.5, 2.25, 0.3, 4]
    assert values(sample, "2020") == ["1", "1", "None", "None"]
    assert sample.variables["flag"].levels == ("FALSE", "TRUE")
    assert (sample.rows.tolist(), sample.flow["dropped"]) == ([4, 6, 7, 8], 1)


@pytest.mark.parametrize("name", ["scores.xls", "scores.ods"])
def test_other_workbooks(name):
    sample = sample_of(FILES / name, "y ~ g")
    assert (values(sample, "y"), values(sample, "g")) == ([1.5, 2.25, 3, 4], ["Café", "None"] * 2)
    assert sample.rows.tolist() == [4, 5, 7, 8]


def test_merged_cells_hold_their_value_in_each_row(workbook):
    path = workbook("A2:A4", data=[["g", "y"], *zip(["a", None, None, "b", "b", None], Y, strict=True)])
    assert values(sample_of(path, "y ~ g"), "g") == ["a", "a", "a", "b", "b"]


def test_a_number_cell_is_never_read_as_grouped_digits(workbook):
    path = workbook(data=[["y", "g"], [1.234, "a"], ["2,5", "a"], [3.456, "b"]])
    refused("'2,5' in row 3", sample_of, path, "y ~ g")
    assert values(sample_of(path, "y ~ g", {"decimal": "comma"}), "y") == [1.234, 2.5, 3.456]


def test_text_cells_that_read_two_ways(workbook):
    refused(
        "decimal: comma", sample_of, workbook(data=[["y", "g"], ["1.234", "a"], ["25.000", "a"], [7, "b"]]), "y ~ g"
    )


def test_sheets_totals_and_the_qualtrics_row(workbook):
    rows = [["ResponseId", "y", "g"], ["Response ID", "How?", "Which?"], *zip("pqrstu", Y, "aabbab", strict=True)]
    path = workbook(Notes=[["Read me"]], Wave=[*rows, ["Total", sum(Y)]])
    refused(["sheet 'Notes'", "'Wave'"], sample_of, path, "y ~ g")
    refused("Did you mean 'Wave'", sample_of, path, "y ~ g", {"sheet": "Wav"})
    refused("footer: 1", sample_of, path, "y ~ g", {"sheet": "wave"})
    assert values(sample_of(path, "y ~ g", {"sheet": "wave", "footer": 1}), "y") == Y


def test_workbooks_that_cannot_be_read(workbook, saved):
    whole = workbook(data=[["y", "g"], ["=1+1", "a"], ["=2+2", "b"]])
    refused("formulas", sample_of, whole, "y ~ g")
    refused("cut off", sample_of, saved(whole.read_bytes()[:-400], "cut.xlsx"), "y ~ g")
    refused("is password-protected", sample_of, FILES / "locked.xlsx", "y ~ g")


@pytest.fixture(params=["sav", "dta"])
def labelled(request, tmp_path):
    def save(columns, labels):
        path = tmp_path / f"d.{request.param}"
        write = getattr(pyreadstat, f"write_{request.param}")
        write(
            pd.DataFrame({"y": Y, **columns}), str(path), column_labels={"y": "Alertness"}, variable_value_labels=labels
        )
        return path

    return save


def test_labels_and_their_order_carry_over(labelled):
    path = labelled({"g": [3, 1, 2, 1, 2, 3]}, {"g": {1: "Low", 2: "Medium", 3: "High"}})
    sample = sample_of(path, "y ~ g", references={"g": 2})
    assert (sample.variables["g"].levels, sample.variables["g"].ordered) == (("Low", "Medium", "High"), True)
    assert (sample.variables["y"].label, sample.references) == ("Alertness", {"g": "Medium"})
    reordered = sample_of(path, "y ~ g", variables={"g": {"levels": ["High", "Low", "Medium"]}}, references={"g": 1})
    assert values(reordered, "g") == ["High", "Low", "Medium", "Low", "Medium", "High"]
    assert reordered.references == {"g": "Low"}
    assert sample_of(path, "y ~ g", variables={"g": {"missing": ["high"]}}).variables["g"].levels == ("Low", "Medium")


def test_partial_and_shared_labels(labelled):
    path = labelled(
        {"g": [1, 2, 3, 1, 2, 3], "h": [1, 2, 3, 3, 2, 1]}, {"g": {1: "No", 3: "Yes"}, "h": {1: "x", 2: "y", 3: "y"}}
    )
    refused("type: numeric", sample_of, path, "y ~ g")
    assert sample_of(path, "y ~ factor(g)").variables["g"].levels == ("No", "2", "Yes")
    assert sample_of(path, "y ~ h").variables["h"].levels == ("x", "y (2)", "y (3)")


def test_a_code_labelled_as_no_answer_is_not_an_age(labelled):
    path = labelled({"age": [20.5, 31, 44, 99, 58, 63]}, {"age": {99: "Refused"}})
    refused(["Refused", "row 4", "missing: [99]"], sample_of, path, "y ~ age")
    assert values(sample_of(path, "y ~ age", variables={"age": {"missing": [99]}}), "age") == [20.5, 31, 44, 58, 63]


def test_the_missing_values_of_spss_apply(tmp_path):
    frame = pd.DataFrame({"y": Y, "x": [1.5, 97, 2, 3, 4, 5], "g": ["a", "b", "", "none", "b", "a"]})
    pyreadstat.write_sav(frame, str(tmp_path / "d.sav"), missing_ranges={"x": [{"lo": 90, "hi": 99}], "g": ["none"]})
    sample = sample_of(tmp_path / "d.sav", "y ~ x + g")
    assert (sample.rows.tolist(), sample.flow["missing"]) == ([1, 5, 6], {"x": 1, "g": 2})


def test_sas_with_its_catalog():
    sample = sample_of(FILES / "scores.sas7bdat", "y ~ g", {"catalog": FILES / "scores.sas7bcat"})
    assert (sample.variables["g"].levels, values(sample, "g")) == (("Low", "High"), ["High", "Low"] * 2)
    assert (sample.variables["y"].label, values(sample, "y")) == ("Alertness", [1.5, 2.25, 3, 4])
    refused("scores.xls is cut off", sample_of, FILES / "scores.sas7bdat", "y ~ g", {"catalog": FILES / "scores.xls"})


def test_sas_transport(tmp_path):
    pyreadstat.write_xport(
        pd.DataFrame({"Y": Y, "G": list("aabbab")}), str(tmp_path / "d.xpt"), column_labels={"G": "Arm"}
    )
    sample = sample_of(tmp_path / "d.xpt", "y ~ g")
    assert (values(sample, "y"), sample.variables["g"].label) == (Y, "Arm")


@pytest.mark.parametrize("name", ["d.sav", "d.dta", "d.sas7bdat", "d.xpt", "d.parquet", "d.xls", "d.ods"])
def test_a_file_that_is_not_what_its_name_says(saved, name):
    refused([name, "damaged"], sample_of, saved(b"y,g\n1,a\n" * 200, name), "y ~ g")


def test_a_labelled_file_that_is_cut_off(labelled, saved):
    path = labelled({"g": [1, 2, 1, 2, 1, 2]}, {})
    refused(
        "cut off", sample_of, saved(path.read_bytes()[: -20 if path.suffix == ".sav" else -100], path.name), "y ~ g"
    )


@pytest.fixture(params=["frame", "parquet"])
def typed(request, tmp_path):
    def source(**columns):
        frame = pd.DataFrame({"y": Y} | columns)
        if request.param == "frame":
            return frame
        frame.to_parquet(tmp_path / "d.parquet", row_group_size=4)
        return tmp_path / "d.parquet"

    return source


@pytest.mark.parametrize(
    ("cells", "levels", "ordered"),
    [
        (pd.Categorical(list("hlmlmh"), list("lmh")), "l m h", False),
        (pd.Categorical([10, 0, 2] * 2, [10, 0, 2]), "0 2 10", True),
        (pd.Categorical(["10", "0", "2"] * 2, ["10", "2", "0"], ordered=True), "10 2 0", True),
        ([decimal.Decimal(text) for text in ("0E-8", "0.50000000", "10.00000000")] * 2, "0 0.5 10", True),
        (pd.Categorical(list("hlmlmh"), list("hlm"), ordered=True), "h l m", True),
        (pd.Categorical(list("hlmlmh")), "h l m", False),
        (pd.array([1, 10, None, 1, 10, 1], "Int64"), "1 10", True),
        (pd.array(["b", "None", None, "b", "None", " b"], "string"), "b None", False),
        ([1.0, 2.0, np.nan, 1.0, 2.0, 1.0], "1 2", True),
        (np.array([0.1, 0.2] * 3, "float32"), "0.1 0.2", True),
        ([decimal.Decimal("1.5"), decimal.Decimal("0.5")] * 3, "0.5 1.5", True),
        (pd.PeriodIndex(["2024Q2", "2024Q1", None] * 2, freq="Q"), "2024Q1 2024Q2", False),
        ([True, False] * 3, "False True", False),
        (pd.to_datetime(["2024-02-01", "2024-01-01"] * 3), "2024-01-01 2024-02-01", False),
        ([datetime.date(2024, 2, 1), datetime.date(2024, 1, 1)] * 3, "2024-01-01 2024-02-01", False),
    ],
)
def test_typed_columns(typed, cells, levels, ordered):
    factor = sample_of(typed(g=cells), "y ~ factor(g)").variables["g"]
    assert (factor.levels, factor.ordered) == (tuple(levels.split()), ordered)


def test_a_wholly_empty_row_of_a_frame_is_no_row(typed):
    source = typed(y=[*Y[:4], None, None], g=["a", "b", "a", "b", None, None], other=[1, 2, 3, 4, 5, None])
    flow = sample_of(source, "y ~ g").flow
    assert (flow["read"], flow["dropped"]) == (5, 1)


def test_frames_with_an_index_mixed_cells_and_intervals():
    frame = pd.DataFrame(
        {"y": [1.5, "2.25", 3.1, 4, None, 7], 5: pd.cut(Y, [0, 3, 10]), "g": list("abaabb")}
    ).set_index("g")
    before = frame.copy()
    sample = sample_of(frame, "y ~ g + `5`")
    assert (values(sample, "y"), values(sample, "g")) == ([1.5, 2.25, 3.1, 4, 7], list("abaab"))
    assert sample.variables["5"].levels == ("(0, 3]", "(3, 10]")
    pd.testing.assert_frame_equal(frame, before)


def test_long_frames_keep_every_digit():
    y = np.random.default_rng(1).normal(size=6_000)
    y[[5, 7]] = np.nan, -99
    frame = pd.DataFrame({"y": y, "g": ["a", "b"] * 3_000})
    assert values(sample_of(frame, "y ~ g", {"missing": [-99]}), "y") == np.delete(y, [5, 7]).tolist()
    assert values(sample_of(frame[8:100], "y ~ g"), "y") == y[8:100].tolist()


def test_a_frames_hash_follows_the_values_in_use():
    def hashed(**changes):
        frame = pd.DataFrame({"y": Y, "g": list("aabbab"), "other": 1} | changes)
        return loaded(frame, {"m": {"formula": "y ~ g"}})[1].sha256

    assert hashed() == hashed(other=2)
    assert len({hashed(), hashed(y=[*Y[:5], 7.000001]), hashed(g=pd.Categorical(list("aabbab"), ["b", "a"]))}) == 3


def test_a_dataset_needs_some_source():
    refused("needs a `path`", sample_of, None, "y ~ g")
    refused("no rows", sample_of, pd.DataFrame({"y": [], "g": []}), "y ~ g")


def test_a_note_under_a_sheets_table_is_no_row(workbook):
    rows = [["id", "y", "g"], [1, 1.5, "a"], [2, 2.5, "b"], [3, 4.5, "a"], [4, 3.5, "b"], [], ["Kept by the office"]]
    flow = sample_of(workbook(Sheet=rows), "y ~ g").flow
    assert (flow["read"], flow["dropped"]) == (4, 0)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_sas_transport_states_no_encoding(tmp_path, encoding):
    path, room = tmp_path / "d.xpt", "#" * len("µ".encode(encoding))
    frame = pd.DataFrame({"Y": Y, "G": [f"{room}g", "mg"] * 3})
    pyreadstat.write_xport(frame, str(path), column_labels={"Y": f"Lead ({room}g/dL)"})
    path.write_bytes(path.read_bytes().replace(f"{room}g".encode(), "µg".encode(encoding)))
    sample = sample_of(path, "y ~ g")
    assert (sample.variables["y"].label, values(sample, "g")) == ("Lead (µg/dL)", ["µg", "mg"] * 3)


def test_decimals_beside_other_numbers():
    frame = pd.DataFrame({"y": Y, "g": [decimal.Decimal("0E-8"), 0.5, decimal.Decimal("0.5000")] * 2})
    assert values(sample_of(frame, "y ~ g"), "g") == ["0", "0.5", "0.5"] * 2


def test_a_case_weight_that_spss_saved_must_be_declared(tmp_path):
    frame = pd.DataFrame({"note": ["x" * 300] * 4, "g": [*"aabb"], "y": [1.5, 2.5, 4.0, 6.5], "w": [3.0, 1, 2, 4]})
    pyreadstat.write_sav(frame, tmp_path / "data.sav")
    content = bytearray((tmp_path / "data.sav").read_bytes())
    content[76:80] = (32 + 6 + 3).to_bytes(4, "little")  # the note takes 38 records, and the weight is third after it
    (tmp_path / "data.sav").write_bytes(content)

    def cases(**keys):
        datasets = {"data": {"path": "data.sav", **keys}}
        config = load_config({"datasets": datasets, "models": {"main": {"formula": "y ~ g"}}}).config
        return draw_sample(load_dataset(config, "data", tmp_path), "main", config.models["main"]).n

    with pytest.raises(InputError, match="with 'w' as its case weight"):
        cases()
    assert (cases(frequency="w"), cases(saved_weight="ignore")) == (10, 4)

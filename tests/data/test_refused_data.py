"""Files, columns and samples that are refused, where no other test of their topic meets the refusal."""

import os

import openpyxl
import pandas as pd
import pytest
from loading import loaded, refused, sample_of

from catreport import limits
from catreport.data.sampling import shared_samples
from catreport.data.splitting import groups
from catreport.data.starter.inventory import inventory_of
from catreport.errors import BrokenExtract

CLEAN = "y,g\n1.5,a\n2.5,b\n4,a\n"
MODELS = {"m": {"formula": "y ~ g"}}


@pytest.mark.parametrize(
    ("name", "content", "keys", "words"),
    [
        ("d.csv", CLEAN, {"catalog": "formats.sas7bcat"}, "`catalog` is for a SAS file"),
        ("d.csv", CLEAN, {"hidden_rows": "drop"}, "`hidden_rows` is for a workbook"),
        ("d.sqlite", CLEAN, {}, "give a `query`"),
        ("d.parquet", CLEAN, {"footer": 1}, "`footer` is for delimited text"),
        ("d.csv", '"y,g\n' + "1234.5,abc\n" * 15_000, {}, "first row"),
        ("d.csv", CLEAN + '"' + "x" * 140_000 + "\n", {}, "not closed"),
        ("d.csv", CLEAN, {"variables": {"g": {"label": "a"}, "G": {"label": "b"}}}, "Merge their keys"),
        ("d.csv", CLEAN, {"variables": {"g": {"range": [0, 1]}}}, "so it is text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_does_not_suit_its_keys(saved, name, content, keys, words):
    refused(words, sample_of, saved(content, name), "y ~ g", keys, keys.get("variables"))


@pytest.mark.parametrize(
    ("path", "words", "on_windows"),
    [
        ("data\\d.csv", "Write `/`", "no folder"),
        ("absent/d.csv", "no folder", "no folder"),
        ("d" * 300 + ".csv", "cannot be read", "does not exist"),
    ],
    ids=["backslash", "folder", "long"],
)
def test_a_path_that_cannot_be_followed(tmp_path, path, words, on_windows):
    refused(on_windows if os.name == "nt" else words, loaded, tmp_path / path, MODELS)


@pytest.mark.parametrize(("limit", "words"), [("DATA_BYTES", "larger than 1 bytes"), ("GROUPS", "limited to 1")])
def test_past_a_limit(saved, monkeypatch, limit, words):
    monkeypatch.setattr(limits, limit, 1)
    refused(words, lambda: groups(loaded(saved(CLEAN), {"m": {"formula": "y ~ 1"}}, for_each="g")[1], "g"))


def test_a_workbook_with_an_empty_first_sheet_or_other_columns(tmp_path):
    book = openpyxl.Workbook()
    book.create_sheet("Data").append([1.5, "a", "b"])
    book.save(path := tmp_path / "d.xlsx")
    refused(["nothing in", "'Data'"], loaded, path, MODELS)
    refused("`columns` has 2 names", loaded, path, MODELS, {"sheet": "Data", "columns": ["y", "g"]})


def test_a_parquet_file_without_names(tmp_path):
    pd.DataFrame({"": [1, 2]}).to_parquet(tmp_path / "d.parquet")
    refused("no named columns", inventory_of, tmp_path, {"path": "d.parquet"})


@pytest.mark.parametrize(
    ("columns", "formula", "options", "words"),
    [
        ({"g": "1|2|1|2"}, "y ~ factor(g) + offset(g)", {}, "cannot also be its offset"),
        ({"g": "1|2|3|1|999"}, "y ~ g", {}, "'999' in row 6"),
        ({"g": "a|A|b|b"}, "y ~ 1", {"subset": {"g": ["a"]}}, "differ only by case"),
        ({"y": "no|no|no", "g": "a|b|a"}, "y ~ g", {"family": "binomial"}, "'no' in every row"),
        ({"y": "0|0|0", "n": "4|5|6"}, "y ~ 1", {"family": "binomial", "trials": "n"}, "no trial"),
        ({"y": "4|5|6", "n": "4|5|6"}, "y ~ 1", {"family": "binomial", "trials": "n"}, "every trial"),
    ],
)
def test_columns_that_do_not_suit_a_model(table, columns, formula, options, words):
    refused(words, sample_of, table(**columns), formula, **options)


def test_models_without_a_row_in_common(table):
    models = {level: {"formula": "y ~ 1", "subset": {"g": [level]}} for level in "ab"}
    config, data = loaded(table(g="a|b|a|b"), models)
    refused("no row in common", shared_samples, data, config.models)


def test_a_column_that_was_not_read_or_not_read_as_levels(table):
    _, data = loaded(table(x=[row / 7 for row in range(5_000)]), {"m": {"formula": "y ~ x"}})
    refused("'z' was not read", data.__getitem__, "z")
    refused("too many values to be a factor", lambda: data["x"].categories)


def test_a_short_extract_is_told_before_its_columns_fault(table):
    expect = {"min_rows": 9, "levels": {"g": ["a"]}}
    assert isinstance(refused("at least 9", loaded, table(g="a|A|b"), MODELS, {"expect": expect}), BrokenExtract)

"""Polars and Arrow tables give what the same data give in pandas."""

import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from building import ONE_MODEL, simulate

import catreport

ROWS = simulate(each=16)
N = len(ROWS)
COLUMNS = {
    "arm": [row["arm"] for row in ROWS],
    "score": [float("nan"), *(row["score"] for row in ROWS[1:])],
    "ward": [["z", "m", "a"][i % 3] for i in range(N)],
    "note": [None if i == 5 else ["a long text, past twelve bytes", "short"][i % 7 < 3] for i in range(N)],
    "visits": [None if i == 7 else i * i % 101 for i in range(N)],
    "smokes": [None if i == 9 else i % 5 < 2 for i in range(N)],
    "dose": [None if i == 11 else Decimal(i * 7 % 31) / 4 for i in range(N)],
    "small": [float("nan") if i == 13 else i * 5 % 17 / 2 for i in range(N)],
    "day": [date(2024, 1 + i % 12, 1 + i % 28) for i in range(N)],
    "seen": [datetime(2024, 1 + i % 11, 1 + i % 27) for i in range(N)],
}
CONFIG = {
    "models": {"m": {"formula": "score ~ arm + ward + note + visits + smokes + dose + small"}},
    "descriptives": {"t": {"by": "arm", "variables": ["day", "seen", "smokes"]}},
}
ORDER = ["d", "b", "unused", "c"]
TYPES = {"arm": pl.Enum(ORDER), "ward": pl.Categorical, "dose": pl.Decimal(10, 2), "small": pl.Float32}
POLARS = pl.DataFrame(COLUMNS, schema_overrides=TYPES).with_columns(unread=pl.lit([1, 2]), void=pl.lit(None))


def arrow():
    table = pa.table(COLUMNS | {"note": pa.array(COLUMNS["note"], pa.large_string())})
    arm = pa.DictionaryArray.from_arrays([ORDER.index(each) for each in COLUMNS["arm"]], ORDER, ordered=True)
    table = table.set_column(0, "arm", arm).set_column(2, "ward", pa.array(COLUMNS["ward"], pa.string_view()))
    return pa.concat_tables([table[:10], table[10:]])


class Stream:
    def __arrow_c_stream__(self, requested_schema=None):
        return arrow().__arrow_c_stream__(requested_schema)


@pytest.fixture(scope="module")
def wanted():
    types = {"arm": pd.CategoricalDtype(ORDER, True), "ward": "category", "visits": "Int64", "smokes": "boolean"}
    return catreport.run(CONFIG, pd.DataFrame(COLUMNS).astype(types | {"small": "float32"})).results


@pytest.mark.quick
@pytest.mark.parametrize(
    "make", [POLARS.clone, POLARS.lazy, arrow, Stream], ids=["polars", "lazy", "arrow", "protocol"]
)
def test_the_results_are_those_of_pandas(make, wanted):
    results = catreport.run(CONFIG, {"data": make()}).results
    model = results["models"]["m"]
    assert model["n"] == N - 6 and model["factors"]["arm"]["levels"] == ["d", "b", "c"]
    assert model["factors"]["ward"]["levels"] == ["a", "m", "z"]
    assert results["models"] == wanted["models"] and results["descriptives"] == wanted["descriptives"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (POLARS["score"], "cannot read this Series"),
        (POLARS.clear(), "no rows"),
        (POLARS.drop("arm"), "no column 'arm'"),
    ],
    ids=["series", "empty", "column"],
)
def test_what_is_no_usable_table_is_refused(data, message):
    with pytest.raises(catreport.InputError, match=message):
        catreport.run({"models": ONE_MODEL}, data)


def test_polars_is_never_imported():
    code = "import sys, pyarrow, catreport.api.given_data as g; g.frames_in(pyarrow.table({'a': [1]}))"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'polars' not in sys.modules"], check=True)

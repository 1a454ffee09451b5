import csv
import io
import re

import pytest
from PIL import Image
from render.documents import HOSTILE, figure, ordinary, table, text
from render.reading import pages_of

from catreport.document.blocks import Column, Document, Row, Table
from catreport.render.outputs import side_files
from catreport.wording.sentences import styled


def cells_of(table):
    (content,) = side_files(Document("", (table,)), [], True).values()
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.needs("pdf")
@pytest.mark.quick
def test_each_figure_comes_in_each_format_at_its_own_size():
    files = side_files(ordinary(), ["svg", "pdf", "png"], False)
    assert list(files) == ["figures/means.svg", "figures/means.pdf", "figures/means.png"]
    assert b">Diet</text>" in files["figures/means.svg"]
    (page,) = pages_of(files["figures/means.pdf"])
    assert (page.width, page.height, page.text) == (pytest.approx(468), pytest.approx(200), "Diet")
    image = Image.open(io.BytesIO(files["figures/means.png"]))
    assert image.size == (1950, 833) and image.info["dpi"] == pytest.approx((300, 300), abs=0.1)


def test_names_are_safe_and_distinct():
    keys = [*HOSTILE, "../up", "/root", "a.b", "A.B", "a-b", "a-b-2", "対照", "治療", "", "NUL", "x" * 999, "x" * 998]
    names = list(side_files(Document("", tuple(map(figure, keys))), ["svg"], False))
    assert len(names) == len(keys) and "figures/nul.svg" not in names
    assert all(re.fullmatch(r"figures/[a-z0-9_][a-z0-9_-]{0,90}\.svg", name) for name in names)


def test_a_spreadsheet_reads_numbers_as_numbers():
    assert cells_of(ordinary().blocks[4]) == [
        ["Term", "b", "95% CI", "p"],
        ["Intercept", "1032.69", "[930.95, 1,134.43]", "< .001"],
        ["Diet", "", "", ""],
        ["Low", "−5.29*", "[−7.75, −2.82]", ".021"],
        ["High", "12.43***", "[10.00, 14.85]", "> .999"],
        ["None", "—", "—", ""],
    ]
    row = Row((text("1,000"), text("−1,234.5"), styled("10<sup>3</sup>")))
    assert cells_of(Table("t", (), (Column(()),) * 3, (row,)))[1] == ["1,000", "-1234.5", "10^3"]


def test_a_spanner_joins_each_head_under_it():
    assert cells_of(table("t", [], ["b", "b"], spanners=["One", "Two"])) == [["Level", "One: b", "Two: b"]]


@pytest.mark.parametrize("label", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1"])
def test_a_label_that_starts_like_a_formula_stays_text(label):
    rows = cells_of(Table("t", (), (Column(text(label)),) * 2, (Row((text(label),) * 2),)))
    assert all(cell.startswith("'") and cell.endswith(label.strip()) for row in rows for cell in row)

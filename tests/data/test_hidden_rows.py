"""A row that a sheet hides is neither read nor dropped until the config says which."""

import struct
import zipfile
from pathlib import Path

import openpyxl
import pytest
from building import command
from loading import refused, sample_of, values

# Made-up scores, with rows 3 and 6 hidden.
FILES = Path(__file__).parent / "files"
ROWS = [["y", "g"], [1.5, "a"], [9.5, "a"], [2.5, "b"], [3.5, "a"], [8.5, "b"], [4.5, "b"]]
HIDDEN = (3, 6)


def xlsx(folder, hidden=HIDDEN):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("All")):
        for row in ROWS:
            sheet.append(row)
    for number in hidden:
        book.active.row_dimensions[number].hidden = True
    book.save(folder / "d.xlsx")
    return folder / "d.xlsx"


def ods(folder):
    def cell(value):
        kind = 'office:value-type="string"' if isinstance(value, str) else 'office:value-type="float"'
        number = "" if isinstance(value, str) else f' office:value="{value}"'
        return f"<table:table-cell {kind}{number}><text:p>{value}</text:p></table:table-cell>"

    rows = [f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS]
    rows[2] = rows[2].replace(">", ' table:visibility="filter">', 1)
    rows[5] = f'<table:table-row-group table:display="false">{rows[5]}</table:table-row-group>'
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    with zipfile.ZipFile(folder / "d.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">'
            f"{''.join(rows)}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return folder / "d.ods"


def xlsb(folder):
    def record(kind, content=b""):
        return (
            (bytes([kind & 0x7F | 0x80, kind >> 7]) if kind > 0x7F else bytes([kind])) + bytes([len(content)]) + content
        )

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    sheet = record(148, struct.pack("<4I", 0, len(ROWS) - 1, 0, 1)) + record(145)
    for index, row in enumerate(ROWS):
        sheet += record(0, struct.pack("<IIHBBBI", index, 0, 300, 0, 0x10 * (index + 1 in HIDDEN), 0, 0))
        for place, value in enumerate(row):
            kind, content = (6, text(value)) if isinstance(value, str) else (5, struct.pack("<d", value))
            sheet += record(kind, struct.pack("<II", place, 0) + content)
    book = record(156, struct.pack("<II", 0, 1) + text("rId1") + text("S")) + record(144) + record(132)
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="rId1" Type="{}/{}" Target="{}"/></Relationships>'.format
    with zipfile.ZipFile(folder / "d.xlsb", "w") as archive:
        archive.writestr("_rels/.rels", link(kinds, "officeDocument", "xl/workbook.bin"))
        archive.writestr("xl/workbook.bin", book)
        archive.writestr("xl/_rels/workbook.bin.rels", link(kinds, "worksheet", "worksheets/sheet1.bin"))
        archive.writestr("xl/worksheets/sheet1.bin", sheet + record(146) + record(130))
    return folder / "d.xlsb"


def xls(folder):
    return FILES / "hidden.xls"


@pytest.mark.parametrize("save", [xlsx, ods, xlsb, xls])
def test_hidden_rows_must_be_kept_or_dropped(tmp_path, save):
    path = save(tmp_path)
    refused(["2 of its 6 rows", "row 3", "hidden_rows: keep", "hidden_rows: drop"], sample_of, path, "y ~ g")
    assert values(sample_of(path, "y ~ g", {"hidden_rows": "keep"}), "y") == [row[0] for row in ROWS[1:]]
    shown = sample_of(path, "y ~ g", {"hidden_rows": "drop"})
    assert (values(shown, "y"), shown.rows.tolist(), shown.flow["hidden"]) == ([1.5, 2.5, 3.5, 4.5], [2, 4, 5, 7], 2)


def test_rows_that_hide_no_case_need_no_word(tmp_path):
    assert len(sample_of(xlsx(tmp_path), "y ~ g", {"sheet": "All"}).rows) == 6
    assert len(sample_of(xlsx(tmp_path, hidden=[9, 10]), "y ~ g").rows) == 6


def test_a_sheet_whose_hidden_rows_cannot_be_told(tmp_path, monkeypatch):
    monkeypatch.setattr("catreport.data.readers.hidden_rows._xlsx_links", lambda book: {})
    refused(["cannot be told", "hidden_rows: keep"], sample_of, xlsx(tmp_path), "y ~ g")


def test_init_marks_the_doubt_and_the_report_counts_what_is_dropped(tmp_path):
    config = tmp_path / "study.yaml"
    assert command("init", xlsx(tmp_path), "--outcome", "y", "--out", config).code == 0
    assert "hidden_rows: keep  # CHECK" in config.read_text()
    config.write_text(config.read_text().replace("hidden_rows: keep", "hidden_rows: drop"))
    assert "left out: 2 more" in command("check", config).out
    assert command("run", config, "--format", "html", "--jobs", "1", "--out", tmp_path / "out").code == 0
    assert "2 hidden rows, which were left out" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")

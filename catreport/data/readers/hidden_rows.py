"""Which rows of a sheet are hidden or filtered out. The library that reads the cells does not say."""

import io
import re
import struct
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

lazy import xlrd  # type: ignore[import-untyped]

MAYBE_HIDDEN = re.compile(rb"""hidden\s*=\s*["'][1t]|\sht\s*=\s*["']0["']""")
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
ROW_RECORD, SHEET_RECORD = 0, 156


def hidden_rows(content: bytes, sheet: str, rows: int) -> set[int]:
    """Their indices, among the first `rows`."""
    if not content.startswith(b"PK") or not is_zipfile(io.BytesIO(content)):
        return _in_xls(content, sheet)
    archive = ZipFile(io.BytesIO(content))
    parts = {name.casefold().replace("\\", "/"): name for name in archive.namelist()}
    if "content.xml" in parts:
        return set(_in_ods(archive.read(parts["content.xml"]), sheet, rows))
    book = next(name for name in parts if re.search(r"(^|/)workbook[^/]*\.(xml|bin)$", name))
    folder, _, name = book.rpartition("/")
    binary = book.endswith(".bin")
    link = (_xlsb_links if binary else _xlsx_links)(archive.read(parts[book]))[sheet]
    links = ElementTree.fromstring(archive.read(parts[f"{folder}/_rels/{name}.rels".lstrip("/")]))
    target = next(each.attrib["Target"].casefold() for each in links if each.get("Id") == link)
    part = archive.read(parts.get(target.lstrip("/")) or parts[f"{folder}/{target}"])
    return set(_in_xlsb(part) if binary else _in_xlsx(part))


def _xlsx_links(book: bytes) -> dict[str, str]:
    sheets = ElementTree.fromstring(book).iterfind(".//{*}sheet")
    return {sheet.attrib["name"]: link for sheet in sheets for key, link in sheet.items() if key.endswith("}id")}


def _in_xlsx(part: bytes) -> Iterator[int]:
    if not MAYBE_HIDDEN.search(part):  # which spares most sheets a second parse
        return
    number = 0
    for _, element in ElementTree.iterparse(io.BytesIO(part)):
        if element.tag.endswith("}row"):
            number = int(element.get("r", number + 1))
            if element.get("hidden") in ("1", "true") or element.get("ht") == "0":
                yield number - 1
            element.clear()


def _in_ods(part: bytes, sheet: str, rows: int) -> Iterator[int]:
    if not re.search(b"collapse|filter|display=", part):
        return
    index, inside = 0, False
    shown: list[bool] = []  # each open group of rows
    for event, element in ElementTree.iterparse(io.BytesIO(part), ("start", "end")):
        if element.tag == f"{TABLE}table" and event == "start":
            inside = element.get(f"{TABLE}name") == sheet
        elif element.tag == f"{TABLE}table-row-group":
            shown = [*shown, element.get(f"{TABLE}display") != "false"] if event == "start" else shown[:-1]
        elif element.tag == f"{TABLE}table-row" and event == "end":
            count = int(element.get(f"{TABLE}number-rows-repeated", 1)) if inside else 0
            if element.get(f"{TABLE}visibility", "visible") != "visible" or not all(shown):
                yield from range(index, min(index + count, rows))
            index += count
            element.clear()


def _in_xls(content: bytes, sheet: str) -> set[int]:
    book = xlrd.open_workbook(
        file_contents=content,
        formatting_info=True,
        on_demand=True,
        logfile=io.StringIO(),
        ignore_workbook_corruption=True,
    )
    return {index for index, row in book.sheet_by_name(sheet).rowinfo_map.items() if row.hidden}


def _records(part: bytes, wanted: int) -> Iterator[bytes]:
    """A binary part is a run of records: a type and a size, each in groups of seven bits, and then the content."""
    at = 0
    while at < len(part):
        head = []
        for _ in range(2):
            value = shift = 0
            while True:
                value, shift, at = value | (part[at] & 0x7F) << shift, shift + 7, at + 1
                if part[at - 1] < 0x80:
                    break
            head.append(value)
        if head[0] == wanted:
            yield part[at : at + head[1]]
        at += head[1]


def _xlsb_links(book: bytes) -> dict[str, str]:
    links = {}
    for record in _records(book, SHEET_RECORD):
        end = 12 + 2 * struct.unpack_from("<I", record, 8)[0]
        links[record[end + 4 :].decode("utf-16-le")] = record[12:end].decode("utf-16-le")
    return links


def _in_xlsb(part: bytes) -> Iterator[int]:
    return (struct.unpack_from("<I", record)[0] for record in _records(part, ROW_RECORD) if record[11] & 0x10)

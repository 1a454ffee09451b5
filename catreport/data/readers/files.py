"""Opens a data file, unpacks it, and hands it to the reader for its kind."""

import bz2
import gzip
import hashlib
import io
import lzma
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePath
from typing import Any

import pyarrow as pa

from catreport import limits
from catreport.config.datasets import DatasetSpec
from catreport.data.readers.table import NoData, RawTable, Request
from catreport.errors import listing, refusal, suggestion
lazy from catreport.data.readers.delimited import read_delimited
lazy from catreport.data.readers.labelled import read_labelled
lazy from catreport.data.readers.typed import read_parquet
lazy from catreport.data.readers.workbook import read_workbook

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
LABELLED = {".sav": "sav", ".zsav": "sav", ".por": "por", ".dta": "dta", ".sas7bdat": "sas7bdat", ".xpt": "xport"}
PARQUET = (".parquet", ".pq")
UNREAD = (
    ".rds",
    ".rdata",
    ".rda",
    ".json",
    ".jsonl",
    ".feather",
    ".pkl",
    ".numbers",
    ".omv",
    ".jasp",
)
STREAMS: dict[str, Any] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda stream: pa.CompressedInputStream(stream, "zstd"),
}


def read_file(folder: Path, spec: DatasetSpec, request: Request) -> tuple[RawTable, str]:
    """The table, and the hash of the file's bytes."""
    path = folder / str(spec.path)
    content = _content(path, request.source)
    with ThreadPoolExecutor(1) as thread:
        hashing = thread.submit(hashlib.sha256, content)
        return _table(content, path, folder, spec, request), hashing.result().hexdigest()


def _table(content: bytes, path: Path, folder: Path, spec: DatasetSpec, request: Request) -> RawTable:
    suffix = path.suffix.lower()
    if suffix == ".zip" or suffix in STREAMS:
        content, suffix = _unpacked(content, path, request.source)
    if not content:
        raise NoData(f"The file {request.source} is empty.")
    for key in ("sheet", "hidden_rows"):
        if getattr(spec, key) is not None and suffix not in WORKBOOKS:
            raise refusal(f"`{key}` is for a workbook, which {request.source} is not. Remove it.")
    if spec.catalog is not None and suffix not in (".sas7bdat", ".xpt"):
        raise refusal(f"`catalog` is for a SAS file, which {request.source} is not. Remove it.")
    if suffix in (".db", ".sqlite", ".sqlite3"):
        raise refusal(
            f"{request.source} is a database. In place of `path`, give a `query` and `url_env: NAME`, and set the "
            f"environment variable NAME to sqlite:///{path.absolute()}."
        )
    if suffix in UNREAD:
        raise refusal(f"A {suffix} file cannot be read. Save {request.source} as CSV, Parquet or a workbook.")
    if suffix in WORKBOOKS:
        return read_workbook(content, spec, request)
    for key in ("header", "columns", "footer", "footer_from"):
        if getattr(spec, key) and (suffix in LABELLED or suffix in PARQUET):
            raise refusal(f"`{key}` is for delimited text and workbooks, and {request.source} is neither. Remove it.")
    if suffix in LABELLED:
        catalog = None if spec.catalog is None else _content(folder / spec.catalog, spec.catalog)
        return read_labelled(LABELLED[suffix], content, catalog, spec, request)
    if suffix in PARQUET:
        return read_parquet(content, request)
    return read_delimited(content, spec, request)


def _too_large(source: str) -> Exception:
    return refusal(f"The data in {source} is larger than {limits.DATA_BYTES:,} bytes, which is the limit.")


def _content(path: Path, source: str) -> bytes:
    try:
        if path.stat().st_size > limits.DATA_BYTES:
            raise _too_large(source)
        if not path.is_file():
            raise refusal(f"The path {source} is not a file. Give the data file's own path.")
        return path.read_bytes()
    except FileNotFoundError:
        if "\\" in path.as_posix():  # never on Windows, where a backslash does part folders
            advice = "Write `/` between folders."
        elif path.parent.is_dir():
            advice = suggestion(path.name, sorted(entry.name for entry in path.parent.iterdir() if entry.is_file()))
        else:
            advice = f"There is no folder {path.parent}."
        start = "" if PurePath(source).is_absolute() else " A path is relative to the config."
        raise refusal(f"The file {source} does not exist.{start} {advice}") from None
    except (OSError, ValueError) as error:
        raise refusal(f"The file {source} cannot be read: {getattr(error, 'strerror', error)}.") from None


def _unpacked(content: bytes, path: Path, source: str) -> tuple[bytes, str]:
    """What is inside, and its extension."""
    unpacked = io.BytesIO()
    try:
        if path.suffix.lower() == ".zip":
            archive = zipfile.ZipFile(io.BytesIO(content))
            names = [n for n in archive.namelist() if not n.endswith("/") and not PurePath(n).name.startswith(".")]
            if len(names) != 1:
                raise refusal(f"The archive {source} must hold one file, not {listing(names) or 'none'}. Unpack it.")
            inner, stream = names[0], archive.open(names[0])
        else:
            inner, stream = path.stem, STREAMS[path.suffix.lower()](io.BytesIO(content))
        while block := stream.read(1 << 24):
            if unpacked.tell() + len(block) > limits.DATA_BYTES:
                raise _too_large(source)
            unpacked.write(block)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as error:
        raise refusal(f"The archive {source} is cut off, damaged or password-protected ({error}).") from None
    return unpacked.getvalue(), PurePath(inner).suffix.lower()

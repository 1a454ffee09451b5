"""SPSS, Stata and SAS files, with their labels. Their own missing values arrive as nulls."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import pyreadstat

from catreport.config.datasets import DatasetSpec
from catreport.config.decoding import encoding_of
from catreport.config.spelling import tidy
from catreport.config.weight_kinds import kinds_of_weight
from catreport.data.readers.saved_weight import place_in_header, saved_weight
from catreport.data.readers.table import RawColumn, RawTable, Request, SavedWeight
from catreport.data.readers.typed import raw_column, typed_table
from catreport.errors import refusal

# pyreadstat turns the commonest of these into dates, and leaves the others as counts of days, months or seconds.
DATE_FORMAT = re.compile(
    r"%-?(t[cCdwmqh]|d).*|([AEJS]?DATE(TIME|AMPM)?|MOYR|QYR|WKYR|YMDHMS|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQ)[A-Z]?"
    r"|MONYY|YYMON|JULIAN|(WEEK|WORD)DAT[EX]|NLDAT[EM]|(IS|[BE])8601D[ANTZ])[\d.]*"
)


def read_labelled(kind: str, content: bytes, catalog: bytes | None, spec: DatasetSpec, request: Request) -> RawTable:
    """`kind` completes the name of one of pyreadstat's readers. SAS keeps its value labels apart, in a `catalog`."""
    encoding = spec.encoding or (_transport_encoding(content, request) if kind == "xport" else None)
    read = partial(_read, kind, content, request.source, encoding)
    about = read(metadataonly=True)[1]
    header = about.column_names
    if kind == "sav" and not request.weights_settled and (records := saved_weight(content)) is not None:
        weight = header[place_in_header(records, [about.variable_storage_width[name] for name in header])]
        objection = SavedWeight(
            f"SPSS saved {request.source} with '{weight}' as its case weight. {kinds_of_weight(weight)} "
            "To analyse the rows unweighted, add `saved_weight: ignore` to the dataset."
        )
        objection.column = weight
        raise objection
    formats = {} if catalog is None else _read("sas7bcat", catalog, spec.catalog, spec.encoding)[1].value_labels
    by_format = {_format_name(name): labels for name, labels in formats.items()}

    def columns(places: list[int]) -> Iterator[RawColumn]:
        names = [header[place] for place in places]
        frame, meta = read(usecols=names, metadataonly=not names)
        for name in names:
            # A single-precision 0.1 is to read as 0.1, and not as 0.10000000149.
            single = meta.readstat_variable_types[name] == "float" and frame[name].dtype == "float64"
            labels = meta.variable_value_labels.get(name) or by_format.get(
                _format_name(meta.original_variable_types[name]), {}
            )
            yield replace(
                raw_column(frame[name].astype("float32") if single else frame[name]),
                label=tidy(meta.column_names_to_labels.get(name) or "") or None,
                value_labels={tidy(str(code)): tidy(label) for code, label in labels.items() if tidy(label)},
                dates=bool(DATE_FORMAT.fullmatch(meta.original_variable_types[name] or "")),
            )

    return typed_table(header, request, columns)


def _transport_encoding(content: bytes, request: Request) -> str:
    """A SAS transport file states none. Latin-1 hands over its text byte for byte, to be judged as a CSV's is."""
    read = partial(_read, "xport", content, request.source, "ISO-8859-1")
    meta = read(metadataonly=True)[1]
    texts = [*meta.column_names, *filter(None, [meta.file_label, *meta.column_labels])]
    if names := [name for name, kind in meta.readstat_variable_types.items() if kind == "string"]:
        frame = read(usecols=names)[0]
        texts += [text for name in names for text in frame[name].dropna().unique()]
    return "UTF-8" if encoding_of(" ".join(texts).encode("latin-1")) == "utf_8" else "WINDOWS-1252"


def _format_name(sas_format: str | None) -> str:
    """Without the width that a column may add, as in SEXFMT8."""
    return (sas_format or "").rstrip(".0123456789").upper()


def _read(kind: str, content: bytes, source: str | None, encoding: str | None, **options: Any) -> Any:
    if encoding and kind != "por":
        options["encoding"] = encoding
    try:
        return getattr(pyreadstat, f"read_{kind}")(io.BytesIO(content), **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise refusal(
            f"The file {source} is cut off, damaged or password-protected, or needs the dataset's `encoding` "
            f"({error}). Copy or save it again."
        ) from None

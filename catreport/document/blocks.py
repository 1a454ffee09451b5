"""A document: what every renderer draws in full."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from catreport.document.drawing import Drawing
from catreport.wording.text import Run, Text

BLANK = "\0"  # which no XML can hold


class Use(NamedTuple):
    """A method on which a printed result rests, and which the document's methods must therefore describe."""

    model: str
    what: str  # such as "tests", "means", "pairs" or "checks"
    detail: str = ""  # such as the adjustment


@dataclass(frozen=True)
class Footnote(Run):
    """A footnote's mark, which carries the note. Numbering makes its text the number."""

    name: str = ""
    note: Text = ()


@dataclass(frozen=True)
class Heading:
    text: Text
    level: int  # APA's, 1 to 5
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: Text
    # "flush" has no indent (an abstract), "reference" a hanging one, and "caution" is what should worry the reader.
    style: Literal["body", "flush", "reference", "caution", "equation", "quote", "footnote"] = "body"
    uses: frozenset[Use] = frozenset()


@dataclass(frozen=True)
class Listing:
    items: tuple[Text, ...]
    numbered: bool = False
    uses: frozenset[Use] = frozenset()


@dataclass(frozen=True)
class Column:
    head: Text
    align: Literal["left", "center", "decimal"] = "decimal"
    spanner: Text = ()  # neighbours with an equal spanner stand under one


@dataclass(frozen=True)
class Row:
    """One cell per column or, as a table spanner, a single cell across them all."""

    cells: tuple[Text, ...]
    indent: bool = False
    spanner: bool = False


@dataclass(frozen=True)
class Table:
    """The first column is the stub."""

    key: str  # unique, such as "adjusted.pairs.region"; it may hold users' text
    title: Text
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    notes: tuple[Text, ...] = ()  # paragraphs, the first of which begins with its own "Note."
    label: str = ""  # "Table 2", given by numbering
    new_page: bool = False
    uses: frozenset[Use] = frozenset()
    by_author: bool = False


@dataclass(frozen=True)
class Picture:
    """An author's image, cleaned of all that is not picture. Its size is in points."""

    width: float
    height: float
    format: Literal["png", "jpeg", "svg"]
    content: bytes = field(repr=False)
    texts: tuple[str, ...] = ()  # that need a font
    # Until results take the place of their names: each <text> that quotes one, in stretches for which `content` has
    # a BLANK each, and an alt text that does.
    quoting: tuple[tuple[Text, ...], ...] = ()
    alt: Text = ()


@dataclass(frozen=True)
class Figure:
    key: str
    title: Text
    drawing: Drawing | Picture
    alt: str
    notes: tuple[Text, ...] = ()
    label: str = ""
    new_page: bool = False
    uses: frozenset[Use] = frozenset()
    by_author: bool = False


Block = Heading | Paragraph | Listing | Table | Figure


@dataclass(frozen=True)
class Finding:
    """What the opening summary says of some models or of a comparison, in the markup of the sentence templates."""

    models: tuple[str, ...]  # none for a comparison
    lead: str  # such as "Model 2."
    sentences: tuple[str, ...]
    cautions: tuple[str, ...] = ()
    uses: frozenset[Use] = frozenset()


@dataclass(frozen=True)
class Author:
    name: str
    affiliations: tuple[int, ...] = ()  # counted from 1


@dataclass(frozen=True)
class FrontMatter:
    """What makes a document a professional APA paper: title page, abstract page, running head, double spacing."""

    running_head: str
    authors: tuple[Author, ...] = ()
    affiliations: tuple[str, ...] = ()
    author_note: tuple[Text, ...] = ()
    abstract: tuple[Text, ...] = ()
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True)
class Document:
    title: str
    blocks: tuple[Block, ...]
    front: FrontMatter | None = None
    paper: Literal["letter", "a4"] = "letter"
    date: str | None = None  # ISO 8601, for files' metadata
    provenance: str = ""  # hashes and versions on one line, for files' metadata
    subtitle: str = ""  # this and the next two: of a report without front matter
    authors: tuple[str, ...] = ()
    dateline: str = ""  # which data it is
    findings: tuple[Finding, ...] = ()  # for an index of reports, whether or not the blocks hold them

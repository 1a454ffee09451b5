"""A report's tables, figures, paragraphs and quotations, as objects that Jupyter and Quarto display.

Both take HTML for a page. For PDF and Word, Quarto takes Markdown before any other type, LaTeX included.
"""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

lazy from pandas import DataFrame

from catreport.document import blocks
from catreport.errors import InputError
from catreport.wording.text import Text, legible
lazy from catreport.render.fragments import float_html, text_html
lazy from catreport.render.outputs import side_files
lazy from catreport.render.pandoc import float_markdown, text_markdown

FIGURE_FORMATS = ("svg", "png", "pdf")


@dataclass(frozen=True, repr=False)
class _Words:
    key: str
    _paragraphs: tuple[Text, ...]

    def __repr__(self) -> str:
        """The plain text, which is also what `str` gives."""
        return "\n\n".join(map(legible, self._paragraphs))

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def _repr_html_(self) -> str:
        return text_html(self._paragraphs)

    def _repr_markdown_(self) -> str:
        # IPython drops an empty one.
        return text_markdown(self._paragraphs) or "[]{}"


class Quotation(_Words):
    """A result as a sentence quotes it."""


class Passage(_Words):
    """Any number of paragraphs. An index or a slice picks among them."""

    def __len__(self) -> int:
        return len(self._paragraphs)

    def __getitem__(self, which: int | slice) -> Self:
        chosen = self._paragraphs[which] if isinstance(which, slice) else (self._paragraphs[which],)
        return replace(self, _paragraphs=chosen)


@dataclass(frozen=True, repr=False)
class _Exhibit[Block: (blocks.Table, blocks.Figure)]:
    key: str
    _block: Block
    _templates: Path | None

    @property
    def label(self) -> str:
        """Such as "Table 2", or empty if it has no number."""
        return self._block.label

    @property
    def title(self) -> str:
        return legible(self._block.title)

    @property
    def notes(self) -> list[str]:
        return list(map(legible, self._block.notes))

    def without_caption(self) -> Self:
        """For a document that gives its own number and title."""
        return replace(self, _block=replace(self._block, label="", title=()))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.key}: {self.title}>"

    def _repr_html_(self) -> str:
        return float_html(self._block, self._templates)

    def _repr_markdown_(self) -> str:
        return float_markdown(self._block)


class Table(_Exhibit[blocks.Table]):
    @property
    def cells(self) -> DataFrame:
        """As printed, so text. A column under a spanner is "spanner: head"."""
        columns = [": ".join(filter(None, map(legible, (each.spanner, each.head)))) for each in self._block.columns]
        rows = [[*map(legible, row.cells), *[""] * (len(columns) - len(row.cells))] for row in self._block.rows]
        return DataFrame(rows, columns=columns)

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.label, self.title, self.cells.to_string(index=False), *self.notes]))


class Figure(_Exhibit[blocks.Figure]):
    @property
    def alt(self) -> str:
        return self._block.alt

    def save(self, path: str | os.PathLike[str]) -> Path:
        """The picture alone, as its ending says: .svg, .png or .pdf."""
        file = Path(path).expanduser()
        if (format := file.suffix[1:].lower()) not in FIGURE_FORMATS:
            raise InputError(f"A figure cannot be saved as '{file.name}'. End the name in .svg, .png or .pdf.")
        (content,) = side_files(blocks.Document("", (self._block,)), [format], False).values()
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        return file

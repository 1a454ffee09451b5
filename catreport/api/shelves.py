"""The mappings from which a report's pieces are taken by key."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from catreport.api.pieces import Figure, Passage, Quotation, Table
from catreport.document import blocks
from catreport.errors import InputError, listing
from catreport.results.file_format import Results
from catreport.results.plots import Plots
lazy from catreport.document.keyed_content import KeyedContent
lazy from catreport.publish.style import wording_of

if TYPE_CHECKING:
    from catreport.document.manuscript.sources import Manuscript
    from catreport.publish.style import Style


class Shelf[Piece](Mapping[str, Piece]):
    def __init__(self, listed: Callable[[], list[str]], take: Callable[[str], Piece]) -> None:
        self._listed, self._take = listed, take

    def __getitem__(self, key: str) -> Piece:
        if not isinstance(key, str):
            raise KeyError(f"A key is text, and {key!r} is not. list() gives the keys.")
        try:
            return self._take(" ".join(key.split()))  # as between a manuscript's braces
        except InputError as error:
            raise KeyError(f"{key}: {error}") from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed())

    def __len__(self) -> int:
        return len(self._listed())

    def __repr__(self) -> str:
        return f"<Keys: {listing(self._listed(), 200)}>"

    def _ipython_key_completions_(self) -> list[str]:
        return self._listed()


class Shelves:
    """All that one report's pieces are made from. Nothing is made until it is asked for."""

    def __init__(
        self,
        results: Results,
        plots: dict[str, Plots],
        style: Style,
        manuscript: Manuscript | None,
        order: tuple[str, ...] | None = None,
    ) -> None:
        self._made_from, self._templates = (results, plots, style, manuscript), style.overrides
        self._content = KeyedContent(results, plots, style.config, wording_of(style), manuscript, order)

    def __reduce__(self) -> tuple[Any, ...]:
        """Compiled templates cannot be pickled."""
        return Shelves, (*self._made_from, self._content.order)

    def numbered(self, keys: tuple[str, ...]) -> Shelves:
        shelves = copy(self)
        shelves._content = self._content.numbered(keys)
        return shelves

    def tables(self) -> Shelf[Table]:
        def take(key: str) -> Table:
            return Table(key, cast(blocks.Table, self._content.exhibit(key, "table")), self._templates)

        return Shelf(partial(self._content.float_keys, "table"), take)

    def figures(self) -> Shelf[Figure]:
        def take(key: str) -> Figure:
            return Figure(key, cast(blocks.Figure, self._content.exhibit(key, "figure")), self._templates)

        return Shelf(partial(self._content.float_keys, "figure"), take)

    def paragraphs(self) -> Shelf[Passage]:
        return Shelf(self._content.passage_keys, lambda key: Passage(key, self._content.passage(key)))

    def quotations(self) -> Shelf[Quotation]:
        return Shelf(self._content.quotation_keys, lambda key: Quotation(key, (self._content.quotation(key),)))

"""A report's tables, figures, paragraphs and results one at a time, by the keys that a manuscript uses."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, cast, get_args

from catreport.coding.focus import EXPLORING
from catreport.config.report_spec import Contents, FigureKind, TableKind
from catreport.config.schema import Config
from catreport.document.assemble import Body, body_of, floats_in, mentioned_in
from catreport.document.blocks import Block, Figure, Heading, Paragraph, Table
from catreport.document.drawing import Drawing
from catreport.document.manuscript.footnotes import with_numbered_footnotes
from catreport.document.manuscript.hints import hint
from catreport.document.manuscript.numbering import Numbering
from catreport.document.manuscript.references import Bibliography
from catreport.document.manuscript.traversal import Float, rewritten, targets
from catreport.document.report import Report
from catreport.document.sections.cautions import caution
from catreport.document.sections.model_view import ModelView
from catreport.errors import InputError, listing
from catreport.results.file_format import Results
from catreport.results.plots import Plots
from catreport.results.tables import TABLES, rows_of
from catreport.wording.sentences import Wording
from catreport.wording.text import Run, Text
lazy from catreport.document.manuscript.picture_text import lettered
lazy from catreport.document.manuscript.quoting import Quoter

if TYPE_CHECKING:
    from catreport.document.manuscript.sources import Manuscript  # a dataclass would wake a lazy import

Kind = Literal["table", "figure"]
SECTIONS = ("summary", "data", "analysis", "results", "diagnostics", "appendix")
SHARED = ("descriptives", "coding", "equation")
OWN = ""  # the owner of the authors' tables and figures


@dataclass(frozen=True)
class KeyedContent:
    """Each part is made when it is first asked for. `order` numbers the floats in place of the document."""

    results: Results
    plots: dict[str, Plots]
    config: Config
    wording: Wording
    manuscript: Manuscript | None
    order: tuple[str, ...] | None = None
    _floats: dict[tuple[str, Kind], dict[str, Float]] = field(default_factory=dict)

    def numbered(self, keys: Sequence[str]) -> KeyedContent:
        for key in keys:
            self._find(key, self._kind_of(key))
        return replace(self, order=tuple(keys))

    def float_keys(self, kind: Kind) -> list[str]:
        owners = [*(name for _, name in self.config.tables), *self.config.models, *self.config.comparisons, OWN]
        return [key for owner in owners for key in self._floats_of(owner, kind)]

    def exhibit(self, key: str, kind: Kind) -> Float:
        """One that has no number has no label."""
        block = self._find(key, kind)
        if block.by_author:  # its notes may mention a footnote of the text
            block = cast(Float, with_numbered_footnotes([*self._body.blocks, block], self.wording)[-1])
        finished = cast(Float, lettered(self._finished(block, also=[block])))
        return finished if block.key in self._numbering().numbers else replace(finished, label="")

    def passage_keys(self) -> list[str]:
        return list(self._passages)

    def passage(self, key: str) -> tuple[Text, ...]:
        """A heading within it is a paragraph in bold."""
        if key not in self._passages:
            raise InputError(f"There is no such paragraph. {hint(key, self._passages)}")
        return tuple(self._spelt(each.text) for each in self._passages[key])

    def quotation_keys(self) -> list[str]:
        return list(dict.fromkeys(self._quoter.lookup.names()))

    def quotation(self, key: str) -> Text:
        owner = self._owner(key)
        if self._word_after(owner, key) in get_args(Kind) and owner not in self.results["failed"]:
            return self._spelt((Run("", target=self._find(key, self._kind_of(key)).key),))
        try:
            return self._quoter.said(key)
        except InputError as error:
            raise InputError(f"{error}{self._advice(owner, key)}") from None

    @cached_property
    def _quoter(self) -> Quoter:
        return Quoter(self.results, {}, (), self.wording)

    @cached_property
    def _report(self) -> Report:
        return Report(self.results, self.plots, self.config, self.wording, mentioned_in(self.manuscript))

    @cached_property
    def _body(self) -> Body:
        return body_of(self._report, self.manuscript)

    @cached_property
    def _bibliography(self) -> Bibliography:
        works = self.manuscript.works if self.manuscript else ()
        return Bibliography(self.wording, self.results["provenance"]["versions"], works)

    @cached_property
    def _passages(self) -> dict[str, list[Paragraph]]:
        report, sections = self._report, self._body.sections
        found = {name: sections[name] if name == "summary" else sections[name][1:] for name in SECTIONS}
        found["references"] = [each for each in self._body.blocks if getattr(each, "style", "") == "reference"]
        found |= {f"{name}.results": report.accounts.get(name, []) for name in (*report.numbers, *report.sides)}
        found |= {f"{view.name}.cautions": caution(view, named=True) for view in report.views}
        return {key: list(_paragraphs(blocks)) for key, blocks in found.items()}

    def _mentioning(self, owner: str, keys: Collection[str]) -> dict[str, Float]:
        """To save time, other models keep only the sections in which they may share a table with the owner."""
        spec, others = self.config.report, (view for view in self._report.views if view.name != owner)
        quiet = {
            view.name: Contents.model_construct(
                sections=[each for each in view.sections if each in SHARED], tables=[*view.table_kinds], figures=[]
            )
            for view in others
        }
        config = self.config.model_copy(update={"report": spec.model_copy(update={"models": spec.models | quiet})})
        report = Report(self.results, self.plots, config, self.wording, [*mentioned_in(self.manuscript), *keys])
        return {key: block for key, block in floats_in(report.sections).items() if key in keys}

    def _owner(self, key: str) -> str:
        first, lookup = key.partition(".")[0], self._quoter.lookup
        return OWN if first in get_args(Kind) and first not in lookup.owners else lookup.owner(key)

    def _kind_of(self, key: str) -> Kind:
        return "figure" if self._word_after(self._owner(key), key) == "figure" else "table"

    def _word_after(self, owner: str, key: str) -> str:
        return key.removeprefix(f"{owner}.").partition(".")[0]

    def _floats_of(self, owner: str, kind: Kind) -> dict[str, Float]:
        """By key: all that a mention would bring out. Models that are mentioned together would share some."""
        if (owner, kind) not in self._floats:
            views = [view for view in self._report.views if view.name == owner]
            keys = [key for view in views for key in _possible(view, kind)]
            keys += [f"{owner}.table.steps"] if owner in self.results["comparisons"] and kind == "table" else []
            sections = self._body.sections if owner == OWN else self._report.sections
            floats = floats_in(sections) | (self._mentioning(owner, keys) if keys else {})
            named = {self._quoter.name_of(block): block for block in floats.values()}
            self._floats[owner, kind] = {
                key: block for key, block in named.items() if (self._owner(key), self._kind_of(key)) == (owner, kind)
            }
        return self._floats[owner, kind]

    def _find(self, key: str, kind: Kind) -> Float:
        owner = self._owner(key)
        if owner in self.results["failed"]:
            raise InputError(f"'{owner}' failed. {self.results['failed'][owner]}")
        if key not in (floats := self._floats_of(owner, kind)):
            choices = floats or self.float_keys(kind)
            raise InputError(f"There is no such {kind}. {hint(key, choices)}{self._advice(owner, key)}")
        return floats[key]

    def _advice(self, owner: str, key: str) -> str:
        """The means, pairs and slopes of a covariate are computed only if they are asked for before the fit."""
        focus = self.results["models"][owner]["focus"] if owner in self.results["models"] else []
        request = key[len(owner) + 1 :].casefold()
        labels = self._quoter.lookup.labels[owner] if focus and EXPLORING.search(request) else {}
        for name, label in labels.items():
            if name not in focus and (name.casefold() in request or label.casefold() in request):
                return f" As '{name}' is outside the model's `focus`, pass this key to catreport.run in mentions=[...]."
        return ""

    def _numbering(self, also: Sequence[Float] = ()) -> Numbering:
        """The floats of a section that a manuscript leaves out follow its own."""
        series: dict[str, str] = {}
        if self.order is None:
            numbers, placed = self._body.numbering.numbers, floats_in({"": self._body.blocks})
            floats = [*map(placed.__getitem__, numbers), *floats_in(self._body.sections).values()]
            series = {key: number.letter for key, number in numbers.items()}
        else:
            floats = [self._find(key, self._kind_of(key)) for key in self.order]
        return Numbering([*map(_bare, [*floats, *also])], series, self.wording)

    def _spelt(self, text: Text) -> Text:
        return cast(Paragraph, self._finished(Paragraph(text))).text

    def _finished(self, block: Block, also: Sequence[Float] = ()) -> Block:
        block, numbering = rewritten(block, self._bibliography.cite), self._numbering(also)
        if lacking := [key for key in dict.fromkeys(targets(block)) if key not in numbering.numbers]:
            known = floats_in(self._body.sections) | {each.key: each for each in self._all_found()}
            keys = [self._quoter.name_of(known[key]) for key in lacking]
            raise InputError(f"This refers to what has no number. Give report.numbered() {listing(keys)} too.")
        return numbering.apply(block)

    def _all_found(self) -> Iterator[Float]:
        return (block for floats in self._floats.values() for block in floats.values())


def _possible(view: ModelView, kind: Kind) -> list[str]:
    """A model's every key of this kind, as the document spells it, and more that stand for nothing."""
    if kind == "figure":
        return [f"{view.name}.{name}" for each in get_args(FigureKind) for name in view.offered(each)]
    terms = {row["term"] for table in TABLES for row in rows_of(view.model, table) if "term" in row}
    return [view.key(each, term) for each in get_args(TableKind) for term in ("", *terms, *view.model["factors"])]


def _paragraphs(blocks: Sequence[Block]) -> Iterator[Paragraph]:
    for block in blocks:
        if isinstance(block, Heading):
            yield Paragraph(tuple(replace(run, bold=True) for run in block.text))
        elif isinstance(block, Paragraph):
            yield block


def _bare(block: Float) -> Float:
    """With no text, as a mention in it would take a number out of turn."""
    return Table(block.key, (), (), ()) if isinstance(block, Table) else Figure(block.key, (), Drawing(0, 0), "")

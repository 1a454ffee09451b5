"""The reference list: the works that our sentences cite, sorted together with the authors' own."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from catreport.document.blocks import Block, Heading, Paragraph
from catreport.document.manuscript.works import WORKS
from catreport.errors import InputError, suggestion
from catreport.wording.sentences import Wording
from catreport.wording.text import Run, Text, plain

CITE = "cite:"
ENTRY = re.compile(r"(?P<authors>.+?)\s*\((?P<year>\d{4}[a-z]?|(?:n\.d\.|in press)(?:-[a-z])?)[^()]*\)\.?(?P<title>.*)")
INITIALS = re.compile(r"(?:\w\.[\s-]*)+|Jr\.|Sr\.|I{2,3}")
ADDRESS = re.compile(r"(https?://\S*[^\s.,;])")


def letters(text: str) -> str:
    """What alphabetical order goes by: no case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


@dataclass(frozen=True)
class Reference:
    """An entry in APA form. `source` is the file and line of one that the authors gave."""

    text: Text
    names: tuple[str, ...]  # surnames and initials, by turns
    year: str
    title: str
    source: str = ""

    @property
    def surnames(self) -> list[str]:
        return [name.rstrip(".") for name in self.names if not INITIALS.fullmatch(name)]

    @property
    def order(self) -> tuple[list[str], int, str, str]:
        """A short name precedes a longer one, one author precedes several, no date comes first and "in press" last."""
        period = 0 if self.year.startswith("n.d.") else 1 if self.year[0].isdigit() else 2
        return [_unarticled(name) for name in self.names], period, self.year, _unarticled(self.title)


def _unarticled(text: str) -> str:
    return letters(re.sub(r"^(?:A|An|The) ", "", text))


def parse_reference(text: Text, source: str = "") -> Reference | None:
    """One that the authors typed. None where no authors and date can be told."""
    found = ENTRY.fullmatch(plain(text))
    if not found:
        return None
    names = [name.strip() for name in re.split(r",\s*(?:&|…|\. ?\. ?\.)?", found["authors"])]
    work = Reference(tuple(_linked(text)), tuple(filter(None, names)), found["year"], found["title"].strip(), source)
    return work if work.surnames else None


def _linked(text: Text) -> Iterator[Run]:
    for run in text:
        for index, piece in enumerate(ADDRESS.split(run.text)):
            if piece:
                yield replace(run, text=piece, url=run.url or (piece if index % 2 else None))


class Bibliography:
    """Fills in citations, and remembers which works they named."""

    def __init__(self, wording: Wording, versions: Mapping[str, str], own: Sequence[Reference] = ()) -> None:
        self.wording, self.versions, self.own = wording, versions, own
        self.cited: dict[str, Reference] = {}

    def cite(self, text: Text) -> Text:
        """The text with its citations spelt out. Neighbours that a semicolon joins come in the list's order."""
        runs: list[Run] = []
        group: list[Reference] = []
        for run, following in zip(text, [*text[1:], Run("")], strict=False):
            if run.target and _is_citation(run):
                group.append(self._work(run.target.removeprefix(CITE)))
            elif not (group and run.text.strip() == ";" and _is_citation(following)):
                runs += [*self._spelt(group), run]
                group = []
        return (*runs, *self._spelt(group))

    def section(self, *, new_page: bool = False) -> list[Block]:
        entries = [Paragraph(work.text, "reference") for work in _sorted([*self.own, *self.cited.values()])]
        return [Heading(self.wording.say("manuscript.references_heading"), 1, new_page), *entries] if entries else []

    def _spelt(self, works: list[Reference]) -> list[Run]:
        said = [self._in_text(work, work.year) for work in _sorted(works)]
        return [Run("; ".join(said))] if said else []

    def _in_text(self, work: Reference, year: str) -> str:
        return plain(self.wording.say("references.in_text", surnames=work.surnames, year=year))

    def _work(self, key: str) -> Reference:
        if key not in WORKS:
            raise InputError(f"A sentence template cites '{key}', which is no known work. {suggestion(key, WORKS)}")
        if key not in self.cited:
            work = WORKS[key]
            text = self.wording.say(f"references.{work.kind}", work=work, versions=self.versions)
            names = tuple(part for name in work.authors for part in name if part)
            self.cited[key] = self._as_listed(Reference(tuple(_linked(text)), names, str(work.year), work.title))
        return self.cited[key]

    def _as_listed(self, ours: Reference) -> Reference:
        """The authors' own entry for the work, if they have one, since its year may carry a letter."""
        citation = letters(self._in_text(ours, ours.year[:4]))
        alike = [work for work in self.own if letters(self._in_text(work, work.year[:4])) == citation]
        for work in alike:
            if letters(work.title).startswith(letters(re.split(r"[:.(]", ours.title)[0])):
                return work
        if alike:
            raise InputError(
                f"{alike[0].source}: this work would be cited as '{self._in_text(ours, ours.year)}', and so would one "
                f"that the analysis cites. Add that one to your list, and give both years a letter "
                f"({ours.year}a, {ours.year}b):\n{plain(ours.text)}"
            )
        return ours


def _is_citation(run: Run) -> bool:
    return bool(run.target and run.target.startswith(CITE))


def _sorted(works: Iterable[Reference]) -> list[Reference]:
    return sorted(dict.fromkeys(works), key=lambda work: work.order)

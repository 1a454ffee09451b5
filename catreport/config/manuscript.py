"""The config's `manuscript` section."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from catreport.config.section import Section
from catreport.config.spelling import repeated_name
from catreport.errors import KeyPath, suggestion

GENERATED = ("summary", "data", "analysis", "results", "diagnostics", "appendix")
MARKDOWN = (".md", ".markdown", ".txt")
RUNNING_HEAD = 50  # characters, by APA's rule


def _file(path: str) -> str:
    if path.lower().endswith((".bib", ".ris")):
        raise ValueError("Export these references from your manager as a bibliography in APA style, into a `.md` file.")
    if not path.lower().endswith(MARKDOWN):
        raise ValueError("This takes the path of a Markdown file, such as `paper/abstract.md`. Put the text there.")
    return path


def _part(name: Any) -> Any:
    if not isinstance(name, str):
        raise ValueError("Give a Markdown file or a generated section here. Headings go only one deep.")
    if name not in GENERATED and not name.lower().endswith(MARKDOWN):
        raise ValueError(f"'{name}' is neither a .md file nor a generated section. {suggestion(name, GENERATED)}")
    return name


def _entry(entry: Any) -> Any:
    """Checked before the union is tried, which would report each of its branches."""
    if not isinstance(entry, dict):
        return _part(entry)
    if len(entry) != 1 or not all(isinstance(parts, list) and parts for parts in entry.values()):
        raise ValueError("Write one heading with a list of its parts, such as `- Method: [data, analysis]`.")
    return {heading: [_part(name) for name in parts] for heading, parts in entry.items()}


File = Annotated[str, AfterValidator(_file)]
Entry = Annotated[str | dict[str, list[str]], BeforeValidator(_entry)]


def parts_of(entries: Sequence[Entry]) -> Iterator[str]:
    for entry in entries:
        yield from [entry] if isinstance(entry, str) else next(iter(entry.values()))


class AuthorSpec(Section):
    """One author."""

    name: str = Field(min_length=1, description="As it is to be printed, without degrees.")
    affiliation: str | list[str] = Field([], description="Department and institution, or a list of several.")

    @property
    def affiliations(self) -> list[str]:
        return [self.affiliation] if isinstance(self.affiliation, str) else self.affiliation


class ManuscriptSpec(Section):
    """Turns the report into a professional APA 7 paper."""

    running_head: str | None = Field(None, description="At most 50 characters. By default the start of the title.")
    authors: list[AuthorSpec | str] = Field([], description="Each a name, or a name with an affiliation.")
    author_note: File | None = Field(None, description="A Markdown file.")
    data_note: bool = Field(False, description="End the author note with the data's `label` and latest date.")
    abstract: File | None = Field(None, description="A Markdown file.")
    keywords: list[str] = Field([], description="Printed below the abstract.")
    sections: list[Entry] | None = Field(
        None, description="The body, in order: Markdown files, generated sections, and headings with a list of those."
    )
    references: File | None = Field(None, description="A Markdown file of your own references, already in APA form.")
    floats: Literal["in_place", "end"] = Field("in_place", description="Where the body's tables and figures stand.")
    appendices: list[Entry] | None = Field(None, description="One appendix per entry. By default `appendix`.")
    supplement: list[Entry] | None = Field(None, description="The supplemental material. By default `diagnostics`.")

    @field_validator("running_head")
    @classmethod
    def _short_enough(cls, head: str | None) -> str | None:
        if head and len(head) > RUNNING_HEAD:
            raise ValueError(f"A running head has at most {RUNNING_HEAD} characters, and this one has {len(head)}.")
        return head

    @model_validator(mode="after")
    def _each_once(self) -> Self:
        if twin := repeated_name(self._named):
            raise ValueError(f"'{twin}' is placed twice in the manuscript. Keep one.")
        return self

    @property
    def _named(self) -> list[str]:
        parts = parts_of([*(self.sections or []), *(self.appendices or []), *(self.supplement or [])])
        return [name for name in (self.author_note, self.abstract, *parts, self.references) if name]

    def unplaced(self, *names: str) -> list[str]:
        """Those of the generated sections that the config puts nowhere, and that a default may therefore place."""
        return [name for name in names if name not in self._named]

    @property
    def body(self) -> list[Entry]:
        """By default the parts of the method, which the paper puts under one heading, and then the results."""
        return [*self.unplaced("data", "analysis", "results")] if self.sections is None else self.sections

    @property
    def has_findings(self) -> bool:
        """Whether generated text tells the results, and not only the authors' own."""
        return not {"results", "summary"}.isdisjoint(parts_of(self.body))

    @property
    def back(self) -> tuple[list[Entry], list[Entry]]:
        """The appendices and the supplement."""
        appendices: list[Entry] = [*self.unplaced("appendix")] if self.appendices is None else self.appendices
        return appendices, [*self.unplaced("diagnostics")] if self.supplement is None else self.supplement

    @property
    def placed(self) -> list[str]:
        return list(parts_of([*self.body, *self.back[0], *self.back[1]]))

    @property
    def files(self) -> list[str]:
        """Every file that the manuscript reads, as typed."""
        return [name for name in self._named if name not in GENERATED]

    def key_of(self, file: str) -> KeyPath:
        """The config key that names a file."""
        for key in ("sections", "appendices", "supplement"):
            for index, entry in enumerate(getattr(self, key) or []):
                if entry == file:
                    return "manuscript", key, index
                for heading, parts in entry.items() if isinstance(entry, dict) else ():
                    if file in parts:
                        return "manuscript", key, index, heading, parts.index(file)
        return "manuscript", next(
            key for key in ("author_note", "abstract", "references") if getattr(self, key) == file
        )

    def depth_of(self, file: str) -> int:
        """How many headings stand above a file's own."""
        key = self.key_of(file)
        return (key[1] == "supplement") + (len(key) > 3)

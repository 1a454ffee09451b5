"""A paper's parts in APA's order: the authors' text around the generated sections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from textwrap import wrap

from catreport.config.manuscript import RUNNING_HEAD, AuthorSpec, Entry, ManuscriptSpec, parts_of
from catreport.document.blocks import Author, Block, FrontMatter, Heading, Paragraph
from catreport.document.manuscript.floats import after_first_mention
from catreport.document.manuscript.references import letters
from catreport.document.manuscript.traversal import Float
from catreport.errors import refusal
from catreport.wording.sentences import Wording
from catreport.wording.text import Run, Text, plain

Parts = Mapping[str, Sequence[Block]]  # generated sections by name, and the authors' files by path


@dataclass(frozen=True)
class Paper:
    body: list[Block]
    back: list[Block]  # the appendices and the supplement, which follow the references
    series: dict[str, str]  # for each float of `back`, the letter before its number


def arrange(spec: ManuscriptSpec, title: str, parts: Parts, wording: Wording) -> Paper:
    method = {plain(wording.say("manuscript.method_heading")): spec.unplaced("data", "analysis")}
    sections: list[Entry] = [method, *spec.unplaced("results")] if spec.sections is None else spec.sections
    appendices, supplement = spec.back

    extras = _appendices(appendices, parts, wording)
    if pieces := _nested(wording.say("manuscript.supplement_heading"), _pieces(supplement, parts), new_page=True):
        extras.append(("S", pieces))
    series = {block.key: letter for letter, pieces in extras for block in _flat(pieces) if isinstance(block, Float)}
    floats = {block.key: block for part in parts.values() for block in part if isinstance(block, Float)}
    body: list[list[Block]] = [
        [Heading((Run(title),), 1, new_page=True)],
        *_untitled(_pieces(sections, parts), title, wording),
    ]
    placed = after_first_mention(
        [*body, *(_flat(pieces) for _, pieces in extras)], {key: floats[key] for key in floats if key not in series}
    )
    for (letter, _), blocks in zip(extras, placed[len(body) :], strict=True):
        series |= {block.key: letter for block in blocks if isinstance(block, Float)}
    return Paper(_flat(placed[: len(body)]), _flat(placed[len(body) :]), series)


def _flat(pieces: Sequence[Sequence[Block]]) -> list[Block]:
    return [block for piece in pieces for block in piece]


def _pieces(entries: Sequence[Entry], parts: Parts) -> list[list[Block]]:
    pieces = []
    for entry in entries:
        found = [list(parts[name]) for name in parts_of([entry]) if parts[name]]
        pieces += found if isinstance(entry, str) else _nested((Run(next(iter(entry))),), found)
    return pieces


def _starts_with(piece: Sequence[Block], *headings: str) -> bool:
    return isinstance(piece[0], Heading) and letters(plain(piece[0].text)) in map(letters, headings)


def _nested(heading: Text, pieces: list[list[Block]], *, new_page: bool = False) -> list[list[Block]]:
    """The pieces one level down, except one that has this very heading already."""
    lowered = [
        piece[1:]
        if piece and _starts_with(piece, plain(heading))
        else [replace(block, level=min(block.level + 1, 5)) if isinstance(block, Heading) else block for block in piece]
        for piece in pieces
    ]
    return [[Heading(heading, 1, new_page)], *lowered] if pieces else []


def _untitled(pieces: list[list[Block]], title: str, wording: Wording) -> list[list[Block]]:
    """In APA style the paper's title is the introduction's heading."""
    if pieces and _starts_with(pieces[0], title, plain(wording.say("manuscript.introduction_heading"))):
        return [pieces[0][1:], *pieces[1:]]
    return pieces


def _appendices(entries: Sequence[Entry], parts: Parts, wording: Wording) -> list[tuple[str, list[list[Block]]]]:
    """Each on a new page, with a label above its own heading."""
    titled = {**parts}
    if parts["appendix"]:
        titled["appendix"] = [Heading(wording.say("manuscript.appendix_title"), 1), *parts["appendix"][1:]]
    found = [pieces for entry in entries if (pieces := _pieces([entry], titled))]
    letters_free = ascii_uppercase[: ascii_uppercase.index("S")]
    if len(found) > len(letters_free):
        raise refusal(f"A paper can have at most {len(letters_free)} appendices.", "manuscript", "appendices")
    return [
        (letter, [[Heading(label, 1, new_page=True)], *pieces])
        for letter, pieces in zip(letters_free, found, strict=False)
        for label in [wording.say("manuscript.appendix_label", letter=letter if len(found) > 1 else None)]
    ]


def front_matter(spec: ManuscriptSpec, title: str, parts: Parts) -> FrontMatter:
    authors = [
        AuthorSpec(name=author, affiliation=[]) if isinstance(author, str) else author for author in spec.authors
    ]
    places = list(dict.fromkeys(place for author in authors for place in author.affiliations))

    def paragraphs(name: str | None) -> tuple[Text, ...]:
        return tuple(block.text for block in parts.get(name or "", ()) if isinstance(block, Paragraph))

    return FrontMatter(
        running_head=spec.running_head or _running_head(title),
        authors=tuple(
            Author(author.name, tuple(sorted({places.index(place) + 1 for place in author.affiliations})))
            for author in authors
        ),
        affiliations=tuple(places),
        author_note=paragraphs(spec.author_note),
        abstract=tuple(map(_without_widow, paragraphs(spec.abstract))),
        keywords=tuple(spec.keywords),
    )


def _without_widow(text: Text) -> Text:
    """The last word stays with the one before it."""
    last = max((index for index, run in enumerate(text) if " " in run.text), default=None)
    return tuple(
        replace(run, text="\xa0".join(run.text.rsplit(" ", 1))) if index == last else run
        for index, run in enumerate(text)
    )


def _running_head(title: str) -> str:
    """The title, or else its main part, cut after a whole word that is no short one such as "of"."""
    main = title if len(title) <= RUNNING_HEAD else title.partition(": ")[0] or title
    words = "".join(wrap(main, RUNNING_HEAD)[:1]).split()
    while len(main) > RUNNING_HEAD and len(words) > 1 and len(words[-1]) <= 3 and words[-1].islower():
        words.pop()
    return " ".join(words).rstrip(",;:")

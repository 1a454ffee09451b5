"""The authors' files, read and checked. This needs no results, so mistakes in them show before any fit."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from catreport.config.schema import Config
from catreport.document.blocks import Block, Heading, Paragraph
from catreport.document.manuscript.markdown import HARD, SOFT, Markdown, joined, line_of, lines_of
from catreport.document.manuscript.own_files import OwnFiles, decoded
from catreport.document.manuscript.own_floats import OwnFloats
from catreport.document.manuscript.references import Reference, letters, parse_reference
from catreport.document.manuscript.traversal import runs_in, texts_and_footnotes
from catreport.errors import InputError, ProblemCollector, refusal, suggestion
from catreport.limits import CONFIG_BYTES
from catreport.wording.text import Text, plain

DEEPEST = 5  # APA's levels of heading
DATE = re.compile(r"\. \((?:\d{4}[a-z]?|n\.d\.|in press)[^()]*\)\. ")
FINISHED = re.compile(r"(?:[.?!)\]]|https?://\S+)\s*$")


@dataclass(frozen=True)
class Source:
    path: Path
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Manuscript:
    """A paper's files, or a plain report's introduction."""

    sources: Mapping[str, Source]  # by the path as typed
    works: Sequence[Reference]
    included: Mapping[str, str]  # the hashes of the introduction, the images and the tables, by path

    @property
    def blocks(self) -> list[Block]:
        return [block for source in self.sources.values() for block in source.blocks]

    @property
    def quotations(self) -> tuple[str, ...]:
        return tuple(run.text for block in self.blocks for run in runs_in(block) if run.target)


def read_manuscript(config: Config, folder: Path, will_read: Callable[[Path], None] = lambda _: None) -> Manuscript:
    """`will_read` hears of the introduction and of each image and table, even one that turns out to be missing."""
    spec, findings = config.manuscript, ProblemCollector()
    files = OwnFiles(folder, will_read)
    floats = OwnFloats(files, {*config.models, *config.comparisons, *(name for _, name in config.tables)})
    sources: dict[str, Source] = {}
    works: list[Reference] = []
    for name in spec.files if spec else filter(None, [config.report.introduction]):
        with findings.gathering():
            path = folder / name
            front = {spec.abstract: "abstract", spec.author_note: "author note"}.get(name) if spec else None
            is_list = spec is not None and name == spec.references
            text = _text(path, spec.key_of(name)) if spec else _introduction(files, path)
            markdown = Markdown(text, has_footnotes=not (front or is_list))
            if is_list:
                works = list(_works(markdown, path))
            else:
                blocks = _front(markdown, front) if front else floats.among_text(markdown, path)
                deepest = DEEPEST - (spec.depth_of(name) if spec else 0)
                sources[name] = Source(path, tuple(_with_sound_headings(markdown, blocks, deepest)))
            markdown.refuse_uncalled_footnotes()
            for line, reason in sorted(markdown.problems):
                findings.add(f"{path}, line {line}: {reason}")
    findings.raise_any()
    manuscript = Manuscript(sources, works, files.hashes)
    if uncited := _uncited(works, manuscript.blocks):
        raise InputError(*uncited)
    return manuscript


def _introduction(files: OwnFiles, path: Path) -> str:
    try:
        return decoded(files.read(path, CONFIG_BYTES), path)
    except InputError as error:
        raise refusal(str(error), "report", "introduction") from None


def _text(path: Path, key: tuple[str | int, ...]) -> str:
    try:
        if not path.is_file():
            others = sorted(file.name for file in path.parent.glob("*.md"))
            hint = suggestion(path.name, others) if others else "Paths are relative to the config."
            raise refusal(f"There is no file {path}. {hint}", *key)
        if path.stat().st_size > CONFIG_BYTES:
            raise refusal(f"{path} is larger than the limit of {CONFIG_BYTES:,} bytes. Split it.", *key)
        data = path.read_bytes()
    except OSError as error:
        raise refusal(f"{path} cannot be read: {error.strerror}.", *key) from None
    return decoded(data, path, *key)


def _front(markdown: Markdown, front: str) -> Iterator[tuple[int, Block]]:
    for index, (line, block) in enumerate(markdown.blocks()):
        if isinstance(block, Paragraph):
            yield line, block
        # The page has this heading already.
        elif not (index == 0 and isinstance(block, Heading) and letters(plain(block.text)) == letters(front)):
            markdown.refuse(line, f"The {front} can hold only paragraphs. Put a label in **bold** instead.")


def _with_sound_headings(markdown: Markdown, blocks: Iterable[tuple[int, Block]], deepest: int) -> Iterator[Block]:
    for line, block in blocks:
        if isinstance(block, Heading) and block.level > deepest:
            markdown.refuse(line, f"APA has five levels of heading, so this file can go down to {'#' * deepest}.")
        elif isinstance(block, Heading) and not block.text:
            markdown.refuse(line, "This heading is empty. Write its text after the #, or remove it.")
        else:
            yield block


def _works(markdown: Markdown, path: Path) -> Iterator[Reference]:
    seen = set()
    for line, text in _entries(markdown):
        work = parse_reference(joined(text), f"{path}, line {line}")
        if any(run.target for run in text):
            markdown.refuse(line, "A reference cannot quote a result.")
        elif work is None:
            markdown.refuse(line, "A reference starts with its authors and date, as in 'Author, A. A. (2020). Title.'")
        elif len(DATE.findall(plain(work.text))) > 1:
            markdown.refuse(line, "Two references seem to run together here. Put an empty line between them.")
        elif letters(plain(work.text)) not in seen:
            seen.add(letters(plain(work.text)))
            yield work


def _entries(markdown: Markdown) -> Iterator[tuple[int, Text]]:
    """Reference managers export a list, paragraphs, or one line per work."""
    for index, node in enumerate(markdown.nodes):
        if node.type in ("bullet_list", "ordered_list"):
            yield from ((line_of(item), text) for item in node.children if (text := markdown.item(item)))
        elif node.type == "heading":
            if index:
                markdown.refuse(line_of(node), "The references are sorted into one list. Remove this heading.")
        elif text := markdown.paragraph(node):
            entries: list[tuple[int, Text]] = []
            for line, runs in enumerate(lines_of(text, (SOFT, HARD)), line_of(node)):
                if not entries or (_is_whole(entries[-1][1]) and DATE.search(f"{plain(runs)} ")):
                    entries.append((line, runs))
                else:
                    entries[-1] = (entries[-1][0], (*entries[-1][1], SOFT, *runs))
            yield from entries


def _is_whole(text: Text) -> bool:
    return bool(parse_reference(joined(text)) and FINISHED.search(plain(text)))


def _uncited(works: Sequence[Reference], blocks: Sequence[Block]) -> list[str]:
    """APA lists cited works only. One counts as cited where a paragraph has its first author and its year."""
    paragraphs = [letters(plain(text)) for block in blocks for text in texts_and_footnotes(block)]
    problems = []
    for work in works:
        name = " ".join(work.surnames[0].split()[:2])
        if not any(letters(name) in text and letters(work.year) in text for text in paragraphs):
            lack = f"no paragraph has both '{name}' and '{work.year}'"
            problems.append(f"{work.source}: the text never cites this work, as {lack}. Cite it, or remove it.")
    return problems

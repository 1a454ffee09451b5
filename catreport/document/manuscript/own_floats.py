"""The authors' own tables and figures, each with its title, name and notes, as they stand in a Markdown file."""

import re
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode

from catreport import limits
from catreport.document.blocks import Block, Figure
from catreport.document.manuscript.markdown import Markdown, joined, line_of, source_of
from catreport.document.manuscript.own_files import OwnFiles, decoded
from catreport.document.manuscript.own_tables import delimited_table, typed_table
from catreport.document.manuscript.picture_text import with_names
from catreport.document.manuscript.traversal import Float
from catreport.errors import InputError, suggestion
from catreport.wording.text import Run, Text, legible, plain
lazy from catreport.document.manuscript.images import picture_of

INCLUDED = re.compile(
    r"!\[(?P<title>.*?)\]\((?P<path>[^\[\]\n]*?)\)"
    r"(?: ?\{(?P<options>(?:[^{}]|\{\{[^{}]*\}\})*+)\})?[ \t]*(?:\n(?P<note>.*))?",
    re.DOTALL,
)
CAPTION = re.compile(r"(?:Table)?: (?P<title>.*?)(?:\{(?P<options>[^{}]*)\})?", re.DOTALL)
OPTION = re.compile(r"""\s*(?:#([\w:-]+)|([\w-]+)=(?:"([^"]*)"|'([^']*)'|([^\s"']+)))""")
NOTE = re.compile(r"[*_]{0,2}Notes?(?:[*_]{1,2}[.:]|[.:][*_]{0,2})\s+")
FURTHER_NOTE = re.compile(r"<sup>|\\\*")  # APA's specific and probability notes
TABLES, IMAGES = (".csv", ".tsv"), (".png", ".jpg", ".jpeg", ".svg", ".tif", ".tiff", ".gif", ".webp")
NO_TABLE = (
    "No table follows this title. A table starts with its heads, and a line such as |---|---| with as many cells."
)

Nodes = deque[SyntaxTreeNode]


class OwnFloats:
    """Those of one document, in which no two share a name. `owners` are the names of its models and comparisons."""

    def __init__(self, files: OwnFiles, owners: Collection[str]) -> None:
        self.files, self.owners = files, owners
        self.places: dict[str, str] = {}  # by key

    def among_text(self, markdown: Markdown, path: Path) -> Iterator[tuple[int, Block]]:
        """All of a file's blocks, with their lines."""
        nodes = deque(markdown.nodes)
        while nodes:
            node = nodes.popleft()
            line, included = line_of(node), INCLUDED.fullmatch(source_of(node))
            try:
                if included:
                    yield line, self._included(markdown, included, nodes, path, line)
                elif node.type == "table" or (nodes and nodes[0].type == "table" and _caption(node)):
                    yield line, self._typed(markdown, node, nodes, path)
                elif _is_stray_caption(node, nodes):
                    raise InputError(NO_TABLE)
                else:
                    yield from markdown.blocks([node])
            except InputError as error:
                markdown.refuse(line, str(error))
                if len(self.places) > limits.OWN_FLOATS:
                    return

    def _included(self, markdown: Markdown, found: re.Match[str], after: Nodes, source: Path, line: int) -> Float:
        if "![" in found["title"] or (found["note"] and not NOTE.match(found["note"].lstrip())):
            raise InputError("An image or a table is a paragraph of its own. Put an empty line after it.")
        path = _path(found["path"], source)
        is_table = path.suffix.lower() in TABLES
        options = _options(found["options"], [] if is_table else ["alt", "width"])
        title = _title(markdown, found["title"], line, f"![Title]({found['path']})")
        key = self._key("table" if is_table else "figure", options.get("#") or _as_name(path.stem), source, line)
        first = [(line + found.string.count("\n", 0, found.start("note")), found["note"])] if found["note"] else []
        notes = _notes(markdown, first, after)
        if is_table:
            table = delimited_table(decoded(self.files.read(path, limits.CONFIG_BYTES), path), path)
            return replace(table, key=key, title=title, notes=notes)
        picture = picture_of(self.files.read(path, limits.IMAGE_BYTES), path, options.get("width"))
        alt = options.get("alt") or legible(tuple(Run("…") if run.target else run for run in title))
        if "{{" in (typed := options.get("alt", "")):
            picture = replace(picture, alt=with_names([typed], [line] * len(typed))[0])
        return Figure(key, title, picture, " ".join(alt.split()), notes, by_author=True)

    def _typed(self, markdown: Markdown, node: SyntaxTreeNode, after: Nodes, source: Path) -> Float:
        """The title may stand above the table or below it."""
        if node.type != "table":
            caption, node = node, after.popleft()
        elif after and _caption(after[0]):
            caption = after.popleft()
        else:
            caption = node
        if not (found := _caption(caption)):
            raise InputError("A table needs a title. Above it, write: Table: Title {#name}")
        title = _title(markdown, found["title"], line_of(caption), "Table: Title")
        name = _options(found["options"], []).get("#") or _as_name(plain(title).lower())
        key, notes = self._key("table", name, source, line_of(caption)), _notes(markdown, [], after)
        return replace(typed_table(markdown, node), key=key, title=title, notes=notes)

    def _key(self, kind: str, name: str, source: Path, line: int) -> str:
        key = f"{kind}.{name}"
        if kind in self.owners:
            raise InputError(f"{{{{ {key} }}}} could also be a result of '{kind}'. Give that another name.")
        if key in self.places:
            raise InputError(
                f"The {kind} in {self.places[key]} is called '{name}' too. Name this one, as in {{#NAME}}."
            )
        self.places[key] = f"{source}, line {line},"
        if len(self.places) > limits.OWN_FLOATS:
            raise InputError(f"The text has more than {limits.OWN_FLOATS} tables and figures, which is the limit.")
        return key


def _caption(node: SyntaxTreeNode) -> re.Match[str] | None:
    return CAPTION.fullmatch(source_of(node))


def _is_stray_caption(node: SyntaxTreeNode, after: Nodes) -> bool:
    """Markdown takes a table with a slip in its first two lines for a paragraph."""
    found = _caption(node)
    return bool(found and (found["options"] or "|" in found.string or (after and "|" in source_of(after[0]))))


def _as_name(words: str) -> str:
    return "-".join(re.findall(r"\w+", words)) or "unnamed"


def _title(markdown: Markdown, source: str, line: int, example: str) -> Text:
    if not source.strip():
        raise InputError(f"A table or a figure needs a title, as in {example}.")
    return markdown.phrase(source.strip(), line)


def _path(typed: str, source: Path) -> Path:
    """From the Markdown file's folder, as an editor's preview takes it."""
    typed = unquote(typed.strip().removeprefix("<").removesuffix(">"))
    if re.match(r"[a-z][a-z\d+.-]+:|//", typed, re.IGNORECASE):
        raise InputError("Nothing is fetched from an address. Save the file beside this one, and give its name.")
    if Path(typed).suffix.lower() not in (*TABLES, *IMAGES):
        raise InputError(
            f"'{typed}' cannot be included. Give only the path of an image ({', '.join(IMAGES)}) or of a table "
            f"({', '.join(TABLES)}). Export a PDF as SVG or PNG, and a workbook's sheet as CSV."
        )
    return source.parent / typed


def _options(typed: str | None, known: list[str]) -> dict[str, str]:
    """The name is under "#"."""
    options, typed, start = {}, (typed or "").rstrip(), 0
    while start < len(typed):
        if not (found := OPTION.match(typed, start)):
            example = '{#name width=80% alt="What it shows"}' if known else "{#name}"
            raise InputError(f"'{typed[start:].strip()[:60]}' is no option. Write them as in {example}.")
        name, key, *values = found.groups("")
        key = "#" if name else key.removeprefix("fig-")  # as Quarto spells `alt`
        if key not in ("#", *known):
            raise InputError(f"There is no option '{key}' here. {suggestion(key, known)}")
        options[key], start = name or "".join(values), found.end()
    return options


def _notes(markdown: Markdown, found: list[tuple[int, str]], after: Nodes) -> tuple[Text, ...]:
    """Takes the paragraphs that follow, for as long as they are notes."""
    while after and (FURTHER_NOTE.match(source := source_of(after[0])) or (not found and NOTE.match(source))):
        found = [*found, (line_of(after.popleft()), source)]
    notes = []
    for line, source in found:
        label = NOTE.match(source := source.lstrip())
        text = markdown.phrase(source[label.end() if label else 0 :], line)
        notes.append(joined((Run("Note.", italic=True), Run(" "), *text)) if label else text)
    return tuple(notes)

"""Authors' Markdown as blocks. It is data: nothing in it is run, and what a document cannot hold is refused."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from catreport.document.blocks import Block, Footnote, Heading, Listing, Paragraph
from catreport.document.manuscript.dialect import DEFINITION, parser
from catreport.limits import FOOTNOTE_CHARACTERS
from catreport.wording.text import Run, Text, plain

QUOTE = "quote:"  # a run's target, followed by its place, while its text is still the name of a result
SOFT, HARD = Run("\n"), Run("\\\n")  # line breaks, until `joined` has dealt with them
STYLES = {"em": "italic", "i": "italic", "strong": "bold", "b": "bold", "sub": "subscript", "sup": "superscript"}
COMMENTS = re.compile(r"(?:\s*<!--(?:(?!-->).)*-->)+\s*", re.DOTALL)
HTML = "Of HTML, only <sub>, <sup>, <i>, <b> and comments can be used. For a plain <, write \\<."
REFUSALS = {
    "table": "A table cannot stand here. It goes in the body's text, outside any list or quotation.",
    "image": "An image stands in the body's text as a paragraph of its own, as in ![Title](file.png){#name}.",
    "fence": "A block of code cannot be included. Short code can stand in a sentence, between single backticks.",
    "code_block": "Markdown reads an indented paragraph as code. Remove the indent; paragraphs are indented for you.",
    "hr": "A rule or a YAML header cannot be included. Remove it; the title and authors go in the config.",
    "definition": "A link's definition cannot be included. Write the link in place.",
    "s": "Struck-out text cannot be included. Remove it, or write \\~ for a tilde.",
    "html_block": HTML,
    "footnote": "A footnote's text cannot stand here. It goes in the body's text, outside any list or quotation.",
    "mark": "A footnote can be called only from the body's paragraphs and lists. A table or a figure takes a note.",
    "unclosed_footnote": "This ^[ has no ] after it. Close the footnote, or write \\^ for a plain caret.",
    "cross_reference": "Refer to a table or a figure as {{ table.NAME }} or {{ figure.NAME }}.",
    "citation": "Citation keys are not looked up. Write the citation out, as in (Author, 2020).",
    "unclosed": "This {{ has no }} after it. Close it, or write \\{{ for two plain braces.",
}


def quotation(name: str, line: int, file: str = "", **style: Any) -> Run:
    """`file` is where it stands, if that is not the Markdown file."""
    return Run(" ".join(name.split()) or " ", target=f"{QUOTE}{line} {file}", **style)


def place_of(name: Run, source: Path) -> str:
    line, _, file = (name.target or "").removeprefix(QUOTE).partition(" ")
    return f"{file or source}, line {line}"


def lines_of(text: Text, breaks: tuple[Run, ...]) -> list[Text]:
    lines: list[list[Run]] = [[]]
    for run in text:
        if run in breaks:
            lines.append([])
        else:
            lines[-1].append(run)
    return [tuple(line) for line in lines]


def joined(text: Text) -> Text:
    """With spaces for line breaks, and with neighbours of one style as one run."""
    runs: list[Run] = []
    spaced = (Run(" ") if run in (SOFT, HARD) else run for run in text if run.text)
    for style, (*alike,) in groupby(spaced, lambda run: replace(run, text="")):
        if style.target or len(alike) == 1:
            runs += alike
        else:
            runs.append(replace(style, text=re.sub(" +", " ", plain(tuple(alike)))))
    return tuple(runs)


class Markdown:
    """One file. `problems` holds the line and the reason of all that was refused."""

    def __init__(self, source: str, *, has_footnotes: bool = True) -> None:
        self.problems: list[tuple[int, str]] = []
        self.has_footnotes = has_footnotes
        self.nodes: list[SyntaxTreeNode] = []
        self._footnotes: dict[str, tuple[int, str]] = {}  # the line and the source of each, by name
        self._called: set[str] = set()
        previous = ""
        for node in SyntaxTreeNode(parser().parse(source), create_root=True).children:
            if has_footnotes and node.type == "footnote":
                self._define(node)
            elif has_footnotes and (previous, node.type) == ("footnote", "code_block"):
                self.refuse(line_of(node), "A footnote holds one paragraph. Join this one to it.")
            else:
                self.nodes.append(node)
            previous = node.type

    def refuse(self, line: int, reason: str) -> None:
        self.problems.append((line, reason))

    def refuse_uncalled_footnotes(self) -> None:
        """For when the whole file has been read."""
        for name, (line, _) in self._footnotes.items():
            if name not in self._called:
                self.refuse(line, f"Nothing in this file calls this footnote. Put [^{name}] in the text, or remove it.")

    def blocks(self, nodes: Iterable[SyntaxTreeNode] | None = None) -> Iterator[tuple[int, Block]]:
        """Each block of text with its line."""
        for node in self.nodes if nodes is None else nodes:
            line = line_of(node)
            if node.type == "heading":
                yield line, Heading(joined(self.text(node)), int(node.tag[1]))
            elif node.type in ("bullet_list", "ordered_list"):
                if node.attrs.get("start", 1) != 1:
                    number = node.attrs["start"]
                    self.refuse(line, f"A numbered list starts at 1. If this is no list, write {number}\\. here.")
                yield line, Listing(tuple(map(self.item, node.children)), node.type == "ordered_list")
            elif node.type == "blockquote":
                yield from ((line, block) for child in node.children for block in self._paragraphs(child, "quote"))
            else:
                yield from ((line, block) for block in self._paragraphs(node, "body"))

    def _paragraphs(self, node: SyntaxTreeNode, style: Literal["body", "quote"]) -> Iterator[Paragraph]:
        """A forced line break starts a paragraph without an indent."""
        for index, line in enumerate(lines_of(self.paragraph(node), (HARD,))):
            if plain(line).strip():
                yield Paragraph(joined(line), "flush" if index and style == "body" else style)

    def paragraph(self, node: SyntaxTreeNode) -> Text:
        if node.type == "paragraph":
            return self.text(node)
        if not (node.type == "html_block" and COMMENTS.fullmatch(node.content)):
            beside = node.type == "html_block" and node.content.lstrip().startswith("<!--")
            reason = REFUSALS.get(node.type, "A list or a quotation can hold only plain paragraphs. Move this out.")
            self.refuse(line_of(node), "Close this comment, and start the text on a new line." if beside else reason)
        return ()

    def item(self, node: SyntaxTreeNode) -> Text:
        texts = [text for child in node.children if (text := self.paragraph(child))]
        if len(texts) > 1:
            self.refuse(line_of(node), "An item of a list can hold only one paragraph. Join them, or end the list.")
        return joined(texts[0]) if texts else ()

    def text(self, node: SyntaxTreeNode) -> Text:
        """A paragraph's or a heading's runs, with its line breaks still among them."""
        inline = node.children[0].token
        tokens = (inline.children if inline else None) or []
        return self._runs(tokens, line_of(node), may_call=self.has_footnotes and node.type == "paragraph")

    def phrase(self, source: str, line: int) -> Text:
        """The runs of a title, a cell or a note."""
        return joined(self._runs(parser().parseInline(source)[0].children or [], line, may_call=False))

    def _define(self, node: SyntaxTreeNode) -> None:
        _, name, source = DEFINITION.split(source_of(node), maxsplit=1)
        if name in self._footnotes:
            self.refuse(line_of(node), f"The footnote [^{name}] is written twice. Give this one another name.")
        self._footnotes.setdefault(name, (line_of(node), source))

    def _footnote(self, token: Token, line: int) -> Footnote:
        name = token.content if token.type == "mark" else ""
        start, source = self._footnotes.get(name, (line, token.content))
        if name in self._called:
            self.refuse(line, f"A footnote is called once. Here, write: see {{{{ footnote.{name} }}}}.")
        elif name and name not in self._footnotes:
            self.refuse(line, f"This file has no text for the footnote. Add a paragraph that starts with [^{name}]:")
        else:
            self._called |= {name} - {""}
            if len(source) > FOOTNOTE_CHARACTERS:
                self.refuse(start, f"A footnote has at most {FOOTNOTE_CHARACTERS:,} characters. Use an appendix.")
            known, note = len(self.problems), self.phrase(source.strip(), start)
            if not note and len(self.problems) == known:
                self.refuse(start, "This footnote is empty. Write its text, or remove it.")
            return Footnote("*", name=name, note=note)
        return Footnote("*")

    def _runs(self, tokens: Iterable[Token], first_line: int, may_call: bool) -> Text:
        line, runs = first_line, list[Run]()
        open_tags: list[tuple[str, dict[str, Any]]] = []
        for token in tokens:
            style = {key: value for _, change in open_tags for key, value in change.items()}
            if token.type in ("text", "code_inline"):
                runs.append(Run(token.content, code=token.type == "code_inline", **style))
            elif token.type == "quote":
                runs.append(quotation(token.content, line, **style))
            elif token.type in ("mark", "inline_footnote"):
                if may_call:
                    # Two marks in a row would read as one number.
                    runs += [Run(",", superscript=True)] if runs and isinstance(runs[-1], Footnote) else []
                    runs.append(self._footnote(token, line))
                else:
                    self._called.add(token.content)
                    self.refuse(line, REFUSALS["mark"])
            elif token.type in ("softbreak", "hardbreak"):
                runs.append(SOFT if token.type == "softbreak" else HARD)
                line += 1
            elif reason := self._restyle(token, open_tags):
                self.refuse(line, reason)
            line += token.content.count("\n")
        if open_tags:
            self.refuse(first_line, f"<{open_tags[0][0]}> is not closed in this paragraph. Add </{open_tags[0][0]}>.")
        return tuple(runs)

    def _restyle(self, token: Token, open_tags: list[tuple[str, dict[str, Any]]]) -> str | None:
        """Opens or closes a style, or says why not."""
        tag, closing = token.tag, token.nesting < 0
        if token.type == "html_inline":
            if COMMENTS.fullmatch(token.content):
                return None
            tag, closing = token.content.strip("</>").lower(), token.content.startswith("</")
            if tag not in STYLES:
                return None if closing and self.problems else HTML
        if tag not in STYLES and tag != "a":
            return None if closing else REFUSALS[token.type.removesuffix("_open")]
        if closing:
            opened = [entry for entry in open_tags if entry[0] == tag]
            if not opened:
                return f"</{tag}> closes nothing. Remove it, or add <{tag}>."
            open_tags.remove(opened[-1])
            return None
        address = str(token.attrs.get("href", ""))
        open_tags.append((tag, {"url": address} if tag == "a" else {STYLES[tag]: True}))
        if tag == "a" and (not re.match("https?://|mailto:", address, re.IGNORECASE) or "title" in token.attrs):
            return "A link needs a whole address and no title, as in [text](https://example.org)."
        return None


def line_of(node: SyntaxTreeNode) -> int:
    return node.map[0] + 1 if node.map else 1


def source_of(node: SyntaxTreeNode) -> str:
    """A paragraph as it was typed. Nothing for any other block."""
    return node.children[0].content if node.type in ("paragraph", "footnote") else ""

"""The Markdown that authors write: CommonMark, with results' names, footnotes and tables."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph, table
from markdown_it.rules_inline import StateInline

NAME = re.compile(r"\{\{((?:(?!\{\{).){0,2000}?)\}\}", re.DOTALL)
MARK = re.compile(r"\[\^([^\]\s]{1,200})\]")
DEFINITION = re.compile(rf"{MARK.pattern}:\s*")
# Each is taken whole as a token of its kind, whose content is the first group.
INLINE = {
    "quote": NAME,
    "unclosed": re.compile(r"()\{\{"),
    "mark": MARK,
    "image": re.compile(r"()!\[(?=[^\]]{0,2000}\]\()"),
    "citation": re.compile(r"()\[(?=(?:[^\[\]@]{0,80} )?-?@\w)"),
    "cross_reference": re.compile(r"(?<!\w)()@(?=(?:fig|tbl)[-:]\w)"),
}


def _ours(state: StateInline, silent: bool) -> bool:
    """Takes a result's name whole, so that its * and _ are no emphasis, and notices other dialects' marks."""
    for kind, pattern in INLINE.items():
        if found := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                state.push(kind, "", 0).content = found[1]
            state.pos = found.end()
            return True
    return False


def _inline_footnote(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("^[", state.pos):
        return False
    end = state.md.helpers.parseLinkLabel(state, state.pos + 1)
    if not silent:
        token = state.push("inline_footnote" if end > 0 else "unclosed_footnote", "", 0)
        token.content = state.src[state.pos + 2 : max(end, 0)]
    state.pos = max(end + 1, state.pos + 2)
    return True


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _footnote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A paragraph that starts with `[^name]:`."""
    if not DEFINITION.match(_line(state, start)):
        return False
    if not silent:
        paragraph(state, start, end, False)
        state.tokens[-3].type, state.tokens[-1].type = "footnote_open", "footnote_close"
    return True


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keeps the lines as typed. The library's own rule would drop a row's extra cells without a word."""
    if not table(state, start, end, True):
        return False
    if not silent:
        state.line = next((line for line in range(start + 2, end) if "|" not in _line(state, line)), end)
        token = state.push("table", "", 0)
        token.map, token.content = [start, state.line], "\n".join(_line(state, n) for n in range(start, state.line))
    return True


@cache
def parser() -> MarkdownIt:
    """Syntax that we refuse is switched on too, so that it is recognised and not printed as stray signs."""
    markdown = MarkdownIt("commonmark", {"typographer": True, "inline_definitions": True})
    markdown.enable(["table", "strikethrough", "smartquotes"])
    markdown.inline.ruler.before("link", "ours", _ours)
    markdown.inline.ruler.before("link", "inline_footnote", _inline_footnote)
    markdown.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    markdown.block.ruler.before("reference", "footnote", _footnote, {"alt": ["paragraph", "reference"]})
    return markdown

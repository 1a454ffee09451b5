"""Follows docs/tutorial.md in the working directory, for its test and for scripts/make-images.py.

A console block is a command after `$ `, and lines that it prints. Other blocks say what they are after their language:
`as FILE` is saved as that file, `onto FILE` is added to its end, and `in FILE` is found in it. A block quotation is
found in the report.
"""

import html
import re
import shlex
import shutil
from pathlib import Path

from building import ROOT, command
from markdown_it import MarkdownIt

TUTORIAL = ROOT / "docs" / "tutorial.md"
REPORT = Path("reports/tooth_growth/report.html")


def follow(pdf=True):
    """Yields the name of each picture, once the report is as that picture shows it."""
    shutil.copy(ROOT / "configs" / "data" / "tooth_growth.csv", ".")
    markdown, watched = MarkdownIt(), None
    tokens = markdown.parse(TUTORIAL.read_text(encoding="utf-8"))
    for at, token in enumerate(tokens):
        match token.type, token.info.split():
            case "fence", ["console"]:
                typed, *printed = token.content.removeprefix("$ catreport ").splitlines()
                if "--watch" in typed:  # a build after each save stands in for it
                    typed = watched = typed.replace("--open --watch", "--format html")
                if not pdf:
                    typed, printed = typed.replace(",pdf", ""), [line for line in printed if ".pdf" not in line]
                assert "\n".join(printed) in run(typed).replace("\\", "/")
            case "fence", [_, "in", name]:
                assert token.content in Path(name).read_text(encoding="utf-8")
            case "fence", [_, "as" | "onto" as how, name]:
                with Path(name).open("w" if how == "as" else "a", encoding="utf-8") as file:
                    file.write(token.content)
                if watched:
                    run(watched)
            case "blockquote_open", _:
                quoted = markdown.renderInline(tokens[at + 2].content)
                assert words(quoted) in words(REPORT.read_text(encoding="utf-8"))
            case "inline", _:
                yield from (Path(child.attrs["src"]).name for child in token.children if child.type == "image")


def run(typed):
    ran = command(*shlex.split(typed), *(["--jobs", "1"] if typed.startswith("run") else []))
    assert ran.code == 0, f"catreport {typed}\n{ran.err}"
    return ran.out + ran.err


def words(markup):
    text = re.sub(r"<[^>]+>", "", re.sub(r"</t[dh]>", " ", markup))
    return " ".join(html.unescape(text).split())

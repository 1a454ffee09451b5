"""Runs every yaml, console and python block of the README and the manual, and every example config, in a scratch copy.

A yaml block is a whole config that runs from configs/, or a fragment whose top-level keys replace those of
configs/insect_sprays.yaml. The console and python blocks of a page run in order, from the root. The tutorial is
followed step by step instead.
"""

import json
import re
import shlex
import shutil
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

import pytest
import yaml
from building import ROOT, command
from following import TUTORIAL, follow
from markdown_it import MarkdownIt
from needs import has

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CONFIGS = sorted(path.relative_to(ROOT) for path in ROOT.glob("configs/**/*.yaml"))
FORMATS = {"pdf": r"\b(pdf|tex)\b", "font": r"\b(docx|png)\b"}


def blocks(page, *languages):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [token for token in tokens if token.type == "fence" and token.info.strip() in languages]


def place(page, block):
    return f"{page.name}:{block.map[0] + 1}"


def case(value, code, id):
    """Marked with what the formats that its code names need."""
    needs = [need for need, formats in FORMATS.items() if re.search(formats, code)]
    return pytest.param(value, id=id, marks=[pytest.mark.needs(*needs)] if needs else [])


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "configs", tmp_path / "configs", ignore=shutil.ignore_patterns("reports"))
    monkeypatch.chdir(tmp_path)


def succeed(*words):
    ran = command(*words)
    assert ran.code == 0, f"catreport {shlex.join(map(str, words))}\n{ran.err}"
    return ran.out


def build(config, *options):
    """The examples' plugins are at hand, as a config cannot name one."""
    plugins = [word for plugin in Path("configs/plugins").glob("*.py") for word in ("--plugin", plugin)]
    written = succeed("run", config, "--jobs", "1", *plugins, *options).splitlines()
    assert written and all(Path(path).exists() for path in written)


@pytest.mark.needs()
@pytest.mark.parametrize("config", CONFIGS, ids=str)
def test_example(config, scratch):
    build(config, *([] if has("pdf") else ["--format", "html"]))


@pytest.mark.parametrize(
    "text", [case(block.content, block.content, place(page, block)) for page in PAGES for block in blocks(page, "yaml")]
)
def test_yaml_block(text, scratch):
    keys = yaml.load(text, yaml.BaseLoader)
    if not {"datasets", "models"} <= keys.keys():
        base = yaml.load(Path("configs/insect_sprays.yaml").read_bytes(), yaml.BaseLoader)
        if "models" in keys:
            del base["comparisons"]  # of models that are now gone
        text = json.dumps(base | keys)
    Path("configs/block.yaml").write_text(text, encoding="utf-8")
    build("configs/block.yaml", *([] if "output" in keys else ["--format", "html"]))


@pytest.mark.parametrize(
    "page",
    [
        case(page, code, page.name)
        for page in PAGES
        if page != TUTORIAL and (code := "".join(block.content for block in blocks(page, "console", "python")))
    ],
)
def test_commands_and_code(page, scratch):
    names = {"__name__": "__main__"}
    for block in blocks(page, "console", "python"):
        if block.info.strip() == "python":
            exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), names)
            continue
        lines = [line.removeprefix("$ ") for line in block.content.replace("\\\n", " ").splitlines()]
        commands = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("catreport ")]
        assert commands, f"{place(page, block)} has no catreport command"
        for words in commands:
            if words[-2:-1] == [">"]:
                Path(words[-1]).write_text(succeed(*words[:-2]), encoding="utf-8")
            else:
                succeed(*words)


@pytest.mark.needs("font")
def test_tutorial(scratch):
    pictures = list(follow(pdf=has("pdf")))
    assert sorted(pictures) == sorted(path.name for path in ROOT.glob("docs/images/tutorial-*"))


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    headings = [text.content for opening, text in pairwise(tokens) if opening.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    rendered = MarkdownIt().enable("table").render(page.read_text(encoding="utf-8"))
    broken = []
    for link in re.findall(r'(?:<a href|<img src)="(?!https?:)([^"]+)"', rendered):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken

"""Whole reports, from the example configs."""

import shutil
from pathlib import Path

import pytest
from needs import needing
from render.reading import compile_tex, decimals, html_text, pages_of, word_text

from catreport.cli import main

CONFIGS = Path(__file__).parents[2] / "configs"


@pytest.mark.needs("pdf")
@pytest.mark.parametrize("tex", [False, needing(True, "pdflatex")], ids=["pdf", "tex"])
@pytest.mark.parametrize("name", ["paper", "hierarchical"])
def test_all_four_formats_carry_the_same_numbers(name, tex, tmp_path):
    out = tmp_path / "out"
    options = ["--out", str(out), "--format", "html,tex" if tex else "html,pdf,docx", "--jobs", "1"]
    config = shutil.copytree(CONFIGS, tmp_path / "configs", ignore=shutil.ignore_patterns("reports")) / f"{name}.yaml"
    config.write_text(config.read_text("utf-8") + "report: {detail: full}\n", "utf-8")
    assert main(["run", str(config), *options]) == 0
    numbers = decimals(html_text((out / "report.html").read_bytes()))
    assert numbers.total() > 300
    if tex:
        pdf = compile_tex(shutil.copytree(out, tmp_path / "tex"))
    else:
        pdf = (out / "report.pdf").read_bytes()
        assert decimals(word_text((out / "report.docx").read_bytes())) == numbers
    # Only here can the figures' own numbers be read as well.
    assert decimals("\n".join(page.text for page in pages_of(pdf))) >= numbers

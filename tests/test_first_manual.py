"""A study written from the first release's manual still runs. Its files are frozen: mend the code, never them."""

import re
from html import unescape

import pytest

import catreport

CONFIG = """
title: Arms
alpha: 0.05
datasets:
  trial:
    path: data.csv
    encoding: utf-8
    separator: ","
    decimal: point
    footer: 0
    missing: -99
    variables:
      score: {label: test score, unit: points, type: numeric, range: [0, 100]}
      arm: {levels: {b: low, c: mid, d: high}}
      band: {from: age, bands: {young: 0, old: 40}}
    expect: {min_rows: 30, max_missing: {score: 0.05}, levels: {arm: [low]}}
references: {arm: low}
coding: {arm: treatment}
models:
  plain:
    formula: score ~ arm
    title: Arms Alone
    dataset: trial
    subset: {age: {min: 18}}
    coding: {arm: last_level}
    family: gaussian
    se: classical
    means: equal
    anova: 2
    adjust: holm
    predict: [{arm: mid}]
    contrasts: {top: {arm: {high: 1, low: -1/2, mid: -1/2}}}
  adjusted: {formula: score ~ arm + age + band, scale: {age: center}}
comparisons:
  steps: {models: [plain, adjusted], title: Steps}
output: {dir: out, formats: [html], figures: [svg], tables: true, history: 2}
report:
  decimals: 2
  stars: true
  paper: a4
  templates: mine
  titles: {plain.table.coding.arm: Our Codes}
manuscript:
  running_head: Arms
  authors: [{name: First Author, affiliation: First University}]
  keywords: [arms]
  floats: end
  sections: [{Method: [data, analysis]}, results, discussion.md]
"""
PLUGIN = """
import numpy as np

from catreport.coding.scheme import Codes, Levels, Scheme, hookimpl


def last_level(levels: Levels) -> Codes:
    return Codes(np.eye(len(levels))[:, :-1])


@hookimpl
def catreport_schemes() -> list[Scheme]:
    return [Scheme("last_level", "Level − last level.", last_level)]
"""
FILES = {
    "study.yaml": CONFIG,
    "last_level.py": PLUGIN,
    "mine/sentences/apa.j2": "{% macro p(value, alpha) %}<i>P</i> {{ value|p_value(alpha)|related }}{% endmacro %}",
    "mine/styles/custom.css": "html { font-family: Georgia, serif }",
    "discussion.md": """
Quoted: {{ plain.n }}; {{ steps.n }}; {{ plain.observed(arm = mid).mean }}; {{ plain.mean(arm = high).estimate }};
{{ plain.coefficient(arm: low - high).estimate }}; {{ plain.pair(arm: low - mid).size }};
{{ plain.contrast(top).estimate }}; {{ plain.prediction(arm = mid).estimate }}; {{ plain.term(arm).p }}.

{{ plain.fit }}; {{ adjusted.slope(age) }}; {{ steps.step(adjusted - plain) }}; {{ steps.table.steps }};
{{ plain.table.pairs }}; {{ plain.figure.diagnostics }}.
""",
}


@pytest.mark.quick
def test_a_config_with_its_plugin_text_and_templates(study):
    for name, text in FILES.items():
        (study.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (study.folder / name).write_text(text, encoding="utf-8")
    plugin = study.folder / "last_level.py"
    assert study.run("--plugin", plugin, "--force", "--keep-going", "-q").err == ""
    report = catreport.run(study.config, plugins=[plugin])
    page = " ".join(unescape(re.sub("<[^>]+>", "", report.html)).split())
    # The arms' means are 10, 12 and 20.
    assert "Quoted: 36; 36; 12.00; 20.00; −10.00; 2.00 points; 9.00; 12.00; P < .001." in page
    assert "Our Codes" in page and "Georgia" in page
    assert report["plain"].coefficients["estimate"].tolist() == pytest.approx([20, -10, -8])

"""What templates may not do, and what overrides can rely on."""

import re
from pathlib import Path

import pytest
from jinja2 import nodes
from reporting import WORDING

from catreport.wording.sentences import BUILT_IN

TREES = {file.stem: WORDING.environment.parse(file.read_text("utf-8")) for file in BUILT_IN.glob("sentences/*.j2")}
STATISTICS = {"p", "alpha", "estimate", "statistic", "se", "ci_low", "ci_high", "mean", "sd"}
ARITHMETIC = (nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.Pow, nodes.Neg)
# As the first release had them.
PUBLIC = {
    "apa": {"p": "value alpha", "test": "row alpha", "joint": "row alpha", "ci": "row alpha null probability"},
    "names": {"level": "label levels style unit"},
    "tables": {"head": "name alpha", "stars": ""},
    "overview": {"heading": "part"},
    "manuscript": {
        "title": "title group",
        "table_label": "number",
        "figure_label": "number",
        "introduction_heading": "",
        "method_heading": "",
        "references_heading": "",
        "appendix_label": "letter",
        "appendix_title": "",
        "supplement_heading": "",
    },
    "references": {"in_text": "surnames year"},
}


def operands(node):
    if isinstance(node, nodes.Compare):
        is_ordering = any(each.op in ("lt", "lteq", "gt", "gteq") for each in node.ops)
        return [node.expr, *(each.expr for each in node.ops)] if is_ordering else []
    return list(node.iter_child_nodes())


@pytest.mark.parametrize("topic", sorted(TREES))
def test_no_macro_compares_or_computes_with_a_statistic(topic):
    found = [
        (node.lineno, each.attr)
        for node in TREES[topic].find_all((nodes.Compare, *ARITHMETIC))
        for each in operands(node)
        if isinstance(each, nodes.Getattr) and each.attr in STATISTICS
    ]
    assert found == []


@pytest.mark.parametrize("topic", PUBLIC)
def test_public_macros_keep_their_parameters_and_are_those_of_the_manual(topic):
    found = {each.name: " ".join(arg.name for arg in each.args) for each in TREES[topic].find_all(nodes.Macro)}
    assert PUBLIC[topic].items() <= found.items()
    manual = (Path(__file__).parents[2] / "docs" / "customizing.md").read_text("utf-8")
    assert re.search(rf"\| `{topic}` \| (.*) \|", manual)[1] == ", ".join(f"`{name}`" for name in PUBLIC[topic])

"""Code and templates ask what kind of outcome or link a model has, and never what its family is called."""

import ast
from collections import Counter
from pathlib import Path

import jinja2
import pytest
from jinja2 import nodes

from catreport.config.families import OUTCOME_KINDS

ROOT = Path(__file__).parents[1]
SOURCE = sorted([*ROOT.glob("catreport/**/*.py"), *ROOT.glob("plugins/**/*.py")])

pytestmark = pytest.mark.quick


def is_about_family(names, constants):
    """A model's `scale` may be "ordinal" too. That names the ordered outcome's scale, whichever family fits it."""
    return bool(constants & OUTCOME_KINDS.keys() - ({"ordinal"} if "scale" in names else set()))


def python_comparisons(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Compare | ast.MatchValue):
            parts = list(ast.walk(node))
            names = {getattr(each, "attr", None) or getattr(each, "id", None) for each in parts}
            constants = {each.value for each in parts if isinstance(each, ast.Constant)}
            if is_about_family(names, constants):
                yield node.lineno


def template_comparisons(source):
    for node in jinja2.Environment().parse(source).find_all(nodes.Compare):
        names = {each.attr for each in node.find_all(nodes.Getattr)} | {each.name for each in node.find_all(nodes.Name)}
        if is_about_family(names, {each.value for each in node.find_all(nodes.Const)}):
            yield node.lineno


def test_no_module_compares_a_family_s_name():
    assert [(file.name, line) for file in SOURCE for line in python_comparisons(file.read_text())] == []


def test_no_template_compares_a_family_s_name():
    files = [*ROOT.glob("templates/sentences/*.j2"), *ROOT.glob("templates/builds/*.j2")]
    assert [(file.name, line) for file in files for line in template_comparisons(file.read_text())] == []


@pytest.mark.parametrize("test", ['x.family == "ordinal"', '"poisson" in used', 'name not in ("a", "binomial")'])
def test_such_a_comparison_would_be_found(test):
    assert list(python_comparisons(test)) == list(template_comparisons("{% if " + test + " %}{% endif %}")) == [1]


def test_no_two_modules_share_a_file_name():
    counts = Counter(file.name for file in ROOT.glob("catreport/**/*.py") if file.name != "__init__.py")
    assert [name for name, count in counts.items() if count > 1] == []

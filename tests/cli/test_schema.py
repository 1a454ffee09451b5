import json
import re

import jsonschema
import pytest
import yaml
from building import ROOT, command

from catreport.config.datasets import DatasetSpec, Expectations
from catreport.config.models import ComparisonSpec, ModelSpec
from catreport.config.schema import Config
from catreport.config.variable_spec import VariableSpec


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(command("schema").out)
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


@pytest.mark.parametrize("path", sorted((ROOT / "configs").glob("*.yaml")), ids=lambda path: path.name)
def test_an_editor_finds_no_fault_in_the_examples(validator, path):
    validator.validate(json.loads(json.dumps(yaml.safe_load(path.read_text(encoding="utf-8")), default=str)))


@pytest.mark.parametrize(
    ("keys", "valid"),
    [({"references": {"g": 1}, "subset": {"g": "a"}}, True), ({"refrences": {}}, False), ({"family": "normal"}, False)],
)
@pytest.mark.quick
def test_it_tells_right_from_wrong(validator, keys, valid):
    config = {"datasets": {"d": {"path": "d.csv", "missing": -99}}, "models": {"m": {"formula": "y ~ g", **keys}}}
    assert validator.is_valid(config) == valid


@pytest.mark.parametrize("section", [Config, DatasetSpec, VariableSpec, Expectations, ModelSpec, ComparisonSpec])
def test_the_reference_has_a_row_for_every_key(section):
    rows = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs" / "config.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert {field.alias or name for name, field in section.model_fields.items()} <= set(rows)

"""Runs the stages up to the sample."""

import re

import pytest
import yaml

from catreport.config.load import load_config
from catreport.data.dataset import load_dataset
from catreport.data.sample import Factor
from catreport.data.sampling import draw_sample
from catreport.errors import InputError


def loaded(source, models, dataset=None, **top):
    """`source` is a file's path, a DataFrame, or None for a query."""
    is_path = hasattr(source, "suffix")
    keys = {**({"path": source} if is_path else {}), **(dataset or {})}
    found = load_config({"datasets": {"data": keys}, "models": models, **top})
    return found.config, load_dataset(found.config, "data", found.folder, None if is_path else source)


def sample_of(source, formula, dataset=None, variables=None, **options):
    keys = {**(dataset or {}), "variables": variables or {}}
    config, data = loaded(source, {"main": {"formula": formula, **options}}, keys)
    return draw_sample(data, "main", config.models["main"])


def values(sample, name):
    variable = sample.variables[name]
    return [variable.levels[c] for c in variable.codes] if isinstance(variable, Factor) else variable.values.tolist()


def refused(words, function, *arguments, **options):
    """Asserts that the call is refused with all of the words, and gives the error."""
    with pytest.raises(InputError) as caught:
        function(*arguments, **options)
    for word in [words] if isinstance(words, str) else words:
        assert word in str(caught.value)
    return caught.value


def offered(error):
    """The `variables` of each line that a message offers."""
    return [yaml.load(line, yaml.BaseLoader) for line in re.findall(r"`variables: (\{.*?\}\})`", str(error))]

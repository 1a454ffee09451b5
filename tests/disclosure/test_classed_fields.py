"""No field of the results reaches a private report without someone having asked whether it may."""

import pkgutil
from configparser import ConfigParser
from importlib import import_module
from pathlib import Path
from typing import is_typeddict

import catreport.results


def declared_fields():
    for module in pkgutil.iter_modules(catreport.results.__path__):
        loaded = import_module(f"catreport.results.{module.name}")
        for name, kind in vars(loaded).items():
            if is_typeddict(kind) and kind.__module__ == loaded.__name__:
                inherited = {
                    field for base in kind.__orig_bases__ if is_typeddict(base) for field in base.__annotations__
                }
                yield from (f"{module.name}.{name}.{field}" for field in kind.__annotations__.keys() - inherited)


def test_every_field_is_classed_once():
    classes = ConfigParser()
    classes.read(Path(__file__).with_name("fields.ini"))
    classed = [
        f"{kind}.{field}" for kind in classes.sections() for own in classes[kind].values() for field in own.split()
    ]
    advice = "List each field in fields.ini. One that can hold a row's value or a small count must be treated first."
    assert sorted({*declared_fields()} ^ {*classed}) == [], advice
    assert len(classed) == len({*classed})

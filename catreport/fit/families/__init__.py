"""One module to a family, under the name that a config gives it."""

from importlib import import_module

from catreport.fit.family import Family


def family_named(name: str) -> Family:
    family: Family = import_module(f"{__name__}.{name}").FAMILY
    return family

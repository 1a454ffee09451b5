"""One module to a family, under the name that a config gives it."""

from importlib import import_module

from catreport.config.families import OUTCOME_KINDS
from catreport.fit.family import Family

FAMILIES: dict[str, Family] = {name: import_module(f"{__name__}.{name}").FAMILY for name in OUTCOME_KINDS}

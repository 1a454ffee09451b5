"""Fails unless each dependency is installed at its lower bound, as a bound that cannot be installed is never tested."""

import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
faults = []
for wanted in map(Requirement, [*project["dependencies"], *extras["sql"], *extras["dask"]]):
    installed = version(wanted.name)
    if Version(installed) not in [Version(each.version) for each in wanted.specifier if each.operator == ">="]:
        faults.append(f"pyproject.toml says {wanted}, but the oldest that installs beside the others is {installed}.")
sys.exit("\n".join(faults) or None)

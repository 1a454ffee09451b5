"""Regression with categorical predictors, reported in APA style. Start with `catreport.run(config)`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from catreport.api.built_report import Model, Report
    from catreport.api.running import BuildWarning, run
    from catreport.errors import BrokenExtract, InputError
    from catreport.publish.failures import CheckFailed, Unavailable
    from catreport.publish.results_file import read_results

__all__ = [
    "BrokenExtract",
    "BuildWarning",
    "CheckFailed",
    "InputError",
    "Model",
    "Report",
    "Unavailable",
    "read_results",
    "run",
]

if not TYPE_CHECKING:
    # Imported on first use: the command line and its workers pass through here too.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'catreport' has no attribute '{name}'")
        modules = ("errors", "publish.failures", "api.built_report", "api.running")
        homes = (import_module(f"catreport.{module}") for module in modules)
        return next(getattr(home, name) for home in homes if hasattr(home, name))

    def __dir__():
        return __all__

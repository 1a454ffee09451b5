"""Regression with categorical predictors, reported in APA style. Start with `catreport.run(config)`."""

# The command line and its workers pass through here too, and need none of these.
lazy from catreport.api.built_report import Model, Report
lazy from catreport.api.running import BuildWarning, run
lazy from catreport.errors import BrokenExtract, InputError
lazy from catreport.publish.failures import CheckFailed, Unavailable
lazy from catreport.publish.results_file import read_results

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

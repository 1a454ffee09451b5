"""Regression with categorical predictors, reported in APA style. Start with `catreport.run(config)`."""

# The command line and its workers pass through here too, and need none of these.
lazy from catreport.api.built_report import Model, Report
lazy from catreport.api.pieces import Figure, Passage, Quotation, Table
lazy from catreport.api.running import BuildWarning, run
lazy from catreport.coding.scheme import Codes, Hypotheses, Levels, Scheme
lazy from catreport.errors import BrokenExtract, InputError
lazy from catreport.publish.failures import CheckFailed, Unavailable
lazy from catreport.publish.results_file import read_results

__all__ = [
    "BrokenExtract",
    "BuildWarning",
    "CheckFailed",
    "Codes",
    "Figure",
    "Hypotheses",
    "InputError",
    "Levels",
    "Model",
    "Passage",
    "Quotation",
    "Report",
    "Scheme",
    "Table",
    "Unavailable",
    "read_results",
    "run",
]

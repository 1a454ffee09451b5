"""The families that a config may name. Each has a module of that name in `fit/families/`."""

from typing import TYPE_CHECKING, Literal

from catreport.results.model import OutcomeKind

OUTCOME_KINDS: dict[str, OutcomeKind] = {
    "gaussian": "continuous",
    "binomial": "binary",
    "poisson": "count",
    "quasipoisson": "count",
    "negative_binomial": "count",
    "ordinal": "ordered",
}

MIXED_FAMILIES = ("gaussian", "binomial", "poisson")
SURVEY_FAMILIES = ("gaussian", "binomial", "poisson", "quasipoisson", "ordinal")

if TYPE_CHECKING:
    FamilyName = str
else:
    FamilyName = Literal[*OUTCOME_KINDS]

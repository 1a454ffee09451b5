"""All that is settled about a model before it is fitted. It is plain data, so a worker needs no config to read it."""

from dataclasses import dataclass
from typing import Literal

from catreport.coding.contrasts import Coding
from catreport.coding.contrasts_and_points import PlannedContrast, Point, TestValue
from catreport.coding.term_columns import TermLayout
from catreport.data.sample import Sample
from catreport.errors import InputError, refusal
from catreport.results.model import Adjustment, Kind, OutcomeKind
from catreport.results.variation import Estimation


@dataclass(frozen=True)
class Options:
    title: str | None
    dataset: str
    formula: str
    family: str
    outcome: OutcomeKind
    errors: str  # the covariance's name or, in a linear mixed model, that of the method for its df
    means: Literal["sample", "equal"]
    anova: int
    adjust: Adjustment
    adjust_contrasts: Adjustment
    focus: tuple[str, ...]  # as declared, so perhaps empty
    explored: frozenset[str]  # the predictors whose terms get means, pairs and slopes
    allow_slow: bool
    kind: Kind = "independent"
    estimation: Estimation | None = None
    risks: bool = False


@dataclass(frozen=True)
class Plan:
    name: str
    sample: Sample
    options: Options
    alpha: float
    codings: dict[str, Coding]
    terms: tuple[TermLayout, ...]
    contrasts: tuple[PlannedContrast, ...]
    points: tuple[Point, ...]
    probes: dict[str, tuple[float, ...]]  # as given, in the file's units
    test_value: TestValue | None

    def refusal(self, message: str, key: str = "formula") -> InputError:
        return refusal(message, "models", self.name, key)

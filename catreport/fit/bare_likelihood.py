"""The seam's `Likelihood` for a regression whose rows are no simple random sample: enough to tell nested models."""

from dataclasses import dataclass

from catreport.data.sample import Floats
from catreport.fit.estimator import Likelihood
from catreport.fit.regression import Regression
from catreport.results.model import FitSummary
from catreport.results.scale import Transform


@dataclass(frozen=True)
class BareLikelihood:
    fit: Regression
    df_resid: int
    summary: FitSummary  # the few measures that still hold
    residual_sd = null_deviance = None

    @property
    def deviance(self) -> float:
        return self.fit.deviance

    def measures(self) -> FitSummary:
        return self.summary.copy()

    def new_row(self, mean: float, se: float, multiplier: float, back: Transform) -> None:
        return None

    def span_of(self, smaller: Likelihood) -> Floats | None:
        return self.fit.span_of(smaller.fit) if isinstance(smaller, BareLikelihood) else None

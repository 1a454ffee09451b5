"""The whole config."""

from pydantic import Field

from catreport.config.datasets import DatasetSpec
from catreport.config.manuscript import ManuscriptSpec
from catreport.config.models import CodingSpec, ComparisonSpec, ModelSpec
from catreport.config.output import OutputSpec
from catreport.config.report_spec import ReportSpec
from catreport.config.section import Section


class Config(Section):
    """A catreport config: the data, the models, and what to write."""

    title: str | None = Field(default=None, description="The report's title.")
    alpha: float = Field(
        default=0.05, ge=1e-6, le=0.5, description="The significance level. Intervals cover 1 − alpha."
    )
    datasets: dict[str, DatasetSpec] = Field(min_length=1, description="Each dataset, by a name of your choice.")
    references: dict[str, str] = Field(
        default={}, description="Reference levels, for every model that uses the variable."
    )
    coding: dict[str, str | CodingSpec] = Field(
        default={}, description="Schemes, for every model that uses the variable."
    )
    models: dict[str, ModelSpec] = Field(min_length=1, description="Each model, by a name of your choice.")
    comparisons: dict[str, ComparisonSpec] = Field(default={}, description="Models to set side by side.")
    for_each: str | None = Field(default=None, description="A column: write one report for each of its values.")
    output: OutputSpec = OutputSpec.model_validate({})
    report: ReportSpec = ReportSpec.model_validate({})
    manuscript: ManuscriptSpec | None = None

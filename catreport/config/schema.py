"""The whole config."""

from pydantic import Field, ValidationInfo, field_validator

from catreport.config.datasets import DatasetSpec
from catreport.config.described_keys import CorrelationsSpec, DescriptivesSpec, TableSpec
from catreport.config.manuscript import ManuscriptSpec
from catreport.config.models import CodingSpec, ComparisonSpec, ModelSpec
from catreport.config.output import OutputSpec
from catreport.config.privacy import PrivacySpec
from catreport.config.report_spec import ReportSpec
from catreport.config.section import Section

IN_A_MANUSCRIPT = {
    "subtitle": "Put it in the `title`, after a colon.",
    "author": "List the names under `manuscript.authors`.",
    "introduction": "List the file first under `manuscript.sections`.",
}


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
    descriptives: dict[str, DescriptivesSpec] = Field(
        default={}, description="Tables of the sample's characteristics, each by a name of your choice."
    )
    correlations: dict[str, CorrelationsSpec] = Field(
        default={}, description="Correlation tables, each by a name of your choice."
    )
    for_each: str | None = Field(default=None, description="A column: write one report for each of its values.")
    privacy: PrivacySpec | None = None
    output: OutputSpec = OutputSpec.model_validate({})
    report: ReportSpec = ReportSpec.model_validate({})
    manuscript: ManuscriptSpec | None = None

    @field_validator("privacy")
    @classmethod
    def _shows_no_latest_date(cls, privacy: PrivacySpec | None, info: ValidationInfo) -> PrivacySpec | None:
        for name, dataset in info.data.get("datasets", {}).items():
            if privacy and dataset.dated_by:
                raise ValueError(
                    f"withholds maxima, but `dated_by` would show the latest date in '{name}'. Use a `label`."
                )
        return privacy

    @field_validator("manuscript")
    @classmethod
    def _has_its_own_opening(cls, manuscript: ManuscriptSpec | None, info: ValidationInfo) -> ManuscriptSpec | None:
        for key, instead in IN_A_MANUSCRIPT.items():
            if manuscript and getattr(info.data.get("report"), key, None):
                raise ValueError(f"`report.{key}` is for a report without a `manuscript`. {instead}")
        return manuscript

    @property
    def tables(self) -> dict[tuple[str, str], TableSpec]:
        """The tables of the data, by section and name."""
        return {
            **{("descriptives", name): spec for name, spec in self.descriptives.items()},
            **{("correlations", name): spec for name, spec in self.correlations.items()},
        }

    @property
    def datasets_in_use(self) -> list[str]:
        named = [*(spec.dataset for spec in self.models.values()), *(spec.dataset for spec in self.tables.values())]
        return list(dict.fromkeys(map(str, named)))

    @property
    def has_own_text(self) -> bool:
        return bool(self.manuscript or self.report.introduction)

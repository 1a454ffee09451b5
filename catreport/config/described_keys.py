"""The config's `descriptives` and `correlations`: tables of the data, which need no fit."""

from typing import Literal

from pydantic import Field

from catreport import limits
from catreport.config.rules import Rule
from catreport.config.section import Section


class TableSpec(Section):
    """The columns and the rows that a table describes."""

    variables: list[str] = Field([], description="The columns, in order. By default those of the `model`.")
    title: str | None = Field(None, description="The table's title.")
    dataset: str | None = Field(None, description="Needed where there are several datasets and no `model`.")
    model: str | None = Field(None, description="Describe the sample that this model analysed.")
    subset: dict[str, Rule] = Field({}, description="The levels or the range of the rows to keep.")
    per: Literal["person", "observation"] = Field("person", description="What counts once, where the id repeats.")
    average: list[str] = Field([], description="Numbers that vary within a person, to take as each person's mean.")

    @property
    def grouped_by(self) -> list[str]:
        return []

    @property
    def quantities(self) -> list[str]:
        """The variables that the table's own keys take for numbers."""
        return self.average


class DescriptivesSpec(TableSpec):
    """A table of the sample's characteristics, by group and in total."""

    by: list[str] = Field([], max_length=2, description="The column of the groups, or two columns.")
    median: list[str] = Field([], description="Numbers to give as median [IQR], and not as M (SD).")
    smd: bool = Field(False, description="Add the standardized differences between the groups.")
    total: bool = Field(True, description="Show a column for all groups together.")

    @property
    def grouped_by(self) -> list[str]:
        return self.by

    @property
    def quantities(self) -> list[str]:
        return [*self.average, *self.median]


class CorrelationsSpec(TableSpec):
    """A table of means, standard deviations and correlations."""

    variables: list[str] = Field(
        [], max_length=limits.CORRELATED, description="The columns, in order. By default those of the `model`."
    )
    method: Literal["pearson", "spearman"] = "pearson"
    missing: Literal["pairwise", "listwise"] = Field("pairwise", description="Which rows a missing value leaves out.")
    p: Literal["stars", "exact", "none"] = Field("stars", description="Exact p values stand above the diagonal.")

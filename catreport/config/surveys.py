"""A dataset's `survey`."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from catreport import limits
from catreport.config.section import Section
from catreport.config.spans import spelt_out


class Replicates(Section):
    """Replicate weights, each of which already holds the sampling weight."""

    columns: list[str] = Field(min_length=1, description="Their names, or a span such as `rep1..rep80`.")
    method: Literal["brr", "jackknife"]
    fay: float | None = Field(default=None, ge=0, lt=1, description="Fay's factor, for brr.")
    scale: float | None = Field(
        default=None, gt=0, description="What the sum of squares is multiplied by, where the file's guide gives that."
    )

    @field_validator("columns")
    @classmethod
    def _spelt_out(cls, typed: list[str]) -> list[str]:
        columns = spelt_out(typed, limits.REPLICATES)
        if not 1 < len(set(columns)) == len(columns) <= limits.REPLICATES:
            raise ValueError(f"takes from 2 to {limits.REPLICATES:,} columns, each once, as in `rep1..rep80`")
        return columns

    @model_validator(mode="after")
    def _one_scale(self) -> Self:
        if self.fay is not None and (self.method != "brr" or self.scale):
            raise ValueError("has `fay`, which is for `method: brr` without a `scale`. Remove one")
        return self

    @property
    def multiplier(self) -> float:
        count = len(self.columns)
        return self.scale or (1 / count / (1 - (self.fay or 0)) ** 2 if self.method == "brr" else 1 - 1 / count)


class SurveySpec(Section):
    """A sample design."""

    weights: str = Field(description="The column of sampling weights.")
    strata: str | None = None
    clusters: str | None = Field(default=None, description="The primary sampling units, nested in the strata.")
    population: str | None = Field(default=None, description="The number of units in each stratum's population.")
    lone_clusters: Literal["center", "certain"] | None = Field(
        default=None, description="What a stratum of one cluster adds to a variance: its distance from 0, or nothing."
    )
    replicates: Replicates | None = None

    @model_validator(mode="after")
    def _one_design(self) -> Self:
        if self.replicates and (self.strata or self.clusters or self.population or self.lone_clusters):
            raise ValueError("has `replicates`, which stand for the whole design. Keep only `weights` beside them")
        return self

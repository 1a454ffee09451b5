"""An entry of a dataset's `variables`."""

from itertools import pairwise
from typing import Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from catreport import limits
from catreport.config.date_spelling import DateOrder, Limit, position
from catreport.config.expression import columns_in
from catreport.config.section import Section
from catreport.config.spans import spelt_out
from catreport.config.spelling import as_number, find, fold, repeated_name

VariableType = Literal["numeric", "categorical"]


class VariableSpec(Section):
    """A column of the data, or a variable derived from columns."""

    label: str | None = Field(default=None, description="What the report calls it.")
    unit: str | None = Field(
        default=None, description="Its unit. A variable with one is numeric unless declared otherwise."
    )
    type: VariableType | None = None
    levels: list[str] | dict[str, str] | None = Field(
        default=None,
        description="The levels in order, or the file's values with their names. Values with one name merge.",
    )
    missing: list[str] = Field(default=[], description="Further marks for a missing value in this column.")
    range: list[float] | None = Field(
        default=None, min_length=2, max_length=2, description="The least and the greatest possible value."
    )
    numbers: dict[str, float] = Field(default={}, description="The number that a text stands for, such as a top code.")
    date_order: DateOrder | None = Field(default=None, description="Needed where each date reads two ways.")
    source: str | None = Field(default=None, alias="from", description="The column that this variable is derived from.")
    bands: dict[str, Limit] | None = Field(
        default=None,
        min_length=2,
        description="Cuts a number or a date into bands: each one's name, and the value that it starts at.",
    )
    indicators: dict[str, str] | None = Field(
        default=None,
        min_length=1,
        description="Makes one factor from 0/1 columns: each column, and the level that it marks.",
    )
    otherwise: str | None = Field(
        default=None, description="The level of rows where every indicator is 0. It comes first."
    )
    mean_of: list[str] | None = Field(default=None, description="A scale: the items to average, or `q1..q20`.")
    sum_of: list[str] | None = Field(default=None, description="A scale: the items to add up, or `q1..q20`.")
    reversed: list[str] = Field(default=[], description="The items that are scored the other way round.")
    responses: list[float] | None = Field(
        default=None, min_length=2, max_length=2, description="The least and the greatest answer to an item."
    )
    at_least: int | None = Field(default=None, ge=1, description="The answers that a score needs. By default all.")
    compute: str | None = Field(default=None, description="Arithmetic on columns, such as `after - before`.")

    @property
    def items(self) -> list[str]:
        return self.mean_of or self.sum_of or []

    @property
    def reversed_items(self) -> list[str]:
        meant = {find(typed, self.items) for typed in self.reversed}
        return [item for item in self.items if item in meant]

    @property
    def names(self) -> dict[str, str] | None:
        """The declared levels in either form, as the file's value to the level's name."""
        return {level: level for level in self.levels} if isinstance(self.levels, list) else self.levels

    @property
    def declared_type(self) -> VariableType | None:
        return "categorical" if self.levels or self.bands or self.indicators else self.type

    @property
    def sources(self) -> list[str]:
        """The columns that a derived variable is made from."""
        if self.compute:
            return columns_in(self.compute)
        return list(self.items or self.indicators or ([self.source] if self.source else []))

    @field_validator("levels")
    @classmethod
    def _each_level_once(cls, levels: list[str] | dict[str, str] | None) -> list[str] | dict[str, str] | None:
        if levels is None:
            return None
        names = list(levels.values() if isinstance(levels, dict) else levels)
        if not names or "" in names or "" in levels:
            raise ValueError("must name each level, as in `[low, high]` or `{1: low, 2: high}`")
        if twin := repeated_name(levels):
            raise ValueError(f"lists '{twin}' twice. Remove one")
        return levels

    @field_validator("mean_of", "sum_of", "reversed")
    @classmethod
    def _spelt_out(cls, typed: list[str] | None, info: ValidationInfo) -> list[str] | None:
        if typed is None:
            return None
        items = spelt_out(typed, limits.ITEMS)
        if len(items) > limits.ITEMS or (len(items) < 2 and info.field_name != "reversed"):
            raise ValueError(f"takes from 2 to {limits.ITEMS:,} items, as in `[q1, q2]` or `[q1..q20]`")
        return items

    @field_validator("compute")
    @classmethod
    def _parses(cls, expression: str | None) -> str | None:
        if expression is not None:
            columns_in(expression)
        return expression

    @field_validator("range", "responses")
    @classmethod
    def _least_first(cls, ends: list[float] | None) -> list[float] | None:
        if ends and ends[0] > ends[1]:
            raise ValueError(f"takes the least value first: `[{ends[1]:g}, {ends[0]:g}]`")
        return ends

    @field_validator("bands")
    @classmethod
    def _rising(cls, bands: dict[str, Limit] | None) -> dict[str, Limit] | None:
        if bands and len({*map(type, bands.values())}) > 1:
            raise ValueError("has both numbers and dates. Make them alike")
        if bands and any(low >= high for low, high in pairwise(map(position, bands.values()))):
            raise ValueError("takes each band's starting value, in rising order, as in `{child: 0, adult: 18}`")
        return bands

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        ways = [key for key in ("levels", "bands", "indicators") if getattr(self, key)]
        if len(ways) > 1:
            raise ValueError(f"has both `{ways[0]}` and `{ways[1]}`. Keep one")
        if ways and self.type == "numeric":
            raise ValueError(f"has `{ways[0]}`, which makes it categorical, and `type: numeric`. Keep one")
        if self.otherwise is not None and not self.indicators:
            raise ValueError("has `otherwise`, which goes with `indicators`. Add those, or remove it")
        if self.indicators and (self.source or self.range):
            raise ValueError("is made from its `indicators`, so it takes no `from` or `range`")
        return self

    @model_validator(mode="after")
    def _made_one_way(self) -> Self:
        given = {"from": self.source, "indicators": self.indicators, "compute": self.compute}
        ways = [key for key, value in (given | {"mean_of": self.mean_of, "sum_of": self.sum_of}).items() if value]
        if len(ways) > 1:
            raise ValueError(f"has both `{ways[0]}` and `{ways[1]}`. Keep one")
        if self.compute and (self.missing or self.numbers):
            raise ValueError("is computed, so `missing` and `numbers` belong with the columns that it is made from")
        if self.numbers and (self.levels or self.indicators):
            raise ValueError(f"has both `numbers` and `{'levels' if self.levels else 'indicators'}`. Keep one")
        if any(not text or as_number(text) is not None for text in self.numbers):
            raise ValueError("takes text in `numbers`, with the number that it stands for, as in `{90 or over: 90}`")
        for key in ("reversed", "responses", "at_least"):
            if getattr(self, key) and not self.items:
                raise ValueError(f"has `{key}`, which goes with `mean_of` or `sum_of`. Add one, or remove it")
        if (twin := repeated_name(map(fold, self.items))) is not None:
            raise ValueError(f"lists the item '{twin}' twice. Remove one")
        if strangers := [typed for typed in self.reversed if not find(typed, self.items)]:
            raise ValueError(f"has '{strangers[0]}' in `reversed`, but not among its items")
        if self.reversed and not self.responses:
            raise ValueError("needs the ends of its `responses` to reverse an item, as in `responses: [1, 5]`")
        if self.at_least and self.at_least > len(self.items):
            raise ValueError(f"has {len(self.items)} items, so `at_least` cannot be {self.at_least}")
        return self

"""The config's datasets."""

import os.path
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from catreport import limits
from catreport.config.rules import Rule
from catreport.config.section import Section
from catreport.config.spelling import find, fold, list_in_yaml, repeated_name, tidy
from catreport.config.surveys import SurveySpec
from catreport.config.variable_spec import VariableSpec

Share = Annotated[float, Field(ge=0, le=1)]
Days = Annotated[int, Field(ge=0)]


class Expectations(Section):
    """What a sound extract looks like. A build stops where the data falls short."""

    min_rows: int | None = Field(default=None, ge=1, description="The least number of rows.")
    max_missing: Share | dict[str, Share] | None = Field(
        default=None,
        description="The greatest share of missing values, from 0 to 1: in each column in use, or by column.",
    )
    levels: dict[str, list[str]] = Field(default={}, description="The levels that must occur, by column.")
    unique: str | list[str] | None = Field(
        default=None, min_length=1, description="The column, or columns together, that no row may lack or repeat."
    )
    max_age_days: Days | dict[str, Days] | None = Field(
        default=None, description="How many days old the latest date may be: in `dated_by`, or by column."
    )

    @property
    def unique_columns(self) -> list[str]:
        return list(dict.fromkeys([self.unique] if isinstance(self.unique, str) else self.unique or []))


class WideSpec(Section):
    """A file with a column per occasion."""

    within: list[str] = Field(min_length=1, description="The new factors, which tell the occasions apart.")
    values: dict[str, dict[str, list[str] | str]] = Field(
        min_length=1, description="Each new variable: its columns, with each one's level of each factor."
    )

    @property
    def occasions(self) -> dict[str, dict[tuple[str, ...], str]]:
        """For each variable, the column that holds it at each combination of levels."""
        return {
            name: {(levels,) if isinstance(levels, str) else tuple(levels): column for column, levels in own.items()}
            for name, own in self.values.items()
        }

    @model_validator(mode="after")
    def _a_level_of_each(self) -> Self:
        if (twin := repeated_name(map(fold, (*self.within, *self.values)))) is not None:
            raise ValueError(f"makes '{twin}' twice. Rename one")
        for name, columns in self.occasions.items():
            if len(self.values[name]) < 2:
                raise ValueError(f"needs two or more columns for '{name}', as in `{{pre: [before], post: [after]}}`")
            if twins := [column for column in self.values[name] if column not in columns.values()]:
                raise ValueError(f"gives '{twins[0]}' the same levels as another column of '{name}'. Change one")
            for levels, column in columns.items():
                if len(levels) != len(self.within) or "" in levels:
                    raise ValueError(f"needs one level of each of {list_in_yaml(self.within)} for '{column}'")
        for place, factor in enumerate(self.within):
            spellings = {tidy(levels[place]) for columns in self.occasions.values() for levels in columns}
            if twins := sorted(one for one in spellings if sum(fold(one) == fold(two) for two in spellings) > 1):
                raise ValueError(f"spells a level of '{factor}' in several ways: {list_in_yaml(twins)}. Keep one")
        return self


class DatasetSpec(Section):
    """A file, a SQL query, or a DataFrame that is passed to the Python API."""

    path: str | None = Field(default=None, description="The data file, relative to the config.")
    sheet: str | None = Field(default=None, description="A workbook's sheet. By default the first.")
    catalog: str | None = Field(default=None, description="The .sas7bcat file with a SAS file's value labels.")
    encoding: str | None = Field(default=None, description="Needed only for text not in UTF-8, UTF-16 or Windows-1252.")
    separator: str | None = Field(
        default=None, description="One character, or `tab`. By default found from the header."
    )
    decimal: Literal["point", "comma"] | None = Field(
        default=None, description="The decimal mark, needed where a column has only values like 1,200."
    )
    header: int | None = Field(
        default=None,
        ge=1,
        le=limits.ROWS_ABOVE_HEADER + 1,
        description="The row that holds the columns' names. By default found from the names in use.",
    )
    columns: list[str] = Field(default=[], description="The columns' names, for a file that has no header.")
    footer: int | None = Field(
        default=None, ge=0, description="How many rows at the end are totals or notes. Empty rows do not count."
    )
    footer_from: str | None = Field(
        default=None,
        min_length=1,
        description="The first cell of the footer, such as Total. A file without such a row is read to its end.",
    )
    hidden_rows: Literal["keep", "drop"] | None = Field(
        default=None, description="Whether a sheet's hidden and filtered rows count. Needed where it has any."
    )
    query: str | None = Field(default=None, description="One SELECT statement, sent read-only.")
    url_env: str | None = Field(default=None, description="The environment variable that holds the database's URL.")
    missing: list[str] = Field(default=[], description="Further marks for a missing value, in any column.")
    id: str | list[str] | None = Field(
        default=None,
        description="The column, or columns, that tell whose a row is. Where it repeats, errors are clustered on it.",
    )
    wide: WideSpec | None = None
    frequency: str | None = Field(default=None, description="The column that says how many cases a row stands for.")
    survey: SurveySpec | None = None
    imputation: str | None = Field(default=None, description="The column that numbers stacked, imputed copies.")
    saved_weight: Literal["ignore"] | None = Field(default=None, description="Turns off an SPSS file's case weight.")
    rows: str | None = Field(default=None, description="Who or what was studied, in the plural, such as participants.")
    variables: dict[str, VariableSpec] = Field(default={}, description="Labels, types and levels, by column.")
    exclude: dict[str, dict[str, Rule]] = Field(
        default={}, description="Rows that no model uses: each reason, with a rule as in `subset`."
    )
    label: str | None = Field(default=None, description="Which data this is, such as `Week 12`. Reports show it.")
    dated_by: str | None = Field(default=None, description="A column of dates. Reports show the latest.")
    expect: Expectations | None = None

    @property
    def max_ages(self) -> dict[str, int]:
        """In days, by column."""
        ages = self.expect.max_age_days if self.expect else None
        return {str(self.dated_by): ages} if isinstance(ages, int) else ages or {}

    @property
    def id_columns(self) -> list[str]:
        return list(dict.fromkeys([self.id] if isinstance(self.id, str) else self.id or []))

    @property
    def has_ids(self) -> bool:
        """In a wide file without an `id`, each row is one."""
        return bool(self.id or self.wide)

    def derived_key(self, variable: str) -> str | None:
        """Where a derived variable is declared. `Age: {from: age}` leaves `age` the file's column."""
        key = find(variable, self.variables)
        sources = self.variables[key].sources if key else []
        return key if sources and (key == variable or variable not in sources) else None

    def derived_sources(self, key: str) -> dict[str, str]:
        """Those of a variable's sources that are themselves derived, with their keys."""
        found: dict[str, str] = {}
        for name in self.variables[key].sources:
            if (other := self.derived_key(name)) and other != key:
                # Beside `age: {from: age, bands: ...}`, another recoding of age starts from the file's numbers too.
                is_recoded = self.variables[key].source and self.variables[other].source == other
                found |= {} if is_recoded else {name: other}
        return found

    @model_validator(mode="after")
    def _no_circle(self) -> Self:
        earlier = {key: self.derived_sources(key).values() for key in self.variables}
        depths: dict[str, int] = {}
        try:
            for key in TopologicalSorter(earlier).static_order():
                depths[key] = 1 + max((depths[other] for other in earlier[key]), default=0)
        except CycleError as error:
            circle = " from ".join(f"'{key}'" for key in reversed(error.args[1]))
            raise ValueError(f"derives its variables in a circle: {circle}. Make one of them from the file") from None
        if max(depths.values(), default=0) > limits.DERIVED_DEPTH:
            raise ValueError(f"derives more than {limits.DERIVED_DEPTH} variables in a chain, which is the limit")
        return self

    @model_validator(mode="after")
    def _has_dates_to_age(self) -> Self:
        if self.expect and isinstance(days := self.expect.max_age_days, int) and not self.dated_by:
            raise ValueError(
                f"needs `dated_by: COLUMN` beside its `expect`, or else `max_age_days: {{COLUMN: {days}}}`"
            )
        return self

    @field_validator("path", "catalog")
    @classmethod
    def _on_disk(cls, path: str | None) -> str | None:
        if path and "://" in path:
            raise ValueError("takes a file on this machine. Download it first or, for a database, use `query`")
        return path and os.path.expanduser(path)  # noqa: PTH111 (Path's would also respell the path)

    @field_validator("separator")
    @classmethod
    def _one_character(cls, separator: str | None) -> str | None:
        separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(separator or "", separator)
        if separator is not None and (len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0'):
            raise ValueError('must be `tab`, `space` or one character in quotes, such as ";"')
        return separator

    @field_validator("url_env")
    @classmethod
    def _a_name(cls, name: str | None) -> str | None:
        if name is not None and not name.isidentifier():
            raise ValueError("takes the name of an environment variable, such as DATABASE_URL, and not the URL itself")
        return name

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.path is not None and self.query is not None:
            raise ValueError("has both `path` and `query`. Keep `path` for a file, or `query` with `url_env`")
        if (self.query is None) != (self.url_env is None):
            raise ValueError("needs `query` and `url_env` together: the SQL, and the variable that holds the URL")
        for key in ("survey", "wide", "imputation"):
            if self.frequency and getattr(self, key):
                raise ValueError(f"cannot combine `frequency` with `{key}`. Keep one")
        if self.footer is not None and self.footer_from is not None:
            raise ValueError("has both `footer` and `footer_from`. Keep one")
        return self

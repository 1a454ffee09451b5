"""The config's `report` section."""

from typing import Literal, get_args

from pydantic import Field, field_validator

from catreport.config.manuscript import File
from catreport.config.section import Section
from catreport.config.spelling import repeated_name

SectionName = Literal[
    "summary",
    "descriptives",
    "methods",
    "contrasts",
    "tests",
    "means",
    "pairs",
    "slopes",
    "coefficients",
    "random",
    "predictions",
    "diagnostics",
    "coding",
    "equation",
]
TableKind = Literal[
    "missing",
    "descriptives",
    "numerics",
    "correlations",
    "tests",
    "coefficients",
    "thresholds",
    "random",
    "means",
    "risks",
    "probes",
    "pairs",
    "slopes",
    "slope_differences",
    "contrasts",
    "predictions",
    "collinearity",
    "changes",
    "complete_cases",
    "coding",
    "meanings",
    "lines",
]
FigureKind = Literal[
    "counts", "correlations", "coefficients", "means", "pairs", "slopes", "regions", "diagnostics", "random"
]


class Contents(Section):
    """What the report shows of a model, and in which order."""

    sections: list[SectionName] | None = Field(None, description="The sections to show, in order.")
    tables: list[TableKind] | None = Field(None, description="The kinds of table to show, in order.")
    figures: list[FigureKind] | None = Field(None, description="The kinds of figure to show, in order.")

    @field_validator("sections", "tables", "figures")
    @classmethod
    def _each_once(cls, names: list[str] | None) -> list[str] | None:
        if twin := repeated_name(names or ()):
            raise ValueError(f"'{twin}' is listed twice. Keep one.")
        return names


class ReportSpec(Contents):
    """What the report shows, and how."""

    subtitle: str | None = Field(None, description="A line below the title.")
    author: list[str] = Field([], description="A name, or a list of names, below the title.")
    introduction: File | None = Field(None, description="A Markdown file, which opens the report.")
    detail: Literal["short", "full"] = Field("short", description="The focal findings alone, or all that there is.")
    models: dict[str, Contents] = Field({}, description="Sections, tables and figures for single models, by name.")
    titles: dict[str, str] = Field({}, description="Titles by a table's or figure's key, such as `main.table.means`.")
    decimals: int = Field(2, ge=0, le=6, description="The least decimals of estimates and statistics.")
    stars: bool = Field(False, description="Mark p values in tables with asterisks.")
    paper: Literal["letter", "a4"] = "letter"
    templates: str | None = Field(None, description="A folder whose templates override the built-in ones.")

    @field_validator("author", mode="before")
    @classmethod
    def _one_or_several(cls, author: object) -> object:
        """A lone name may hold a comma."""
        return [author] if isinstance(author, str) else author

    def listed(self, model: str, what: Literal["sections", "tables", "figures"]) -> tuple[str, ...] | None:
        """A model's own choice, else the report's. The full report lists everything."""
        everything = get_args({"sections": SectionName, "tables": TableKind, "figures": FigureKind}[what])
        choices = [getattr(self.models.get(model), what, None), getattr(self, what)]
        choices += [everything] if self.detail == "full" else []
        return next((tuple(choice) for choice in choices if choice is not None), None)

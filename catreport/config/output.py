"""The config's `output` section."""

from typing import Literal

from pydantic import Field

from catreport.config.section import Section

Format = Literal["html", "pdf", "docx", "tex"]
FigureFormat = Literal["svg", "pdf", "png"]


class OutputSpec(Section):
    """Where the outputs go, and which are written."""

    dir: str | None = Field(None, description="Relative to the config. By default `reports/` and the config's name.")
    formats: list[Format] = Field(
        ["html", "pdf"], min_length=1, description="The formats of the report. Without Pango, by default html and docx."
    )
    figures: list[FigureFormat] = Field(["svg"], description="The formats of the files in `figures/`.")
    tables: bool = Field(False, description="Also write each table as CSV, in `tables/`.")
    history: int = Field(
        0,
        ge=0,
        description="Copy every build to `history/`, and keep this many. With 0: all that other data replaced.",
    )

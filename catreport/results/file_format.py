"""The whole of results.json."""

from typing import Literal, NotRequired, TypedDict

from catreport.results.comparison import Comparison
from catreport.results.described import Correlations, Descriptives
from catreport.results.model import ModelResults

FORMAT = 1


class Plugin(TypedDict):
    """Code beyond catreport's own that coded a factor of a fitted model."""

    kind: Literal["package", "file", "object"]
    name: str  # of the distribution, of the file without its folder, or of the scheme
    schemes: list[str]
    version: NotRequired[str]  # of a package
    sha256: NotRequired[str]  # of a file's bytes, or of the weights that an object gave


class Provenance(TypedDict):
    config_sha256: str
    data_sha256: dict[str, str]  # by dataset
    data_files: NotRequired[dict[str, str]]  # by dataset: the name of the file that --data put in place of the config's
    data_labels: NotRequired[dict[str, str]]  # by dataset
    data_dates: NotRequired[dict[str, str]]  # by dataset: the latest under `dated_by`, in this report's own rows
    versions: dict[str, str]  # "python", "catreport", "statsmodels" and the other packages, by their names
    plugins: NotRequired[list[Plugin]]
    date: str | None  # ISO 8601, from SOURCE_DATE_EPOCH; without that, none, so that outputs depend on inputs alone


class Results(TypedDict):
    format: int
    title: str | None
    group: dict[str, str]  # under `for_each`, the column and this report's value of it
    models: dict[str, ModelResults]
    comparisons: dict[str, Comparison]
    descriptives: NotRequired[dict[str, Descriptives]]  # the first release wrote neither of these
    correlations: NotRequired[dict[str, Correlations]]
    failed: dict[str, str]  # under --keep-going, each failed model, comparison or table, and why
    provenance: Provenance

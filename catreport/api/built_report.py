"""What `catreport.run` returns. It is read whole at once, so a later build into the same folder cannot alter it."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path

lazy from pandas import DataFrame

from catreport.api.data_frames import Tables, correlations_frame, descriptives_frame, steps_frame
from catreport.api.pieces import Figure, Passage, Quotation, Table
from catreport.api.shelves import Shelves
from catreport.errors import suggestion
from catreport.publish.folder_layout import INDEX_DATA, INDEX_PAGE, RESULTS
from catreport.publish.request import BuildResult
from catreport.publish.results_file import read_results
from catreport.results.file_format import Results
from catreport.results.model import ModelResults
from catreport.results.tables import Row

Shelving = Mapping[str, Callable[[Results], Shelves]]  # by group, or under ""


@dataclass(frozen=True, repr=False)
class Model(Tables):
    name: str
    results: ModelResults

    def __repr__(self) -> str:
        return f"<Model {self.name}: {self.results['formula']}, n = {self.results['n']:,}>"

    def _repr_html_(self) -> str:
        table = self.coefficients[["label", "estimate", "se", "ci_low", "ci_high", "p"]]
        return f"<p>{escape(repr(self)[1:-1])}</p>{table.to_html(index=False)}"

    def _keys(self) -> list[str]:
        return []

    def _models(self) -> Iterator[tuple[dict[str, str], Row]]:
        yield {}, self.results


@dataclass(frozen=True, repr=False)
class Report(Tables):
    """Its tables stack those of its models. Under `for_each` it has `groups`, and no models of its own."""

    _results: Results | None
    html: str | None = None  # report.html, or the index page, if HTML was asked for
    folder: Path | None = None  # None where nothing was kept
    files: list[Path] = field(default_factory=list)
    groups: dict[str, Report] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)  # each model, or each group, that was left out, and why
    _shelves: Shelves | None = field(default=None, compare=False)

    @property
    def results(self) -> Results:
        """The content of results.json."""
        return _unless_grouped(self._results, "results")

    @property
    def tables(self) -> Mapping[str, Table]:
        """By a manuscript's keys, such as "main.table.means"."""
        return _unless_grouped(self._shelves, "tables").tables()

    @property
    def figures(self) -> Mapping[str, Figure]:
        """By a manuscript's keys, such as "main.figure.means.arm"."""
        return _unless_grouped(self._shelves, "figures").figures()

    @property
    def paragraphs(self) -> Mapping[str, Passage]:
        """By section, such as "summary", or by model, such as "main.results"."""
        return _unless_grouped(self._shelves, "paragraphs").paragraphs()

    @property
    def quotations(self) -> Mapping[str, Quotation]:
        """By a manuscript's keys, such as "main.pair(arm: B - A).ci"."""
        return _unless_grouped(self._shelves, "quotations").quotations()

    def numbered(self, *keys: str) -> Report:
        """The same report, whose pieces number just these tables and figures, in this order."""
        return replace(self, _shelves=_unless_grouped(self._shelves, "numbered(...)").numbered(keys))

    @property
    def descriptives(self) -> DataFrame:
        """Table 1 and its like: a row for each variable, level and group."""
        return descriptives_frame(self._leading(), self._reports())

    @property
    def correlations(self) -> DataFrame:
        """The correlation tables: a row for each pair of variables."""
        return correlations_frame(self._leading(), self._reports())

    @property
    def steps(self) -> DataFrame:
        """The comparisons: a row for each test of a model against a smaller one."""
        return steps_frame(self._leading(), self._reports())

    @property
    def models(self) -> dict[str, Model]:
        return {name: Model(name, model) for name, model in self.results["models"].items()}

    def __getitem__(self, name: str) -> Model:
        if name not in self.models:
            raise KeyError(self.failed.get(name) or f"There is no model '{name}'. {suggestion(name, self.models)}")
        return self.models[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.models)

    def __repr__(self) -> str:
        content = f"{len(self.groups):,} groups" if self.groups else ", ".join(self.models)
        return f"<Report of {content}{f' in {self.folder}' if self.folder else ''}>"

    def _repr_html_(self) -> str | None:
        """In a frame, so that the report's style and the notebook's leave each other alone."""
        if self.html is None:
            return None
        # Within srcdoc, a link to "#table" would otherwise load the notebook's own page.
        page = escape(self.html.replace("<head>", '<head><base href="about:srcdoc">', 1))
        style = "width:100%;height:70vh;min-height:30em;border:1px solid #d9dde3;resize:vertical"
        return f'<iframe title="Report" sandbox="allow-same-origin" style="{style}" srcdoc="{page}"></iframe>'

    def _leading(self) -> list[str]:
        return ["group"] if self.groups else []

    def _reports(self) -> list[tuple[dict[str, str], Results]]:
        return [({"group": name}, each.results) for name, each in self.groups.items()] or [({}, self.results)]

    def _keys(self) -> list[str]:
        return [*self._leading(), "model"]

    def _models(self) -> Iterator[tuple[dict[str, str], Row]]:
        for where, results in self._reports():
            yield from (({**where, "model": name}, model) for name, model in results["models"].items())


def _unless_grouped[Value](value: Value | None, name: str) -> Value:
    if value is None:
        raise AttributeError(f"Under `for_each` each group has its own: use .groups[NAME].{name}.")
    return value


def report_of(result: BuildResult, kept: bool, shelving: Shelving) -> Report:
    """`kept` is false where the folder is about to go."""

    def read(folder: Path, names: list[str], group: str = "") -> Report:
        results = read_results(folder / RESULTS)
        page = (folder / "report.html").read_text(encoding="utf-8") if "report.html" in names else None
        failed, shelves = result.reasons.get(group, {}), shelving[group](results)
        return Report(results, page, *place(folder, names), failed=failed, _shelves=shelves)

    def place(folder: Path, names: list[str]) -> tuple[Path | None, list[Path]]:
        return (folder, [folder / name for name in names]) if kept else (None, [])

    if INDEX_DATA not in result.files:
        return read(result.folder, result.files)
    inside: dict[str, list[str]] = {}
    for top, _, name in (name.partition("/") for name in result.files):
        inside.setdefault(top, []).append(name)
    entries = json.loads((result.folder / INDEX_DATA).read_bytes())["groups"]
    return Report(
        None,
        (result.folder / INDEX_PAGE).read_text(encoding="utf-8"),
        *place(result.folder, result.files),
        groups={
            entry["group"]: read(result.folder / entry["folder"], inside[entry["folder"]], entry["group"])
            for entry in entries
            if entry["status"] != "failed"
        },
        failed={group: "\n".join(dict.fromkeys(why.values())) for group, why in result.reasons.items() if why},
    )

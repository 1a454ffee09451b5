"""What `catreport.run` returns. It is read whole at once, so a later build into the same folder cannot alter it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from catreport.api.data_frames import Tables
from catreport.errors import suggestion
from catreport.publish.folder_layout import INDEX_DATA, INDEX_PAGE, RESULTS
from catreport.publish.request import BuildResult
from catreport.publish.results_file import read_results
from catreport.results.file_format import Results
from catreport.results.model import ModelResults
from catreport.results.tables import Row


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

    @property
    def results(self) -> Results:
        """The content of results.json."""
        if self._results is None:
            raise AttributeError("Under `for_each` each group has its own results: use .groups[NAME].results.")
        return self._results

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

    def _keys(self) -> list[str]:
        return ["group", "model"] if self.groups else ["model"]

    def _models(self) -> Iterator[tuple[dict[str, str], Row]]:
        for group, report in self.groups.items():
            yield from (({"group": group, **where}, model) for where, model in report._models())
        if not self.groups:
            yield from (({"model": name}, model) for name, model in self.results["models"].items())


def report_of(result: BuildResult, kept: bool) -> Report:
    """`kept` is false where the folder is about to go."""

    def read(folder: Path, names: list[str], group: str = "") -> Report:
        results = read_results(folder / RESULTS)
        page = (folder / "report.html").read_text(encoding="utf-8") if "report.html" in names else None
        return Report(results, page, *place(folder, names), failed=result.reasons.get(group, {}))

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

"""The report's sections, in order, from the results."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from markupsafe import Markup

from catreport.claims.orientation import facing_references
from catreport.config.schema import Config
from catreport.document.blocks import Block, Figure, Finding, Listing, Paragraph, Table, Use
from catreport.document.figures.catalogue import model_figures
from catreport.document.sections import appendix, cautions, comparisons, descriptives, diagnostics, methods, overview
from catreport.document.sections.described_tables import DescribedTables
from catreport.document.sections.earlier_steps import can_stand_in, is_silent, shortened, without_foreseen
from catreport.document.sections.fit_rows import is_hierarchy
from catreport.document.sections.model_results import ResultsWriter
from catreport.document.sections.model_view import ModelView, headed, model_names, paragraph
from catreport.errors import InputError, Problem, suggestion
from catreport.results.file_format import Results
from catreport.results.plots import Plots
from catreport.wording.sentences import Wording
from catreport.wording.text import Run

Sections = dict[str, list[Block]]


class Report:
    """`sections` has all but the analysis, which depends on what is printed. One with nothing to show is empty."""

    def __init__(
        self,
        results: Results,
        plots: dict[str, Plots],
        config: Config,
        wording: Wording,
        mentioned: Collection[str] = (),
    ) -> None:
        self.results, self.config, self.wording = results, config, wording
        self.mentioned = {*mentioned, *config.report.titles}
        # A model keeps its number when another fails.
        self.numbers = {
            name: number if len(config.models) > 1 else None for number, name in enumerate(config.models, 1)
        }
        self.views = []
        for name, model in results["models"].items():
            facing, thorough = facing_references(model), config.report.listed(name, "sections") is not None
            figures = model_figures(name, facing, plots[name], wording, thorough)
            told = without_foreseen(name, facing, results)
            self.views.append(ModelView(name, self.numbers[name], told, figures, wording, config, self.mentioned))
        self.views = shortened(self.views, results["comparisons"].values())
        self.sides = {
            name: [
                ModelView(model, self.numbers[model], fit, {}, wording, config) for model, fit in each["models"].items()
            ]
            for name, each in results["comparisons"].items()
        }
        called = {name: _called(wording, number) for name, number in self.numbers.items()}
        self.tables = DescribedTables(results, config, called, wording)
        compared = [*comparisons.findings(results["comparisons"][name], sides) for name, sides in self.sides.items()]
        self.findings = [*overview.findings(self.views), *compared]
        self.accounts: Sections = {}  # the results of each model and comparison
        self.sections = {
            "summary": _summary(results, self.findings, self.numbers, config, wording),
            "data": self._headed("data", descriptives.section(self.views, self.tables)),
            "results": self._headed("results", self._results()),
            "diagnostics": self._headed("diagnostics", diagnostics.section(self.views)),
            "appendix": self._headed("appendix", self._appendix()),
        }

    def with_methods(self, uses: Collection[Use], of_all: bool) -> Sections:
        """Every section. Unless it is `of_all` models, the data and the analysis cover those that are used."""
        used = {use.model for use in uses}
        views = self.views if of_all or not used else [view for view in self.views if view.name in used]
        analysis = methods.section(views, uses, self.results["provenance"])
        data = self.sections["data"]
        if views != self.views:
            data = self._headed("data", descriptives.section(views, self.tables))
        return self.sections | {"data": data, "analysis": self._headed("analysis", analysis)}

    def _headed(self, name: str, body: list[Block]) -> list[Block]:
        heading = self.wording.phrase("overview.heading", part=name)
        return _finished(headed(heading, 1, body), self.config.report.titles, self.wording)

    def _appendix(self) -> list[Block]:
        provenance = self.results["provenance"]
        said = [self.wording.phrase("appendix.provenance", provenance=provenance)]
        said += [self.wording.phrase("appendix.plugin", plugin=each) for each in provenance.get("plugins", [])]
        stamped = any(view.in_appendix for view in self.views) or provenance["date"]
        stamp = headed(self.wording.phrase("appendix.provenance_heading"), 2, paragraph(*said, style="flush"))
        return [*(appendix.section(self.views) if self.views else []), *(stamp if stamped else [])]

    def _results(self) -> list[Block]:
        """The test of a step comes before what the models found. Other comparisons follow them."""
        compared, writer = self.results["comparisons"], ResultsWriter(self.views)
        before = {
            name: next(model for model in self.config.models if model in each["models"])
            for name, each in compared.items()
            if is_hierarchy(each)
        }
        blocks: list[Block] = []
        for model in self.config.models:
            blocks += [*self._comparison(name) for name in before if before[name] == model]
            blocks += self._model(model, writer)
        return [*blocks, *(*self._comparison(name) for name in self.config.comparisons if name not in before)]

    def _failure(self, name: str) -> list[Block]:
        reason = self.results["failed"].get(name)
        return paragraph(self.wording.phrase("overview.failure", reason=reason), style="caution") if reason else []

    def _model(self, name: str, writer: ResultsWriter) -> list[Block]:
        view = next((view for view in self.views if view.name == name), None)
        if is_silent(view):
            return []
        body, called = writer.of(view) if view else self._failure(name), _called(self.wording, self.numbers[name])
        self.accounts[name] = body
        title, name = self.config.models[name].title, self._readable(view) if view else name
        heading = self.wording.phrase("overview.model", name=name, title=title, called=called)
        return headed(heading, 2, body) if heading else body

    def _readable(self, view: ModelView) -> str:
        """Under `outcomes`, a model's name ends in its outcome's column, whose label says it better."""
        outcome = view.model["outcome"]
        stem = view.name.removesuffix(f"_{outcome['column']}")
        if stem == view.name or outcome["label"] == outcome["column"]:
            return view.name
        is_shared = all(each.name.startswith(f"{stem}_") for each in self.views)
        return outcome["label"] if is_shared else f"{stem}_{outcome['label']}"

    def _comparison(self, name: str) -> list[Block]:
        body = self._failure(name)
        if comparison := self.results["comparisons"].get(name):
            own = [view for view in self.views if view.name in comparison["models"]]
            whole = any(can_stand_in(comparison, view) for view in own)
            silent = [view for view in own if is_silent(view) and is_hierarchy(comparison)]
            warnings = [*cautions.caution(view, named=True) for view in silent]
            body = comparisons.section(name, comparison, self.sides[name], self.mentioned, whole, warnings)
        self.accounts[name] = body
        title = self.config.comparisons[name].title
        return headed(self.wording.phrase("overview.comparison", name=name, title=title), 2, body)


def uses_in(blocks: Iterable[Block]) -> set[Use]:
    return {use for block in blocks if isinstance(block, Paragraph | Listing | Table | Figure) for use in block.uses}


def _called(wording: Wording, number: int | None) -> Markup:
    return model_names(wording, [number]) if number else Markup()


def _summary(
    results: Results, findings: list[Finding], numbers: Mapping[str, int | None], config: Config, wording: Wording
) -> list[Block]:
    group = paragraph(wording.phrase("overview.group", group=results["group"]), style="flush")
    tables = {name for _, name in config.tables}
    failed = [
        wording.phrase("described.failed", name=name)
        if name in tables
        else wording.phrase(
            "overview.failed", name=name, called=_called(wording, numbers.get(name)), model=name in numbers
        )
        for name in results["failed"]
    ]
    return [*group, *paragraph(*failed, style="caution"), *(*overview.paragraphs(each) for each in findings)]


def check_titles(titles: Mapping[str, str], blocks: Iterable[Block], partial: bool) -> None:
    """A title for nothing is a typo, unless a failure or a group's own data took its table away."""
    known = [block.key for block in blocks if isinstance(block, Table | Figure)]
    problems = [
        Problem(f"The report has no table or figure '{key}'. {suggestion(key, known)}", ("report", "titles", key))
        for key in titles
        if key not in known and not partial
    ]
    if problems:
        raise InputError(*problems)


def _finished(blocks: list[Block], titles: Mapping[str, str], wording: Wording) -> list[Block]:
    """With the user's titles, and with a mention of any table or figure that a user's own sentence left out."""
    finished: list[Block] = []
    mentioned = {run.target for block in blocks if isinstance(block, Paragraph) for run in block.text}
    for block in blocks:
        if isinstance(block, Table | Figure):
            if block.key not in mentioned:
                finished += paragraph(wording.phrase("overview.see", key=block.key))
            block = replace(block, title=(Run(titles[block.key]),)) if block.key in titles else block
        finished.append(block)
    return finished

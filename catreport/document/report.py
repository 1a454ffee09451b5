"""The report's sections, in order, from the results."""

from collections.abc import Mapping
from dataclasses import replace

from markupsafe import Markup

from catreport.config.schema import Config
from catreport.document.blocks import Block, Figure, Paragraph, Table
from catreport.document.figures.catalogue import model_figures
from catreport.document.sections import appendix, comparisons, descriptives, diagnostics, methods, overview
from catreport.document.sections.model_results import ResultsWriter
from catreport.document.sections.model_view import ModelView, headed, model_names, paragraph
from catreport.errors import InputError, Problem, suggestion
from catreport.results.file_format import Results
from catreport.results.plots import Plots
from catreport.wording.sentences import Wording
from catreport.wording.text import Run


def build_sections(
    results: Results, plots: dict[str, Plots], config: Config, wording: Wording
) -> dict[str, list[Block]]:
    """Summary, data, analysis, results, diagnostics and appendix. A section with nothing to show is empty."""
    # A model keeps its number when another fails.
    numbers = {name: number if len(config.models) > 1 else None for number, name in enumerate(config.models, 1)}
    views = [
        ModelView(name, numbers[name], model, model_figures(name, model, plots[name], wording), wording, config)
        for name, model in results["models"].items()
    ]
    provenance = paragraph(wording.phrase("appendix.provenance", provenance=results["provenance"]), style="flush")
    bodies = {
        "data": descriptives.section(views),
        "analysis": methods.section(views, results["provenance"]["versions"], bool(results["comparisons"])),
        "results": _results(results, views, numbers, config, wording),
        "diagnostics": diagnostics.section(views),
        "appendix": [
            *(appendix.section(views) if views else []),
            *headed(wording.phrase("appendix.provenance_heading"), 2, provenance),
        ],
    }
    sections = {"summary": _summary(results, views, numbers, wording)}
    sections |= {name: headed(wording.phrase("overview.heading", part=name), 1, body) for name, body in bodies.items()}
    _check_titles(config.report.titles, sections, bool(results["failed"] or results["group"]))
    return {name: _finished(blocks, config.report.titles, wording) for name, blocks in sections.items()}


def _called(wording: Wording, number: int | None) -> Markup:
    return model_names(wording, [number]) if number else Markup()


def _summary(
    results: Results, views: list[ModelView], numbers: Mapping[str, int | None], wording: Wording
) -> list[Block]:
    group = paragraph(wording.phrase("overview.group", group=results["group"]), style="flush")
    failed = [
        wording.phrase("overview.failed", name=name, called=_called(wording, numbers.get(name)), model=name in numbers)
        for name in results["failed"]
    ]
    return [*group, *paragraph(*failed, style="caution"), *overview.summary(views)]


def _results(
    results: Results, views: list[ModelView], numbers: Mapping[str, int | None], config: Config, wording: Wording
) -> list[Block]:
    def failure(name: str) -> list[Block]:
        return paragraph(wording.phrase("overview.failure", reason=results["failed"][name]), style="caution")

    blocks, findings, by_name = [], ResultsWriter(), {view.name: view for view in views}
    for name, spec in config.models.items():
        body = findings.of(by_name[name]) if name in by_name else failure(name)
        heading = wording.phrase("overview.model", name=name, title=spec.title, called=_called(wording, numbers[name]))
        blocks += headed(heading, 2, body) if heading else body
    for name, asked in config.comparisons.items():
        if comparison := results["comparisons"].get(name):
            models = comparison["models"].items()
            sides = [ModelView(model, numbers[model], fit, {}, wording, config) for model, fit in models]
            body = comparisons.section(name, comparison, sides)
        else:
            body = failure(name)
        blocks += headed(wording.phrase("overview.comparison", name=name, title=asked.title), 2, body)
    return blocks


def _check_titles(titles: Mapping[str, str], sections: Mapping[str, list[Block]], partial: bool) -> None:
    """A title for nothing is a typo, unless a failure or a group's own data took its table away."""
    known = [block.key for blocks in sections.values() for block in blocks if isinstance(block, Table | Figure)]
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

"""From numbers to one report's files. Whoever did the fitting, this runs where the templates and fonts are."""

from collections.abc import Iterator
from importlib import import_module

from catreport.document.blocks import Document
from catreport.publish.blas_threads import one_thread
from catreport.publish.folder_layout import RESULTS
from catreport.publish.results_file import encode
from catreport.publish.style import Style, wording_of
from catreport.publish.synopsis import Synopsis, synopsis_of
from catreport.render.outputs import render, side_files
from catreport.results.file_format import Results
from catreport.results.plots import Plots
lazy from catreport.document.assemble import assemble
lazy from catreport.render.png import Mapper
lazy from catreport.wording.meanings import explain


def write_report(
    results: Results, plots: dict[str, Plots], style: Style, each: Mapper
) -> tuple[dict[str, bytes], Synopsis]:
    wording, output = wording_of(style), style.config.output
    with one_thread():
        for models in (results["models"], *(comparison["models"] for comparison in results["comparisons"].values())):
            models.update({name: explain(wording, model) for name, model in models.items()})
        files = {RESULTS: encode(results)}
        document = assemble(results, plots, style.config, wording, style.folder)
        for name in style.formats:
            files |= render(document, name, style.overrides, each)
        files |= side_files(document, output.figures, output.tables, each)
        return files, synopsis_of(results, document)


def warm_up(style: Style) -> Iterator[None]:
    """Compiles the templates in small steps, for a process that would otherwise only wait."""
    import_module("catreport.document.assemble")
    if "html" in style.formats and not style.overrides:
        render(Document("", ()), "html", None)
    yield from wording_of(style).warm_up()


def warm_up_fully(style: Style) -> None:
    for _ in warm_up(style):
        pass

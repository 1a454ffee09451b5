"""Which formats a build writes, and in which process."""

from typing import get_args

from catreport.config.output import Format, OutputSpec
from catreport.config.schema import Config
from catreport.errors import InputError, suggestion
from catreport.publish.executors import Executor, InProcess, LocalProcesses
from catreport.publish.request import BuildRequest
from catreport.render.outputs import has_pango, needs_pango, require
lazy from catreport.render.printer import pango_advice
lazy from catreport.render.rasterizing import has_a_font


def printer_for(request: BuildRequest, config: Config) -> Executor:
    """Where a lone report is written. WeasyPrint is slow to load, so a worker does that while the data are read."""
    prints = needs_pango(_asked(request, config.output) or config.output.formats, config.output.figures)
    if request.jobs == 1 or config.for_each or not prints:
        return InProcess()
    printer = LocalProcesses(1)
    printer.submit(has_pango)
    return printer


def chosen_formats(request: BuildRequest, output: OutputSpec, printer: Executor) -> tuple[tuple[str, ...], str | None]:
    """Those that were asked for, or else those that this computer can write, with a notice if the PDF is missing."""
    notice = None
    if (asked := _asked(request, output)) is not None:
        formats = _known(asked)
    elif printer.submit(has_pango).result():
        formats = tuple(output.formats)
    else:
        formats = ("html", "docx") if has_a_font() else ("html",)
        written = "HTML and Word" if "docx" in formats else "HTML alone, as Word's figures need a font too"
        notice = (
            f"There is no PDF, as the Pango library could not be loaded. The report is in {written}.\n"
            f"{pango_advice()}\nOr do without, and without this warning: --format {','.join(formats)}"
        )
    printer.submit(require, formats, output.figures).result()
    return formats, notice


def _asked(request: BuildRequest, output: OutputSpec) -> tuple[str, ...] | None:
    if request.formats is not None:
        return request.formats
    if "formats" in output.model_fields_set:
        return tuple(output.formats)
    return ("html",) if request.watcher else None  # a PDF takes many times as long


def _known(formats: tuple[str, ...]) -> tuple[str, ...]:
    known = get_args(Format)
    for name in formats or [""]:
        if name not in known:
            raise InputError(f"There is no format '{name}'. {suggestion(name, known)}")
    return tuple(dict.fromkeys(formats))

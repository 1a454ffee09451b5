"""Which formats a build writes."""

from typing import get_args

from catreport.config.output import Format, OutputSpec
from catreport.errors import InputError, suggestion
from catreport.publish.request import BuildRequest
from catreport.render.outputs import has_pango, require
lazy from catreport.render.printer import pango_advice
lazy from catreport.render.rasterizing import has_a_font


def chosen_formats(request: BuildRequest, output: OutputSpec) -> tuple[tuple[str, ...], str | None]:
    """Those that were asked for, or else those that this computer can write, with a notice if the PDF is missing."""
    notice = None
    if request.formats is not None:
        formats = _known(request.formats)
    elif "formats" in output.model_fields_set:
        formats = _known(tuple(output.formats))
    elif request.watcher:
        formats = ("html",)  # a PDF takes many times as long
    elif has_pango():
        formats = tuple(output.formats)
    else:
        formats = ("html", "docx") if has_a_font() else ("html",)
        written = "HTML and Word" if "docx" in formats else "HTML alone, as Word's figures need a font too"
        notice = (
            f"There is no PDF, as the Pango library could not be loaded. The report is in {written}.\n"
            f"{pango_advice()}\nOr do without, and without this warning: --format {','.join(formats)}"
        )
    require(formats, output.figures)
    return formats, notice


def _known(formats: tuple[str, ...]) -> tuple[str, ...]:
    known = get_args(Format)
    for name in formats or [""]:
        if name not in known:
            raise InputError(f"There is no format '{name}'. {suggestion(name, known)}")
    return tuple(dict.fromkeys(formats))

"""WeasyPrint, made to fetch nothing, to hide no failure and to give the same bytes every time."""

import io
import logging
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from types import ModuleType
from typing import Any

from catreport.errors import InputError
from catreport.render.dating import fixed_date
from catreport.render.fonts import refuse_missing

INSTALL = {
    "darwin": "brew install pango",
    "win32": "pacman -S mingw-w64-ucrt-x86_64-pango (in the UCRT64 shell of MSYS2, from msys2.org)",
}
INSTALL_ON_LINUX = (
    "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-liberation "
    "(Debian, Ubuntu), or sudo dnf install pango liberation-fonts (Fedora)"
)
# Homebrew's on Apple silicon, which Python does not search by itself, and then those that it does.
MAC_LIBRARIES = ("/opt/homebrew/lib", "/usr/local/lib", "/usr/lib")

# The logger and the environment belong to the whole process.
ONE_AT_A_TIME = threading.Lock()


def pango_advice() -> str:
    return f"Install Pango with: {INSTALL.get(sys.platform, INSTALL_ON_LINUX)}"


def load_weasyprint() -> ModuleType:
    if sys.platform == "darwin":  # ctypes, which finds WeasyPrint's libraries, reads this at each search
        folders = [*os.environ.get("DYLD_FALLBACK_LIBRARY_PATH", "~/lib").split(":"), *MAC_LIBRARIES]
        os.environ["DYLD_FALLBACK_LIBRARY_PATH"] = ":".join(dict.fromkeys(map(os.path.expanduser, folders)))
    try:
        with redirect_stdout(io.StringIO()):  # it prints advice of its own
            import weasyprint
    except OSError as error:
        raise InputError(
            "PDF, and the PDF figures of LaTeX, need the Pango library, which could not be loaded. "
            f"{pango_advice()}\nOr do without: --format html (or --format html,docx)."
        ) from error
    module: ModuleType = weasyprint
    return module


class Printer(logging.Handler):
    """Lays out pages with one set of fonts, and hears what WeasyPrint would only log."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.weasyprint = load_weasyprint()
        self.fonts = self.weasyprint.text.fonts.FontConfiguration()
        self.missing: set[str] = set()
        self.failures: dict[str, None] = {}

    def lay_out(self, html: str) -> Any:
        fetcher = self.weasyprint.URLFetcher(allowed_protocols={"data"})
        return self.weasyprint.HTML(string=html, url_fetcher=fetcher).render(font_config=self.fonts)

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith(".notdef") and isinstance(record.args, tuple):
            self.missing.add(str(record.args[0]))
        elif record.levelno >= logging.ERROR:
            self.failures[record.getMessage()[:300]] = None


@contextmanager
def printing() -> Iterator[Printer]:
    printer, logger = Printer(), logging.getLogger("weasyprint")
    with ONE_AT_A_TIME, fixed_date():
        logger.addHandler(printer)
        try:
            yield printer
        finally:
            logger.removeHandler(printer)
    if printer.failures:
        raise InputError(
            *(f"The PDF could not be drawn in full. {failure}" for failure in printer.failures),
            "The PDF renderer opens no URL or file: in a template, embed an image or font as a data: URL.",
        )
    refuse_missing(printer.missing)

"""Spares a worker the greater part of scipy and statsmodels, which they import and we never call."""

import sys

# Not pandas or pyarrow: their compiled modules need their imports done at once, and in order.
LIBRARIES = frozenset({"statsmodels", "scipy", "numpy"})
# Python asks about imports that are marked `lazy` too, and these packages rely on their marks.
MARKING = sys.stdlib_module_names | {"catreport"}
# All that these import is about to be used, and is best loaded while the data are being read.
FITTING = ("catreport.fit.", "catreport.inference.")


def defer_imports() -> None:
    """For the rest of the process, so only for one that runs no code of the user's."""
    sys.modules["polars"] = None  # type: ignore[assignment]  # statsmodels would load it, if it is installed, in 0.3 s
    sys.set_lazy_imports_filter(_may_wait)
    sys.set_lazy_imports("all")


def _may_wait(importer: str | None, imported: str, names: tuple[str, ...] | None) -> bool:
    if importer is None or importer.startswith(FITTING):
        return False
    package = importer.partition(".")[0]
    return package in LIBRARIES or package in MARKING

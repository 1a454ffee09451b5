"""What a reader is asked for, and what it gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import pyarrow as pa

from catreport.config.spelling import fold, in_yaml, tidy
from catreport.data.sample import Integers
from catreport.errors import InputError, KeyPath, ProblemCollector, refusal, suggestion

Decimal = Literal["point", "comma"]

MISSING_AMONG_NUMBERS = (".", "NA", "NaN", "N/A", "#N/A", "NULL")


def numbers_copies(column: str) -> bool:
    """As mice, SPSS and Stata name that column."""
    return column in (".imp", "Imputation_", "_mi_m")


class NoData(InputError):
    """The source holds nothing, not even a header."""


class HiddenRows(InputError):
    """A sheet hides rows, and the config does not say whether they count."""


class SavedWeight(InputError):
    """SPSS weights the cases, and the config does not say by which kind of weight."""

    column = ""


class TotalsRow(InputError):
    """One of the last rows looks like a summary of the others."""

    footer = 1  # the value that would leave it out


@dataclass(frozen=True)
class RawColumn:
    """Cells as the file has them: text or numbers, with nulls for what the file itself marks as missing."""

    cells: pa.ChunkedArray
    label: str | None = None
    value_labels: Mapping[str, str] = field(default_factory=dict)
    order: tuple[str, ...] = ()  # the file's own list of the values
    ordered: bool = False  # which the file marks as running from low to high
    dates: bool = False  # numbers that the file formats as dates
    decimal: Decimal | None = None  # where the file's format leaves no doubt


@dataclass(frozen=True)
class RawTable:
    positions: Mapping[str, int]  # each name that was asked for, to its place in the header
    columns: dict[int, RawColumn]  # by place
    rows: Integers  # as the source's own program numbers them; wholly empty rows are left out
    dots_may_group: bool = False  # the file's conventions allow 1.200 to mean 1200
    has_nulls: bool = False  # the source has its own way to say that a value is missing, and so no need of NA
    hidden: int = 0  # rows that the workbook hides, and that are left out
    headerless: bool = False  # the names take no row, so the first case is row 1


@dataclass(frozen=True)
class Request:
    """The columns that a config names, each with a key that names it. With no `columns`, all are read."""

    columns: Mapping[str, KeyPath] = field(default_factory=dict)
    mentioned: Mapping[str, KeyPath] = field(default_factory=dict)  # these must exist, but are not read
    source: str = "the data"
    weights_settled: bool = True  # so that one which the file was saved with need not be asked about
    also: Callable[[str], bool] | None = None  # tells by their names which further columns to read

    def find(self, header: Sequence[str], advice: str = "") -> tuple[dict[str, int], list[int]]:
        """Where each name stands in the header, and the places to read."""
        names = [tidy(name) for name in header]
        by_fold: dict[str, list[int]] = {}
        for place, name in enumerate(names):
            by_fold.setdefault(fold(name), []).append(place)
        columns = self.columns or {name: () for name in names if name and names.count(name) == 1}
        findings = ProblemCollector()
        positions = {}
        for typed, at in {**self.mentioned, **columns}.items():
            alike = by_fold.get(fold(typed), []) if tidy(typed) else []
            places = [place for place in alike if names[place] == tidy(typed)] or alike
            if not places:
                choices = suggestion(typed, filter(None, names))
                use = ", which `compute` needs" if at[2::2] == ("variables", "compute") else ""
                findings.add(f"There is no column '{typed}' in {self.source}{use}. {choices}{advice}", *at)
            elif len(places) > 1 and typed in columns:
                which = " and ".join(f"'{names[place]}' (column {place + 1})" for place in places[:2])
                findings.add(f"In {self.source}, '{typed}' could be either of {which}. Rename one there.", *at)
            else:
                positions[typed] = places[0]
        findings.raise_any()
        further = {name: place for place, name in enumerate(names) if self.also and self.also(name)}
        positions = further | positions
        places = sorted({positions[typed] for typed in (*columns, *further)})
        if stacking := [name for place, name in enumerate(names) if numbers_copies(name) and place not in places]:
            raise refusal(
                f"In {self.source}, '{stacking[0]}' numbers imputed copies, so each case would count several times. "
                f"Add `imputation: {in_yaml(stacking[0])}` to the dataset or, to analyse one copy, name it in `subset`."
            )
        return positions, places

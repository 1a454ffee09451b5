"""A column of dates, as numbers of days."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from catreport.config.date_spelling import TIME, DateOrder, readings
from catreport.data.cell_values import Cells, Mask
from catreport.data.column import Place
from catreport.data.sample import Floats
from catreport.errors import Problem

TELLING_ROWS = 100


def without_times(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Timestamps count by their day, and as days they have far fewer values to type. Other cells stay as they are."""
    some = [text for text in cells[:TELLING_ROWS].to_pylist() if text] if cells.type == pa.string() else []
    if 2 * sum(":" in text and any(readings(text)) for text in some) > len(some):
        return pc.replace_substring_regex(cells, TIME, "")
    return cells


def days_of(
    cells: Cells, missing: Mask, order: DateOrder | None, place: Place, where: Callable[[Mask], tuple[str, str]]
) -> Floats | Problem:
    """Whether the day or the month comes first is settled on the whole column."""
    texts = pc.replace_substring_regex(cells.values.cast(pa.string()).fill_null(""), TIME, "")
    spellings = pc.unique(texts)
    both = [[each.toordinal() if each else np.nan for each in readings(text)] for text in spellings.to_pylist()]
    by_order = np.where(missing, np.nan, np.array(both, float)[np.asarray(pc.index_in(texts, spellings))].T)
    unread = np.isnan(by_order) & ~missing
    best = int(order == "month_first") if order else int(np.argmin([cells.count(each) for each in unread]))
    if unread[best].any():
        value, words = where(unread[best])
        if any(readings(value)):
            first = ("day", "month")[best]
            return place.problem(f"{words}, which is no date with the {first} first, as the others are read. Mend it.")
        return place.problem(
            f"{words}, which is no date with a day, a month and a year of four digits. Mend the value or, if it marks "
            "a missing one, add it to the variable's `missing`."
        )
    if not order and not unread.any() and (differing := (by_order[0] != by_order[1]) & ~missing).any():
        return place.problem(
            f"{where(differing)[1]}, which reads two ways. Add {place.line('date_order: day_first')} to the dataset, "
            "or `month_first` there."
        )
    return cells.by_row(by_order[best])

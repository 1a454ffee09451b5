"""R's write.table starts each row with a name, and gives that column none. So its header is one field short."""

import re
from itertools import pairwise

from catreport.data.readers.column_habits import is_number
from catreport.data.readers.text_grid import Grid

NAMES_A_ROW = re.compile(
    r"(?i)(^|[\W_])(id|no|nr|obs|trial|index)$|^(subj|participant|patient|respondent|person|case|name|row)"
)
QUOTED_NAME_THEN_NUMBER = re.compile(r'"[^"]+"(.*[^\w"])?(?<=[,;|\s])(-?[\d.,]+|NA)([,;|\s]|$)')


def has_row_names(header: list[str], sample: Grid, lines: list[str]) -> bool:
    """`lines` are the header's and the next. A header that lacks its last name must not be taken for R's."""
    longer = [row for row in sample if len(row) == len(header) + 1]
    names = [row[0].strip() for row in longer]
    if 2 * len(longer) <= len(sample) or not header or not header[0].strip() or not header[-1].strip():
        return False
    if len(set(names) - {""}) < len(names) or any(is_number(name) and not _is_index(name, names) for name in names):
        return False
    quoted = all(line.startswith('"') for line in lines)
    if quoted and names[0].isdecimal() and QUOTED_NAME_THEN_NUMBER.match(lines[-1]):  # only R quotes just that number
        return any(row[-1].strip() for row in longer) or not NAMES_A_ROW.search(header[0])
    if not any(row[-1].strip() for row in longer):  # a trailing separator
        return False
    # The first column may well have its name, unless the second one is the id.
    if NAMES_A_ROW.search(header[0]) and len({row[1] for row in longer}) < len(longer):
        return quoted and not any(map(is_number, names))
    numbers = [int(name) for name in names if name.isdecimal()]
    return not numbers or (numbers[0] == 1 and all(low < high for low, high in pairwise(numbers)))


def _is_index(name: str, names: list[str]) -> bool:
    """R numbers a row that was drawn twice as 7 and 7.1."""
    return name.isdecimal() or name.partition(".")[0] in names

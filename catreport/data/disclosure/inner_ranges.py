"""What stands in for a number's range."""

import numpy as np

from catreport.data.cell_values import Mask
from catreport.data.sample import Numeric, Sample


def inner_range(sample: Sample, name: str, rows: Mask | None = None) -> tuple[float, float] | None:
    """Of the values that were observed, and not imputed, in the file's units."""
    variable, rule = sample.one_copy.variables[name], sample.headcount_rule
    assert rule and isinstance(variable, Numeric)
    rows = np.ones(len(variable.values), bool) if rows is None else rows
    rows = rows & ~sample.gaps[name] if name in sample.gaps else rows
    return rule.at(rows).inner_range(variable.in_file[rows])

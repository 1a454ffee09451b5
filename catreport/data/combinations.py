"""Numbers for the combinations of several columns' codes, and the rows that share one."""

from collections.abc import Sequence

import numpy as np

from catreport.data.sample import Integers


def combined(codes: Sequence[Integers]) -> Integers:
    """A number from 0 for each combination that occurs, in the order of the codes. A missing −1 is a code too."""
    result: Integers = np.zeros(len(codes[0]), np.intp)
    for each in codes:
        result = result * (int(each.max()) + 2) + each + 1
        if result.max() < 4 * len(result):
            result = (np.cumsum(np.bincount(result) > 0) - 1)[result]
        else:
            result = np.unique(result, return_inverse=True)[1]
    return result


def rows_by_code(codes: Integers, count: int = 0) -> list[Integers]:
    """The rows that have each code from 0, in their own order, for at least `count` codes. None may be missing."""
    return np.split(np.argsort(codes, kind="stable"), np.bincount(codes, minlength=count).cumsum()[:-1])

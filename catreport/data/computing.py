"""The values of `compute`."""

from collections.abc import Mapping
from datetime import date

import numpy as np

from catreport import limits
from catreport.config.date_spelling import position
from catreport.config.expression import COMPARISONS, Operation, parse_expression
from catreport.data.column import Column, Place, any_missing
from catreport.data.sample import Floats, Integers
from catreport.errors import InputError

OPERATIONS: dict[str, np.ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
    "negative": np.negative,
    "abs": np.abs,
    "exp": np.exp,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sqrt": np.sqrt,
}


def computed(expression: str, sources: Mapping[str, Column], place: Place, rows: Integers) -> Floats:
    """NaN where any source is missing."""
    known = ~any_missing(sources.values())
    _check_dates(expression, sources, place)
    stack: list[Floats] = []
    for step in parse_expression(expression):
        if isinstance(step, Operation):
            operands = [stack.pop() for _ in range(step.operands)][::-1]
            with np.errstate(all="ignore"):
                stack.append(OPERATIONS[step.sign](*operands).astype(float, copy=False))
            if (wrong := known & ~(np.abs(stack[-1]) <= limits.MAGNITUDE)).any():
                first = int(wrong.argmax())
                fault = _fault(step.sign, [each[first] for each in operands])
                message = f"The `compute` of '{place.name}' {fault} in row {rows[first]}."
                advice = "Mend the value, or add it to its column's `missing`."
                raise InputError(place.problem(f"{message} {advice}", "compute"))
        elif isinstance(step, str):
            stack.append(sources[step].numbers if sources[step].as_days is None else sources[step].days)
        else:
            stack.append(np.broadcast_to(float(position(step)), len(rows)))
    return np.where(known, stack.pop(), np.nan)


def _check_dates(expression: str, sources: Mapping[str, Column], place: Place) -> None:
    """A date serves only beside another, in a difference or a comparison."""
    dated = [name for name, column in sources.items() if column.as_days is not None]
    are_dates: list[bool] = []
    is_sound = True
    for step in parse_expression(expression):
        if isinstance(step, Operation):
            operands = [are_dates.pop() for _ in range(step.operands)]
            is_sound &= not any(operands) or (all(operands) and step.sign in ("-", *COMPARISONS))
        are_dates.append(isinstance(step, date) or step in dated)
    if not is_sound or are_dates.pop():
        advice = f" If '{dated[0]}' holds numbers, give it `type: numeric`." if dated else ""
        message = (
            f"The `compute` of '{place.name}' takes a date for a number. A date can only be compared with another or "
            f"subtracted from it, as in `left - arrived` or `left - '2026-07-01'`.{advice}"
        )
        raise InputError(place.problem(message, "compute"))


def _fault(sign: str, operands: list[float]) -> str:
    if sign == "/" and operands[1] == 0:
        return "divides by zero"
    call = f"{operands[0]:g} {sign} {operands[1]:g}" if operands[1:] else f"{sign}({operands[0]:g})"
    return f"needs {call}, which is undefined or too large,"

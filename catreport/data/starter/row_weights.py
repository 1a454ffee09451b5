"""Guesses whether rows are weighted: by SPSS's saved weight, or as the cells of a table of counts."""

from collections.abc import Mapping

from catreport import limits
from catreport.config.spelling import in_yaml
from catreport.data.column_names import FREQUENCY, says
from catreport.data.combinations import combined
from catreport.data.deriving import ANY_NUMBER
from catreport.data.starter.entries import Entry, Variable
from catreport.data.starter.inventory import Inventory


def guess_weight(
    dataset: Entry, inventory: Inventory, free: Mapping[str, Variable], named: list[str]
) -> Variable | None:
    """The column of weights, which is then no predictor. `free` are those that a model might use."""
    saved = inventory.saved_weight
    tallies = (name for name in free if says(name, FREQUENCY) and name not in named and _is_tally(name, free))
    if (name := saved or next(tallies, None)) is None:
        return None
    # As in a run, a weight of 99 is no code for a missing value.
    weight = inventory.variable(name, Entry({"range": ANY_NUMBER}))
    values = weight.numbers
    is_sound = len(values) == len(weight.column.missing) and values.min() >= 0 and values.any()
    are_cases = is_sound and weight.is_whole and values.sum() <= limits.CASES
    as_survey = f"for sampling weights, write `survey: {{weights: {in_yaml(name)}}}`"
    if not saved:
        if not are_cases:
            return None
        dataset.guess("frequency", name, "each row looks like a cell of a table, with its number of cases")
    elif name in named or not is_sound:
        fault = "is in the model" if is_sound else "is not a number from 0 up in every row"
        dataset.guess("saved_weight", "ignore", f"SPSS weights the cases by '{name}', but it {fault}")
    elif are_cases and (values.min() <= 1 or _is_tally(name, free)):
        dataset.guess("frequency", name, f"SPSS's case weight, taken as the cases that a row stands for; {as_survey}")
    else:
        doubt = "SPSS's case weight, taken as a sampling weight; add any `strata` and `clusters`"
        dataset.guess("survey", {"weights": name}, f"{doubt}, or for numbers of cases write `frequency`")
    return weight


def _is_tally(name: str, free: Mapping[str, Variable]) -> bool:
    """The other columns are factors, and no two rows have the same levels."""
    others = [variable for other, variable in free.items() if other != name]
    if not others or not all(variable.is_factor for variable in others):
        return False
    cells = combined([variable.column.categories.codes for variable in others])
    return bool(cells.max() + 1 == len(cells))

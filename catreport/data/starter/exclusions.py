"""The columns that stay out of a first model, each with the reason."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from catreport import limits
from catreport.data.column import Categories
from catreport.data.column_names import CREATURE, PERSON, SAMPLE_DESIGN, says
from catreport.data.starter.declarations import MOST_LEVELS
from catreport.data.starter.entries import Variable
from catreport.data.starter.personal_details import is_personal
from catreport.data.starter.repeated_ids import ids_among
from catreport.data.starter.survey_metadata import metadata_among

AN_ID, METADATA, PERSONAL = "an ID", "survey metadata", "it may identify someone"
OF_THE_SAMPLE = "part of a sample design"
LONGEST_KEY = 500  # YAML's is 1,024, with its escapes


@dataclass(frozen=True)
class Exclusions:
    unusable: dict[str, str]  # no model can take these
    set_aside: dict[str, str]  # these only where the user names them

    @property
    def reasons(self) -> dict[str, str]:
        return self.unusable | self.set_aside

    def being(self, reason: str) -> list[str]:
        return [name for name, own in self.set_aside.items() if own == reason]


def exclusions_of(variables: Mapping[str, Variable]) -> Exclusions:
    unusable = {name: reason for name, variable in variables.items() if (reason := _why_unusable(variable))}
    metadata = metadata_among(variables)
    set_aside = {name: METADATA for name in variables if name in metadata}
    for name, variable in variables.items():
        if name not in set_aside and says(name, SAMPLE_DESIGN):
            set_aside[name] = OF_THE_SAMPLE
        elif name not in set_aside and variable.column.guess != "dates" and is_personal(variable):
            set_aside[name] = PERSONAL
    rest = {name: variable for name, variable in variables.items() if name not in set_aside}
    # An id's values are never printed, so one that is a long number or a name can still be clustered on.
    rest |= {
        name: variables[name] for name, why in set_aside.items() if why == PERSONAL and says(name, PERSON, CREATURE)
    }
    for name in ids_among(rest):
        set_aside.pop(name, None)
        set_aside[name] = AN_ID
    for name, variable in rest.items():
        if name not in set_aside and _numbers_the_rows(variable):
            set_aside[name] = "the rows' numbers"
    return Exclusions(unusable, set_aside)


def _why_unusable(variable: Variable) -> str | None:
    column = variable.column
    reading = column.as_categories if variable.is_factor else column.as_numbers
    if not variable.present or column.distinct == 1:
        return "one value only" if variable.present else "no values"
    if column.guess == "dates":
        return "dates"
    if "`" in variable.name or variable.name == "<<" or len(variable.name) > LONGEST_KEY:
        return "a config cannot hold its name"
    if np.abs(variable.numbers).max(initial=0) > limits.MAGNITUDE:
        return f"a number past {limits.MAGNITUDE:g}"
    if variable.entry.notes:
        return variable.entry.notes[0]
    if variable.is_factor and variable.distinct > min(MOST_LEVELS, max(variable.present / 2, 2)):
        return f"{variable.distinct:,} different values"
    return None if isinstance(reading, Categories | np.ndarray) else "numbers mixed with text"


def _numbers_the_rows(variable: Variable) -> bool:
    """Whole numbers that all differ, and that rise or leave next to no gaps."""
    numbers = variable.numbers
    if not variable.is_whole or len(numbers) < 10:
        return False
    span = np.ptp(numbers) + 1
    if (np.diff(numbers) > 0).all():
        return bool(span < 2 * len(numbers))
    return bool(span <= 1.05 * len(numbers) and len(np.unique(numbers)) == len(numbers))

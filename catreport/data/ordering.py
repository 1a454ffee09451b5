"""Whether a factor's levels run from low to high, as an ordinal outcome and some coding schemes need."""

from itertools import takewhile

import numpy as np

from catreport.config.spelling import as_number, in_yaml, list_in_yaml
from catreport.data.missing_codes import far_codes, no_answers
from catreport.data.sample import Factor
from catreport.errors import listing


def doubt_about_order(factor: Factor) -> str | None:
    """Why the order cannot be relied on, and the line that settles it."""
    if factor.declared:
        return None

    def line(**lists: list[str]) -> str:
        keys = ", ".join(f"{key}: {list_in_yaml(levels)}" for key, levels in lists.items() if levels)
        return f"`variables: {{{in_yaml(factor.name)}: {{{keys}}}}}`"

    unanswered = no_answers(factor.levels)
    if not factor.ordered and len(factor.levels) > 2:
        answers = [level for level in factor.all_levels if level not in unanswered]
        return (
            f"The order of '{factor.name}' is unknown. Add {line(levels=answers, missing=unanswered)} to the dataset, "
            "with the levels from low to high."
        )
    # In the middle of a scale, "Don't know" is the neutral answer.
    suspect = {*unanswered, *_with_far_codes(factor)}.__contains__
    at_ends = [*takewhile(suspect, factor.levels), *reversed([*takewhile(suspect, reversed(factor.levels))])]
    if at_ends and len(factor.levels) > 2:
        return (
            f"'{factor.name}' has {listing(at_ends)} at an end of its scale, so what looks like no answer would count "
            f"as the lowest or the highest one. Add {line(missing=at_ends)} to the dataset or, if it has a place on "
            "the scale, list the `levels` in order there."
        )
    return None


def _with_far_codes(factor: Factor) -> list[str]:
    """A label may be in any language, but its code of 99 is plain."""
    codes = {level: as_number(value) for value, level in factor.file_values.items()}
    numbers = np.array([codes.get(level, as_number(level)) for level in factor.levels], float)
    far = far_codes(numbers, np.bincount(factor.codes))
    return [level for level, code in codes.items() if code in far]

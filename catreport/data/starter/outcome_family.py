"""Guesses the family that suits an outcome."""

import numpy as np

from catreport.data.column import affirmative
from catreport.data.column_names import COUNT, says
from catreport.data.missing_codes import no_answers
from catreport.data.starter.declarations import LONGEST_RATING
from catreport.data.starter.entries import Entry, Variable
from catreport.data.starter.inventory import Inventory
from catreport.data.starter.worded_order import in_order


def as_outcome(variable: Variable, inventory: Inventory) -> Variable:
    """A column is read in one way to explain and in another to be explained."""
    entry = variable.entry.copy()
    if "type" in entry.doubts:
        steps = len(variable.sizes)
        is_rating = variable.is_whole and steps <= LONGEST_RATING and steps < variable.present / 2
        entry.keys["type"] = "categorical" if is_rating and not _is_count(variable) else "numeric"
        del entry.doubts["type"]  # the family says it
    elif variable.is_factor:
        levels = variable.column.categories.levels
        unanswered = no_answers(levels)
        if unanswered and len(levels) - len(unanswered) > 1:
            _mark_missing(entry, unanswered)
    return inventory.variable(variable.name, entry)


def _mark_missing(entry: Entry, levels: list[str]) -> None:
    listed = entry.keys.get("levels")
    if isinstance(listed, dict):
        entry.keys["levels"] = {value: level for value, level in listed.items() if level not in levels}
        levels = [value for value, level in listed.items() if level in levels]
    elif listed:
        entry.keys["levels"] = [level for level in listed if level not in levels]
    entry.guess("missing", [*entry.keys.get("missing", ()), *levels], "taken as no answer")


def _is_count(variable: Variable) -> bool:
    values = variable.numbers
    if not variable.is_whole or values.min() < 0:
        return False
    has_tail = np.mean((values - values.mean()) ** 3) > values.std() ** 3
    return says(variable.name, COUNT) or bool(values.min() == 0 and values.max() > 4 and has_tail)


def family_entry(outcome: Variable, is_survey: bool) -> Entry:
    model = Entry()
    if not outcome.is_factor:
        if _is_count(outcome):  # a survey's errors allow for overdispersion themselves
            model.guess("family", "poisson" if is_survey else "quasipoisson", "these look like counts; or gaussian")
        return model
    categories = outcome.column.categories
    levels = categories.levels
    if len(levels) == 2:
        model.keys["family"] = "binomial"
        if {affirmative(level) for level in levels} != {True, False}:
            model.guess("event", levels[1], f"the level that is modelled; or {levels[0]}")
    elif in_order(levels) == list(levels) or (categories.ordered and not categories.declared):
        other = "; or gaussian, with `type: numeric`" if len(outcome.numbers) else ""
        model.guess("family", "ordinal", f"right only if the outcome's levels have an order{other}")
    else:
        # An ordinal model in the alphabet's order would be nonsense, while one of two levels is right in any order.
        commonest = [levels[code] for code in np.argsort(-categories.counts(), kind="stable")[:2]]
        advice = "list them so under `levels`, write `ordinal` here, and drop the next two lines"
        model.guess("family", "binomial", f"if the levels have an order, {advice}")
        model.guess("subset", {outcome.name: commonest}, "only the two commonest levels")
        model.keys["event"] = commonest[1]
    return model

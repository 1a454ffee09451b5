"""Ranks the columns as predictors: what the study arranged comes before what it happened to record."""

from collections.abc import Mapping
from enum import IntEnum

from catreport.data import column_names as names
from catreport.data.starter.entries import Variable
from catreport.data.typer import FEW_VALUES

MOST_VISITS = 24


class Rank(IntEnum):
    FOCUS = 0
    TREATMENT = 1
    OCCASION = 2
    BALANCED = 3
    BLOCK = 4
    BACKGROUND = 5  # what no treatment can have changed
    FACTOR = 6
    NUMBER = 7
    DOUBTFUL = 8  # a questionnaire's items and the like, which serve only where nothing else does

    @property
    def is_design(self) -> bool:
        return self <= Rank.BLOCK


def ranked(variables: Mapping[str, Variable], outcome: str, focus: list[str], has_id: bool) -> dict[str, Rank]:
    """From the most promising, and within a rank in the file's order."""
    items = names.questionnaire_items(variables)
    others = {
        name: _rank(variable, name in items, has_id, outcome, variables[outcome].distinct == 2)
        for name, variable in variables.items()
        if name not in (outcome, *focus)
    }

    def place(name: str) -> tuple[Rank, int]:
        """Of balanced factors, one with many levels is the likeliest to be the blocks."""
        return others[name], len(variables[name].sizes) * (others[name] is Rank.BALANCED)

    return dict.fromkeys(focus, Rank.FOCUS) | {name: others[name] for name in sorted(others, key=place)}


def _rank(variable: Variable, is_item: bool, has_id: bool, outcome: str, is_event: bool) -> Rank:
    name, has_few = variable.name, 0 < len(variable.sizes) <= FEW_VALUES
    is_schedule = has_id and variable.is_balanced and len(variable.sizes) > 2  # as the ages of a growth study are
    if names.says(name, names.BACKGROUND) and not is_schedule:
        return Rank.BACKGROUND
    if names.says(name, names.BASELINE) and not is_item and not names.says(outcome, names.BASELINE):
        return Rank.BACKGROUND
    if {*names.words_of(outcome)} < {*names.words_of(name)}:  # as `max_price` or `price_group` is made from `price`
        return Rank.DOUBTFUL
    if names.names_treatment(name) and has_few and not is_item:
        return Rank.TREATMENT
    if is_event and names.says(name, names.FOLLOW_UP) and variable.distinct not in range(1, MOST_VISITS + 1):
        return Rank.DOUBTFUL  # the time until the event is a result of it
    if names.says(name, names.OCCASION) and (has_id or (has_few and variable.is_balanced)):
        return Rank.OCCASION
    if names.says(name, names.PLACE) and variable.is_factor:
        return Rank.BLOCK
    if has_few and _is_arranged(variable) and not (is_item and len(variable.sizes) > 2):  # x1 to x3 may be a 2³ design
        return Rank.BALANCED
    if is_item or (names.says(name, names.OCCASION) and not has_few):
        return Rank.DOUBTFUL
    return Rank.FACTOR if variable.is_factor else Rank.NUMBER


def _is_arranged(variable: Variable) -> bool:
    """In a large file, any fair coin comes out nearly even."""
    return variable.is_balanced and bool(variable.sizes.max() - variable.sizes.min() <= (variable.sizes.min() >= 50))

"""The columns that the user may name as the outcome or the focus."""

from collections.abc import Iterable

from catreport.config.spelling import find
from catreport.data import column_names as names
from catreport.data.starter.entries import Variable
from catreport.data.starter.exclusions import Exclusions
from catreport.data.starter.inventory import Inventory
from catreport.errors import listing, refusal, suggestion


def candidates(inventory: Inventory, exclusions: Exclusions) -> dict[str, str]:
    """Each with a few words on its values. Those that are seldom an outcome come last."""
    barred = {*exclusions.reasons, inventory.saved_weight}
    usable = [name for name in inventory.variables if name not in barred]
    items = names.questionnaire_items(usable)

    def rank(name: str) -> tuple[bool, bool]:
        explains = names.names_treatment(name) or names.says(name, names.OCCASION, names.BACKGROUND, names.PLACE)
        return explains, name in items

    return {name: _described(inventory.variables[name]) for name in sorted(usable, key=rank)}


def _described(variable: Variable) -> str:
    if variable.is_factor:
        return f"levels {listing(variable.column.categories.levels, 3)}"
    return f"numbers from {variable.numbers.min():g} to {variable.numbers.max():g}"


def column_named(typed: str, role: str, inventory: Inventory, exclusions: Exclusions) -> str:
    if (name := find(typed, inventory.variables)) is None:
        choices = suggestion(typed, [name for name in inventory.variables if name not in exclusions.unusable])
        raise refusal(f"There is no column '{typed}' to be the {role}. {choices}")
    if name in exclusions.unusable:
        raise refusal(f"'{name}' cannot be the {role} ({exclusions.unusable[name]}). Name another column.")
    return name


def focus_named(typed: Iterable[str], outcome: str, inventory: Inventory, exclusions: Exclusions) -> list[str]:
    """Commas part the names, unless they are in one."""
    parts = (part for each in typed for part in ([each] if find(each, inventory.variables) else each.split(",")))
    focus = [column_named(part, "focus", inventory, exclusions) for part in parts if part.strip()]
    if outcome in focus:
        raise refusal(f"'{outcome}' is the outcome, so it cannot also be the focus. Name a predictor.")
    return list(dict.fromkeys(focus))

"""Keys that the file's columns suggest, as comments to take up."""

import re
from collections.abc import Iterable, Iterator

from catreport.config.families import OUTCOME_KINDS
from catreport.config.spelling import in_yaml, list_in_yaml
from catreport.data.column_names import names_treatment
from catreport.data.starter.drafts import Draft

AT_OCCASION = re.compile(r"(?P<name>.+?)[_.](?P<occasion>(t|w|time|wave|visit)\d+|pre|post)", re.IGNORECASE)
NUMBERED = re.compile(r"(?P<stem>\D+)(?P<number>\d+)")
FEWEST_ITEMS = 3


def _by_occasion(draft: Draft) -> dict[str, dict[str, str]]:
    """Each occasion's columns by what they measure, as far as every occasion has them."""
    found: dict[str, dict[str, str]] = {}
    for variable in sorted((*draft.used, *draft.spare), key=lambda each: draft.columns.index(each.name)):
        if parts := AT_OCCASION.fullmatch(variable.name):
            found.setdefault(parts["occasion"], {})[parts["name"]] = variable.name
    shared = [name for name in next(iter(found.values()), {}) if all(name in own for own in found.values())]
    return (
        {when: {name: own[name] for name in shared} for when, own in found.items()} if shared and len(found) > 1 else {}
    )


def _listed(columns: Iterable[str], names: Iterable[str]) -> str:
    """As a span, where their `names` count upwards from the first."""
    columns, parts = list(columns), [NUMBERED.fullmatch(name) for name in names]
    starts = {part and (part["stem"], int(part["number"]) - place) for place, part in enumerate(parts)}
    return list_in_yaml([f"{columns[0]}..{columns[-1]}"] if len(starts) == 1 and None not in starts else columns)


def _are_items(draft: Draft, occasions: dict[str, dict[str, str]]) -> bool:
    columns = [column for own in occasions.values() for column in own.values()]
    are_ratings = all(each.is_whole for each in (*draft.used, *draft.spare) if each.name in columns)
    return are_ratings and bool(occasions) and len(columns) >= FEWEST_ITEMS * len(occasions)


def wide_hint(draft: Draft) -> Iterator[str]:
    if not (occasions := _by_occasion(draft)):
        return
    yield "wide:  # for a row per occasion, with `time` as a factor"
    yield "  within: [time]"
    yield "  values:"
    if _are_items(draft, occasions):
        occasions = {when: {"score": f"score_{when}"} for when in occasions}
    for name in next(iter(occasions.values())):
        columns = ", ".join(f"{in_yaml(own[name])}: [{when}]" for when, own in occasions.items())
        yield f"    {in_yaml(name)}: {{{columns}}}"


def scale_hints(draft: Draft) -> Iterator[str]:
    if _are_items(draft, occasions := _by_occasion(draft)):
        for when, own in occasions.items():
            yield f"score_{when}: {{mean_of: {_listed(own.values(), own)}}}  # a scale; see `reversed` and `responses`"


def _treatment(draft: Draft) -> str | None:
    return next((each.name for each in draft.used[1:] if each.is_factor and names_treatment(each.name)), None)


def risks_hint(draft: Draft) -> Iterator[str]:
    if _treatment(draft) and OUTCOME_KINDS.get(draft.model.keys.get("family", "")) == "binary":
        yield "risks: true  # each arm's risk, with risk differences and risk ratios"


def baseline_hint(draft: Draft) -> Iterator[str]:
    if (arm := _treatment(draft)) and (others := [each.name for each in draft.used[1:] if each.name != arm]):
        yield "descriptives:  # a Table 1"
        yield f"  baseline: {{by: {in_yaml(arm)}, variables: {list_in_yaml(others)}}}"

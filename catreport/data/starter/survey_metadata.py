"""The columns that Qualtrics, REDCap, Google Forms and their like add to the answers."""

import re
from collections.abc import Mapping

from catreport.data.column import Categories
from catreport.data.column_names import says
from catreport.data.starter.entries import Variable

METADATA = re.compile(
    r"(start|end|recorded|submit) ?date|duration in seconds|response (id|type)|recipient .+|external (data )?reference"
    r"|location (latitude|longitude|accuracy)|distribution channel|user language|ip address|collector id|custom data.*"
    r"|q (recaptcha|relevant|ballot|total duration|terminate|data policy|unanswered|straightlining|duplicate).*"
    r"|.+ (first click|last click|page submit|click count)|q \d.* (text|do( .+)?)|user agent|(.+ )?time ?stamp"
    r"|(redcap )?(repeat (instrument|instance)|survey identifier)|(start|completion|last modified) time"
    r"|lastpage|startlanguage|datestamp|(assignment|hit) id"
)
# In a file of another kind, these may well be measurements.
METADATA_IN_AN_EXPORT = re.compile(
    r"status|progress|finished|duration|seed|token|(.+ )?(browser|operating system|resolution)|q .+ version"
    r"|(.+ )?(consent|attention check)( .+)?"
)
FORM_STATUS = re.compile(r"(.+ )?complete( \d+)?")
FORM_STATES = {"0", "1", "2", "Incomplete", "Unverified", "Complete"}
TRIAL_RUNS = {"Survey Preview", "Survey Test", "Spam", "preview", "test"}


def metadata_among(variables: Mapping[str, Variable]) -> set[str]:
    found = {name for name, variable in variables.items() if says(name, METADATA) or _is_form_status(variable)}
    is_export = len(found) > 2 or "Duration (in seconds)" in found or "ResponseId" in found
    return found | {name for name in variables if is_export and says(name, METADATA_IN_AN_EXPORT)}


def _is_form_status(variable: Variable) -> bool:
    """REDCap's, which a plain 0/1 column of those who completed is not."""
    found = variable.column.as_categories
    levels = {*found.levels} if isinstance(found, Categories) else set()
    return says(variable.name, FORM_STATUS) and levels <= FORM_STATES and bool(levels - {"0", "1"})


def trial_runs(variable: Variable) -> int:
    """The rows that a column of metadata marks as no real response."""
    if not isinstance(found := variable.column.as_categories, Categories):
        return 0
    return sum(int(size) for level, size in zip(found.levels, found.counts(), strict=True) if level in TRIAL_RUNS)

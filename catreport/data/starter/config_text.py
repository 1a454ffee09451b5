"""Writes the guesses as a commented config."""

from collections.abc import Iterator

from catreport.config.spelling import in_yaml, tidy, value_in_yaml
from catreport.data.column import Categories
from catreport.data.starter.columns import DATASET, Entry, Survey, Variable
from catreport.data.starter.first_model import MODEL

CHECK = "CHECK"
INTRODUCTION = f"""\
# Each line marked {CHECK} is a guess. `catreport check` shows how this config reads the data,
# and `catreport run` writes the report.

# title: A Title for the Report
datasets:
  {DATASET}:"""
FURTHER = """\
    # references: {FACTOR: LEVEL}    # by default the first level
    # coding: {FACTOR: sum}          # `catreport schemes` lists the choices
    # subset: {NUMBER: {min: 18}}
"""


def config_text(survey: Survey, model: Entry) -> str:
    lines = [INTRODUCTION, *_keys(survey.dataset, 4), "    variables:"]
    for name, variable in survey.variables.items():
        lines += [f"      {in_yaml(name)}:", *_keys(variable.entry, 8), *_hints(name, variable)]
    lines += [f"      # Left out: {name} ({reason})" for name, reason in survey.left_out.items()]
    return "\n".join([*lines, "models:", f"  {MODEL}:", *_keys(model, 4), FURTHER])


def _keys(entry: Entry, indent: int) -> Iterator[str]:
    for key, value in entry.keys.items():
        doubt = f"  # {CHECK}: {tidy(entry.doubts[key])}" if key in entry.doubts else ""
        plain = key == "formula" and "`" not in value  # outside brackets, `~` needs no quotes
        yield f"{' ' * indent}{key}: {value if plain else value_in_yaml(value)}{doubt}"


def _hints(name: str, variable: Variable) -> Iterator[str]:
    """Levels stay in a comment, because declaring them would pass the alphabet off as their true order."""
    column = variable.column
    yield f"        # label: {in_yaml(column.label or name)}"
    if not variable.is_factor:
        yield "        # unit:"
    elif isinstance(found := column.as_categories, Categories) and not {"levels", "indicators"} & {
        *variable.entry.keys
    }:
        numbered = found.ordered and not found.file_values and all(level[-1].isdigit() for level in found.levels)
        levels = {level: level for level in found.levels} if numbered else list(found.levels)
        advice = "give each a name" if numbered else "in the order to report them"
        yield f"        # levels: {value_in_yaml(levels)}  # {advice}"

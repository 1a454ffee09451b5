"""Writes the guesses as a commented config."""

from collections.abc import Iterator

from catreport.config.spelling import in_yaml, tidy, value_in_yaml
from catreport.data.column import Categories
from catreport.data.starter.drafts import Draft
from catreport.data.starter.entries import DATASET, MODEL, Entry, Variable
from catreport.data.starter.further_keys import baseline_hint, risks_hint, scale_hints, wide_hint

CHECK = "CHECK"
INTRODUCTION = f"""\
# Each line marked {CHECK} is a guess. `catreport check` shows how this config reads the data,
# and `catreport run` writes the report.

# title: A Title for the Report
datasets:
  {DATASET}:"""
FURTHER = {
    "focus": "[PREDICTOR]  # what the report is about; the others are then controls",
    "references": "{FACTOR: LEVEL}  # by default the first level",
    "coding": "{FACTOR: sum}  # `catreport schemes` lists the choices",
    "subset": "{NUMBER: {min: 18}}",
}


def config_text(draft: Draft) -> str:
    lines = [INTRODUCTION, *_keys(draft.dataset, 4), *(f"    # {CHECK}: {tidy(note)}" for note in draft.dataset.notes)]
    lines += [*_commented(wide_hint(draft), 4), "    variables:", *_commented(scale_hints(draft), 6)]
    lines += _variables(draft.used)
    if draft.spare:
        lines += ["      # Not in the model, but ready for it:", *_variables(draft.spare)]
    lines += [f"      # Left out: {name} ({reason})" for name, reason in draft.left_out.items()]
    lines += ["models:", f"  {MODEL}:", *_keys(draft.model, 4)]
    lines += [f"    # {key}: {example}" for key, example in FURTHER.items() if key not in draft.model.keys]
    return "\n".join([*lines, *_commented(risks_hint(draft), 4), *_commented(baseline_hint(draft), 0), ""])


def _commented(lines: Iterator[str], indent: int) -> list[str]:
    return [f"{' ' * indent}# {line}" for line in lines]


def _variables(variables: list[Variable]) -> Iterator[str]:
    for variable in variables:
        yield f"      {in_yaml(variable.name)}:"
        yield from _keys(variable.entry, 8)
        yield from _hints(variable)


def _keys(entry: Entry, indent: int) -> Iterator[str]:
    for key, value in entry.keys.items():
        doubt = f"  # {CHECK}: {tidy(entry.doubts[key])}" if key in entry.doubts else ""
        plain = key == "formula" and "`" not in value  # outside brackets, `~` needs no quotes
        yield f"{' ' * indent}{key}: {value if plain else value_in_yaml(value)}{doubt}"


def _hints(variable: Variable) -> Iterator[str]:
    """Levels stay in a comment, because declaring them would pass the alphabet off as their true order."""
    column = variable.column
    yield f"        # label: {in_yaml(column.label or variable.name)}"
    if not variable.is_factor:
        yield "        # unit:"
    elif isinstance(found := column.as_categories, Categories) and not found.declared:
        numbered = found.ordered and not found.file_values and all(level[-1].isdigit() for level in found.levels)
        levels = {level: level for level in found.levels} if numbered else list(found.levels)
        advice = "give each a name" if numbered else "in the order to report them"
        yield f"        # levels: {value_in_yaml(levels)}  # {advice}"

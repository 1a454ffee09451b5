"""Whole configs for an outcome and a focus. Only a fit shows which of them run, so the caller tries each in turn."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from catreport.data.readers.table import numbers_copies
from catreport.data.starter import exclusions as reasons
from catreport.data.starter.dummy_sets import with_dummies_joined
from catreport.data.starter.entries import Entry, Variable
from catreport.data.starter.exclusions import Exclusions
from catreport.data.starter.first_model import first_models
from catreport.data.starter.inventory import Inventory
from catreport.data.starter.outcome_family import as_outcome
from catreport.data.starter.repeated_ids import doubts_about, guess_id
from catreport.data.starter.row_weights import guess_weight
from catreport.data.starter.survey_metadata import trial_runs
from catreport.errors import listing

CASES_OF_COPIES = (".id", "_mi_id", "_mi_miss")


@dataclass(frozen=True)
class Draft:
    dataset: Entry
    model: Entry
    used: list[Variable]
    spare: list[Variable]
    left_out: dict[str, str]  # each with the reason
    columns: list[str]  # in the file's order


def drafts(inventory: Inventory, exclusions: Exclusions, outcome: str, focus: list[str]) -> Iterator[Draft]:
    dataset, named, rows = inventory.dataset.copy(), [outcome, *focus], inventory.table.rows
    why = exclusions.reasons
    left_out = {name: why[name] for name in inventory.variables if name in why and name not in named}
    for name in filter(numbers_copies, inventory.variables):
        dataset.guess("imputation", name, "the file stacks imputed copies")
        left_out |= {name: "the copies' numbers"} | {
            each: reasons.AN_ID for each in CASES_OF_COPIES if each in inventory.variables
        }
    variables = {name: variable for name, variable in inventory.variables.items() if name not in left_out}

    ids = [inventory.as_id(name) for name in exclusions.being(reasons.AN_ID) if name not in named]
    guess_id(dataset, ids)
    dataset.notes += [] if "imputation" in dataset.keys else doubts_about(ids, rows)
    cases = np.ones(len(rows))
    if (weight := guess_weight(dataset, inventory, variables, named)) and weight.name not in named:
        variables.pop(weight.name, None)
        left_out[weight.name] = "the rows' weights"
        cases = weight.numbers if "frequency" in dataset.keys else cases
    dataset.notes += _warnings(inventory, left_out)

    variables[outcome] = as_outcome(variables[outcome], inventory)
    variables = with_dummies_joined(variables, named, inventory.variables, rows)
    for model, predictors in first_models(variables, outcome, focus, dataset, cases):
        used = [variables[name] for name in (outcome, *predictors)]
        spare = [variable for name, variable in variables.items() if name not in (outcome, *predictors)]
        yield Draft(dataset, model, used, spare, left_out, list(variables))


def _warnings(inventory: Inventory, left_out: dict[str, str]) -> Iterator[str]:
    if design := [name for name, reason in left_out.items() if reason == reasons.OF_THE_SAMPLE]:
        yield f"the model does not allow for {listing(design, 5)}; a sample design belongs under `survey`"
    metadata = [name for name, reason in left_out.items() if reason == reasons.METADATA]
    if counts := {name: count for name in metadata if (count := trial_runs(inventory.variables[name]))}:
        name = max(counts, key=counts.__getitem__)
        yield f"'{name}' marks {counts[name]:,} of the rows as a preview, a test or spam; `subset` can leave them out"

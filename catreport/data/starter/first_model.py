"""Picks a first model that is sure to run: an outcome, its family, and predictors that the rows can bear."""

import numpy as np

from catreport.config.datasets import VariableSpec
from catreport.config.formula import in_formula
from catreport.config.models import ModelSpec
from catreport.config.spelling import find
from catreport.data.column import Place, affirmative
from catreport.data.derived import from_indicators
from catreport.data.roles import exclusive_indicators
from catreport.data.sample import Factor, Floats, Sample
from catreport.data.sampling import draw_sample
from catreport.data.starter.columns import DATASET, Entry, Survey, Variable
from catreport.data.variables import Dataset
from catreport.errors import InputError, listing, refusal, suggestion

MODEL = "main"
MOST_PREDICTORS = 6
TRIAL_ROWS = 5_000


def choose_model(survey: Survey, typed: str | None) -> Entry:
    outcome = _outcome(survey, typed)
    _join_indicators(survey, outcome)
    model = Entry({"formula": ""})
    _choose_family(model, survey.variables[outcome])
    dataset = _dataset(survey)

    def sample(predictors: list[str]) -> Sample:
        formula = f"{in_formula(outcome)} ~ {' + '.join(map(in_formula, predictors)) or 1}"
        model.keys["formula"] = formula
        return draw_sample(dataset, MODEL, ModelSpec.model_validate(model.keys))

    rows = len(sample([]).rows)
    chosen: list[str] = []
    for name in sorted(survey.variables, key=lambda name: not survey.variables[name].is_factor):
        try:
            if name != outcome and len(chosen) < MOST_PREDICTORS and _is_sound(sample([*chosen, name]), rows, chosen):
                chosen.append(name)
        except InputError:
            continue
    if not chosen:
        raise refusal(f"No other column can serve as a predictor of '{outcome}'. Name another with --outcome.")
    sample(chosen)
    unused = [name for name in survey.variables if name not in (outcome, *chosen)]
    guessed = "the predictors are a guess" if typed else "the outcome and predictors are a guess"
    model.doubts["formula"] = f"{guessed}, which leaves out {listing(unused)}" if unused else guessed
    return model


def _dataset(survey: Survey) -> Dataset:
    columns = {name: variable.column for name, variable in survey.variables.items()}
    return Dataset(DATASET, columns, survey.table.rows, "")


def _outcome(survey: Survey, typed: str | None) -> str:
    variables = survey.variables
    if typed is not None:
        if (found := find(typed, variables)) is None:
            raise refusal(f"There is no column '{typed}' to be the outcome. {suggestion(typed, variables)}")
        return found
    if not variables:
        raise refusal("No column of the file has values that could be modelled. In a workbook, try --sheet.")

    def promise(name: str) -> tuple[bool, float]:
        """The number with most values, else the factor with fewest."""
        column = variables[name].column
        distinct = column.distinct or len(column.missing)
        return (False, -distinct) if variables[name].is_factor else (True, distinct)

    return max(variables, key=promise)


def _choose_family(model: Entry, outcome: Variable) -> None:
    if not outcome.is_factor:
        return
    categories = outcome.column.categories
    if len(categories.levels) == 2:
        model.keys["family"] = "binomial"
        if {affirmative(level) for level in categories.levels} != {True, False}:
            model.guess("event", categories.levels[1], f"the level that is modelled; or {categories.levels[0]}")
        return
    if categories.ordered:
        model.guess("family", "ordinal", "right only if the outcome's levels have an order")
        return
    # An ordinal model in the alphabet's order would be nonsense, while one of two levels is right in any order.
    commonest = [categories.levels[code] for code in np.argsort(-categories.counts(), kind="stable")[:2]]
    advice = (
        "if the levels have an order, list them so under `levels`, write `ordinal` here, and drop the next two lines"
    )
    model.guess("family", "binomial", advice)
    model.guess("subset", {outcome.column.place.name: commonest}, "only the two commonest levels")
    model.keys["event"] = commonest[1]


def _join_indicators(survey: Survey, outcome: str) -> None:
    while found := exclusive_indicators(_dataset(survey), [name for name in survey.variables if name != outcome]):
        name = "_or_".join(found[:2])
        while find(name, survey.table.positions):
            name += "_"
        entry = Entry()
        doubt = "these 0/1 columns are never 1 together, so they are taken as one factor"
        entry.guess("indicators", {column: column for column in found}, doubt)
        entry.keys["otherwise"] = "none of these"
        sources = {column: survey.variables[column].column for column in found}
        spec = VariableSpec.model_validate(entry.keys)
        survey.variables[name] = Variable(
            entry, from_indicators(sources, spec, Place(DATASET, name), survey.table.rows)
        )
        for column in found:
            source = survey.variables.pop(column).entry
            if marks := source.keys.get("missing"):
                entry.guess("missing", [*entry.keys.get("missing", ()), *marks], source.doubts["missing"])


def _is_sound(sample: Sample, rows: int, chosen: list[str]) -> bool:
    """Most rows are kept, several for each column, no column repeats the others, and the fit is not perfect."""
    step = max(len(sample.rows) // TRIAL_ROWS, 1)

    def columns(name: str) -> Floats:
        variable = sample.variables[name]
        if isinstance(variable, Factor):
            return np.eye(len(variable.levels))[variable.codes[::step], 1:]
        return variable.values[::step, None]

    outcome = columns(sample.formula.outcome.column)
    matrix = np.hstack([*map(columns, sample.formula.predictors), outcome])
    matrix -= matrix.mean(axis=0)
    lengths = np.linalg.norm(matrix, axis=0)
    matrix = matrix[:, lengths > 0] / lengths[lengths > 0]
    roomy = len(sample.rows) >= max(rows / 2, 3 * len(lengths)) if chosen else len(sample.rows) > len(lengths) + 1
    return bool(roomy and (step > 1 or lengths.all()) and np.linalg.matrix_rank(matrix, 1e-6) == matrix.shape[1])

"""Checks that a sample's values suit its formula and its family."""

from collections.abc import Mapping

import numpy as np

from catreport import limits
from catreport.config.formula_terms import Formula
from catreport.config.models import ModelSpec
from catreport.config.spelling import in_yaml
from catreport.data.cell_values import Mask
from catreport.data.column import Categories, Column, affirmative
from catreport.data.ordering import doubt_about_order
from catreport.data.sample import Factor, Floats, Integers, Numeric, evaluate
from catreport.errors import InputError, and_more_rows, listing, refusal, suggestion
from catreport.results.scale import LOG_OF_BASE


def _first(variable: str, values: Floats, wrong: Mask, rows: Integers) -> str:
    position, others = np.argmax(wrong), and_more_rows(int(wrong.sum()), " like it")
    return f"'{variable}' is {values[position]:.10g} in row {rows[position]}{others}"


def check_size(variable: str, values: Floats, rows: Integers, name: str) -> None:
    if max(values.max(), -values.min()) > limits.MAGNITUDE:
        where = _first(variable, values, np.abs(values) > limits.MAGNITUDE, rows)
        message = f"{where}. A number must be finite, and its size is limited to {limits.MAGNITUDE:g}."
        raise refusal(f"{message} Mend the value, or add it to the variable's `missing`.", "models", name, "formula")
    if 0 < np.ptp(values) < 1 / limits.MAGNITUDE:
        message = f"The values of '{variable}' differ by less than {1 / limits.MAGNITUDE:g}, which is the limit."
        raise refusal(f"{message} Give them in a smaller unit.", "models", name, "formula")


def check_atoms(formula: Formula, variables: Mapping[str, Factor | Numeric], rows: Integers, name: str) -> None:
    for atom in (formula.outcome, *formula.predictor_atoms, *formula.offsets):
        if atom.function and isinstance(numeric := variables[atom.column], Numeric):
            with np.errstate(all="ignore"):
                wrong = ~(np.abs(evaluate(atom, numeric.values)) <= limits.MAGNITUDE)
            if wrong.any():
                where = _first(atom.column, numeric.in_file, wrong, rows)
                counts = atom == formula.outcome and atom.function in LOG_OF_BASE and numeric.values.min() == 0
                advice = f" and, for counts, use `family: poisson`, or write log({atom.column} + 1)" if counts else ""
                raise refusal(
                    f"{where}, where {atom.name} is undefined or too large. Mend the value, leave such rows out with "
                    f"`subset`, or drop the function{advice}.",
                    *("models", name, "formula"),
                )


def check_numeric_outcome(
    outcome: Numeric, variables: Mapping[str, Factor | Numeric], rows: Integers, name: str, spec: ModelSpec
) -> None:
    values, at = outcome.values, ("models", name, "family")
    if spec.outcome_kind != "continuous" and (wrong := (values < 0) | (values != np.floor(values))).any():
        advice = "give the number of successes" if spec.trials else "use `family: gaussian`, or counts with an offset"
        where = _first(outcome.name, values, wrong, rows)
        raise refusal(f"{where}, but a {spec.family} model needs counts: whole, and at least 0. Else, {advice}.", *at)
    if spec.trials and isinstance(trials := variables[spec.trials], Numeric):
        at = ("models", name, "trials")
        if (wrong := (trials.values < 1) | (trials.values != np.floor(trials.values))).any():
            where, keep = _first(trials.name, trials.values, wrong, rows), f"{{{in_yaml(trials.name)}: {{min: 1}}}}"
            raise refusal(f"{where}, but trials are whole and at least 1. Mend it, or add `subset: {keep}`.", *at)
        if (wrong := values > trials.values).any():
            raise refusal(
                f"{_first(outcome.name, values, wrong, rows)}, which is more than '{trials.name}' there.", *at
            )
        if not values.any() or (values == trials.values).all():
            raise refusal(
                f"'{outcome.name}' is {'every' if values.any() else 'no'} trial in every row: nothing varies.", *at
            )
    elif values.min() == values.max():
        raise constant_outcome(outcome.name, f"{outcome.unscaled(values[0]):g}", name)


def constant_outcome(variable: str, value: str, name: str) -> InputError:
    message = f"The outcome '{variable}' is {value} in every row of model '{name}', so there is nothing to explain."
    return refusal(f"{message} Check the data and `subset`.", "models", name, "formula")


def check_ordinal(outcome: Factor, column: Column, name: str) -> None:
    if len(outcome.levels) > limits.OUTCOME_CATEGORIES:
        raise refusal(
            f"The outcome '{outcome.name}' has {len(outcome.levels):,} values, but an ordinal one is limited to "
            f"{limits.OUTCOME_CATEGORIES}. Cut it into `bands`, or use `family: gaussian`.",
            *("models", name, "family"),
        )
    if doubt := doubt_about_order(outcome):
        raise InputError(column.place.problem(doubt))


def event_of(outcome: Factor, categories: Categories, name: str, spec: ModelSpec) -> str:
    at, levels = ("models", name, "event"), outcome.levels
    if len(levels) > 2:
        raise refusal(
            f"The outcome '{outcome.name}' has {len(levels):,} values ({listing(levels, 6)}), but a binomial model "
            "needs two. Merge them with `levels`, keep two with `subset`, add `trials` if it counts successes, or use "
            "`family: ordinal`.",
            *("models", name, "family"),
        )
    if spec.event is not None:
        if (event := categories.level(spec.event)) is not None and event in levels:
            return event
        raise refusal(
            f"The outcome '{outcome.name}' has no rows of '{spec.event}'. {suggestion(spec.event, levels)}", *at
        )
    answers = [affirmative(level) for level in levels]
    if set(answers) == {True, False}:
        return levels[answers.index(True)]
    choices = " or ".join(f"`event: {in_yaml(level)}`" for level in levels)
    raise refusal(f"Which level of '{outcome.name}' is the event that is modelled? Add {choices} to the model.", *at)

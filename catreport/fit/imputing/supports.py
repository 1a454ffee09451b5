"""A predictor in the chain. It only ever takes values that were observed, so all are possible ones."""

from dataclasses import dataclass

import numpy as np

from catreport.config.formula_terms import Formula
from catreport.data.cell_values import Mask
from catreport.data.sample import Factor, Floats, Integers, Numeric, evaluate
from catreport.fit.design import Design

FEW_VALUES = 7  # a number with no more is imputed as a factor is
SKEWED = 1.0


@dataclass(frozen=True)
class Support:
    """Each array but the last two has a row for each value that the predictor can take."""

    values: Floats  # as a `Filling` gives them
    vectors: Floats  # in the outcome's model
    offsets: Floats
    columns: Floats  # in the other predictors' models
    is_categorical: bool
    places: Integers  # of each row's value. Those of the gaps change as the chain runs


def support_of(variable: Factor | Numeric, formula: Formula, design: Design, as_it_is: bool) -> Support:
    if isinstance(variable, Factor):
        basis, values = design.factors[variable.name], np.arange(float(len(variable.levels)))
        shares = np.bincount(variable.codes, minlength=len(values)) / len(variable.codes)
        columns = (np.eye(len(values)) - shares)[:, np.arange(len(values)) != shares.argmax()]
        return Support(values, basis, np.zeros(len(values)), columns, True, variable.codes.astype(np.intp))
    scaled, firsts, places = np.unique(variable.values, return_index=True, return_inverse=True)
    values, name = variable.in_file[firsts], variable.name
    offsets = sum((evaluate(atom, scaled) for atom in formula.offsets if atom.column == name), np.zeros(len(values)))
    vectors = design.numerics[name].at(scaled) if name in design.numerics else np.ones((len(values), 1))
    scale = (standardized if as_it_is else working_scale)(values, places)
    return Support(values, vectors, offsets, scale[:, None], len(values) <= FEW_VALUES, places)


def working_scale(values: Floats, places: Integers) -> Floats:
    """Standardized, after a log where that makes a skewed number much less so."""
    plain = standardized(values, places)
    if values[0] >= 0 and len(values) > FEW_VALUES and (skew := np.mean(plain[places] ** 3)) > SKEWED:
        logged = standardized(np.log(values + (values[0] == 0) * values[1]), places)
        return logged if abs(np.mean(logged[places] ** 3)) < skew / 2 else plain
    return plain


def standardized(values: Floats, places: Integers) -> Floats:
    return (values - values[places].mean()) / (values[places].std() or 1)


def start_from_observed(support: Support, gaps: Mask, random: np.random.Generator) -> None:
    support.places[gaps] = random.choice(support.places[~gaps], np.count_nonzero(gaps))

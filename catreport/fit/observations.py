"""The rows that a model is fitted to, as the likelihoods take them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catreport.data.sample import Floats, Integers, Numeric, Sample, evaluate
from catreport.fit.crossing import factor_of, values_of
from catreport.fit.design import Design
from catreport.fit.matrix import Matrix


@dataclass(frozen=True)
class Observations:
    matrix: Matrix
    outcome: Floats  # binary: the proportion of events; ordered: the category, from 0
    trials: Floats
    offset: Floats
    prior: Floats | None = None  # a survey's weights, or inverse variances

    @cached_property
    def weights(self) -> Floats:
        return self.trials if self.prior is None else self.trials * self.prior

    @cached_property
    def centre(self) -> float:
        """Taking the outcome's mean out first keeps the digits of one that varies little."""
        return float(np.mean(self.outcome - self.offset)) if self.matrix.design.has_constant else 0.0

    @cached_property
    def reduced(self) -> Floats:
        """The R factor of the design with the centred outcome: one pass gives the rank, and all of least squares."""
        return self.matrix.triangle(outcome=self.outcome - self.offset - self.centre)

    @property
    def weighted(self) -> Floats:
        """The same under the prior weights."""
        return (
            self.reduced
            if self.prior is None
            else self.matrix.triangle(self.prior, self.outcome - self.offset - self.centre)
        )

    def under(self, design: Design) -> Observations:
        return replace(self, matrix=Matrix(design, self.matrix.codes, self.matrix.numbers, self.matrix.n))


def trials_of(sample: Sample, rows: Integers | slice) -> Floats:
    return values_of(sample, sample.trials)[rows] if sample.trials else np.broadcast_to(1.0, len(sample.rows[rows]))


def outcome_of(sample: Sample, rows: Integers | slice) -> Floats:
    variable = sample.variables[sample.formula.outcome.column]
    if isinstance(variable, Numeric):
        return evaluate(sample.formula.outcome, variable.values[rows]) / trials_of(sample, rows)
    if sample.event is None:
        return variable.codes[rows].astype(float)
    return np.asarray(variable.codes[rows] == variable.levels.index(sample.event), float)


def offset_of(sample: Sample, rows: Integers | slice) -> Floats:
    offset: Floats = np.broadcast_to(0.0, len(sample.rows[rows]))
    for atom in sample.formula.offsets:
        offset = offset + evaluate(atom, values_of(sample, atom.column)[rows])
    return offset


def observations_of(sample: Sample, design: Design, rows: Integers | slice) -> Observations:
    codes = {name: factor_of(sample, name).codes[rows] for name in design.factors}
    numbers = {name: values_of(sample, name)[rows] for name in design.numerics}
    matrix = Matrix(design, codes, numbers, len(sample.rows[rows]))
    prior = (
        sample.survey.weights[rows] if sample.survey else sample.precision.values[rows] if sample.precision else None
    )
    return Observations(matrix, outcome_of(sample, rows), trials_of(sample, rows), offset_of(sample, rows), prior)

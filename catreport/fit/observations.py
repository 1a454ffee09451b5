"""The rows that a model is fitted to, as the likelihoods take them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import entr

from catreport.data.sample import Floats, Integers, Numeric, Sample, evaluate
from catreport.data.weighting import mean_of, times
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
    frequencies: Floats | None = None

    @cached_property
    def n(self) -> int:
        return self.matrix.n if self.frequencies is None else int(self.frequencies.sum())

    @cached_property
    def weights(self) -> Floats:
        return times(times(self.trials, self.prior), self.frequencies)

    @cached_property
    def entropies(self) -> Floats:
        """Of a binary outcome's proportions."""
        return np.asarray(entr(self.outcome) + entr(1 - self.outcome))

    @cached_property
    def tally(self) -> tuple[Floats, Floats | Integers]:
        """The outcome's distinct values, and the cases of each."""
        values, places = np.unique(self.outcome, return_inverse=True)
        return values, np.bincount(places, self.frequencies)

    def per_case(self, totals: Floats) -> Floats:
        return totals if self.frequencies is None else totals / self.frequencies

    def sums(self, values: Floats) -> Floats:
        """X'v over the cases."""
        return self.matrix.sums(times(values, self.frequencies))

    @cached_property
    def centre(self) -> float:
        """Taking the outcome's mean out first keeps the digits of one that varies little."""
        return mean_of(self.outcome - self.offset, self.frequencies) if self.matrix.design.has_constant else 0.0

    @cached_property
    def reduced(self) -> Floats:
        """The R factor of the design with the centred outcome: one pass gives the rank, and all of least squares."""
        return self.matrix.triangle(self.frequencies, self.outcome - self.offset - self.centre)

    @property
    def weighted(self) -> Floats:
        """The same under the prior weights."""
        return (
            self.reduced
            if self.prior is None
            else self.matrix.triangle(self.weights, self.outcome - self.offset - self.centre)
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
    frequencies = None if sample.frequencies is None else sample.frequencies[rows]
    outcome, trials, offset = outcome_of(sample, rows), trials_of(sample, rows), offset_of(sample, rows)
    return Observations(matrix, outcome, trials, offset, prior, frequencies)

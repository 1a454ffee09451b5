"""Binomial and Poisson outcomes under their canonical links. The last axis of a predictor runs over the rows."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import gammaln, xlogy

from catreport.data.sample import Floats


@dataclass(frozen=True)
class Outcome(ABC):
    y: Floats  # the proportion, or the count
    trials: Floats  # over all of the row's cases
    frequencies: Floats

    @abstractmethod
    def cumulants(self, predictor: Floats) -> tuple[Floats, Floats]:
        """For one trial, the function whose derivatives are its cumulants, and the mean."""

    @abstractmethod
    def moments(self, predictor: Floats) -> tuple[Floats, Floats, Floats]:
        """Each row's residual, its weight, and the derivative of that."""

    @property
    @abstractmethod
    def guess(self) -> Floats:
        """A finite predictor that is close to each row's outcome."""

    @property
    @abstractmethod
    def ceiling(self) -> Floats:
        """The greatest log-likelihood of one trial, without its constant."""

    @property
    @abstractmethod
    def constant(self) -> float: ...

    @property
    def saturated_loglik(self) -> float:
        return self.constant + float(self.trials @ self.ceiling)

    def deviances(self, predictor: Floats, rows: slice = slice(None)) -> tuple[Floats, Floats]:
        """Each row's deviance and residual."""
        (cumulant, mean), y, trials = self.cumulants(predictor), self.y[rows], self.trials[rows]
        return 2 * trials * (cumulant - y * predictor + self.ceiling[rows]), trials * (y - mean)


class Binomial(Outcome):
    def cumulants(self, predictor: Floats) -> tuple[Floats, Floats]:
        odds = np.exp(-np.abs(predictor))  # of the rarer outcome
        return np.maximum(predictor, 0) + np.log1p(odds), np.maximum(odds, predictor > 0) / (1 + odds)

    def moments(self, predictor: Floats) -> tuple[Floats, Floats, Floats]:
        odds = np.exp(-np.abs(predictor))  # of the rarer outcome
        rarer = odds / (1 + odds)
        lean = np.copysign(0.5 - rarer, predictor)
        weights = self.trials * rarer * (1 - rarer)
        return self.trials * (self.y - 0.5 - lean), weights, -2 * weights * lean

    @property
    def guess(self) -> Floats:
        return np.log((self.trials * self.y + 0.5) / (self.trials * (1 - self.y) + 0.5))

    @cached_property
    def ceiling(self) -> Floats:
        return np.asarray(xlogy(self.y, self.y) + xlogy(1 - self.y, 1 - self.y))

    @cached_property
    def constant(self) -> float:
        trials = self.trials / self.frequencies
        events = trials * self.y
        return float(self.frequencies @ (gammaln(trials + 1) - gammaln(events + 1) - gammaln(trials - events + 1)))


class Poisson(Outcome):
    def cumulants(self, predictor: Floats) -> tuple[Floats, Floats]:
        mean = np.exp(np.minimum(predictor, 200))
        return mean, mean

    def moments(self, predictor: Floats) -> tuple[Floats, Floats, Floats]:
        total = self.trials * self.cumulants(predictor)[1]
        return self.trials * self.y - total, total, total

    @property
    def guess(self) -> Floats:
        return np.log(self.y + 0.5)

    @cached_property
    def ceiling(self) -> Floats:
        return np.asarray(xlogy(self.y, self.y) - self.y)

    @cached_property
    def constant(self) -> float:
        return -float(self.frequencies @ gammaln(self.y + 1))

"""One imputed copy: rounds of draws over the incomplete predictors, and then the missing outcomes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise, starmap

import numpy as np

from catreport.coding.imputation_plan import imputation_plan, modelled_auxiliaries
from catreport.coding.plan import Plan
from catreport.data.cell_values import Mask
from catreport.data.completing import Filling, filled
from catreport.data.sample import Floats, Integers, invert
from catreport.errors import InputError
from catreport.fit.crossing import factor_of, numeric_of
from catreport.fit.imputing.outcome_model import OutcomeModel, outcome_model
from catreport.fit.imputing.predictor_models import Line, Linear, Logits, Multinomial
from catreport.fit.imputing.supports import start_from_observed, support_of
from catreport.fit.observations import outcome_of, trials_of
from catreport.fit.rank import complement, lengths, r_factor
from catreport.fit.solving import planned_design

FEWEST_CANDIDATES, MOST_CANDIDATES = 8, 512
CANDIDATES_AT_ONCE = 200_000
STUCK = 0.25  # the share of values that stay as they were, past which the outcome leaves room for too few candidates
UNSEEN = -1e6  # the log of the chance of a combination of levels that was never observed


def impute_copy(plans: Sequence[Plan], copy: int) -> Filling:
    """For all of these models at once. It depends on nothing but them and the copy's number."""
    plan = imputation_plan(plans)
    assert plan.sample.imputing is not None
    chain = Chain(plan, np.random.default_rng([plan.sample.imputing.seed, copy]))
    for _ in range(plan.sample.imputing.rounds if chain.incomplete else 0):
        chain.advance()
    return chain.filling()


@dataclass(frozen=True)
class Responses:
    """The models of what depends on the predictors. Their coefficients stand side by side, the outcome's first."""

    outcome: OutcomeModel
    auxiliaries: Mapping[str, Line | Logits]

    @cached_property
    def coefficients(self) -> Floats:
        return np.hstack([self.outcome.coefficients, *(model.coefficients for model in self.auxiliaries.values())])

    @cached_property
    def places(self) -> dict[str, slice]:
        ends = accumulate((model.coefficients.shape[1] for model in self.auxiliaries.values()), initial=2)
        return dict(zip(self.auxiliaries, starmap(slice, pairwise(ends)), strict=True))


class Chain:
    """A row without an outcome says nothing of the outcome's model, so that value is drawn only at the end."""

    def __init__(self, plan: Plan, random: np.random.Generator) -> None:
        sample, formula = plan.sample, plan.sample.formula
        self.plan, self.sample, self.random, self.design = plan, sample, random, planned_design(plan)
        self.has_outcome = ~sample.gaps.get(formula.outcome.column, np.zeros(sample.n, bool))
        self.outcome, self.trials = outcome_of(sample, slice(None)), trials_of(sample, slice(None))
        self.auxiliaries = modelled_auxiliaries(sample)
        self.supports = {
            name: support_of(sample.variables[name], formula, self.design, name in self.auxiliaries)
            for name in sorted({*formula.predictors, *formula.offset_columns})
        }
        varying = {name: own for name, own in self.supports.items() if len(own.values) > 1}
        self.auxiliaries = [name for name in self.auxiliaries if name in varying]
        self.incomplete = {name: np.flatnonzero(sample.gaps[name]) for name in varying if name in sample.gaps}
        self.regressions = {
            name: Multinomial(len(own.values)) if own.is_categorical else Linear(own.columns[:, 0])
            for name, own in varying.items()
        }
        self.seen = {term.factors: self.cells_seen(term.factors) for term in plan.terms if term.factors[1:]}
        self.candidates = dict.fromkeys(self.incomplete, FEWEST_CANDIDATES)
        for name in self.incomplete:
            start_from_observed(self.supports[name], sample.gaps[name], random)
        blocks = {name: own.columns[own.places] for name, own in varying.items() if name not in self.auxiliaries}
        self.columns = np.asfortranarray(np.hstack([np.ones((sample.n, 1)), *blocks.values()]))
        self.owners = np.repeat(["", *blocks], [1, *(block.shape[1] for block in blocks.values())])

    def cells_seen(self, factors: tuple[str, ...]) -> Mask:
        """An empty cell must stay so, or its mean would come from imputed rows alone."""
        known = self.has_outcome & ~np.logical_or.reduce(
            [self.sample.gaps[n] for n in factors if n in self.sample.gaps]
        )
        seen = np.zeros([len(self.supports[name].values) for name in factors], bool)
        seen[tuple(self.supports[name].places[known] for name in factors)] = True
        return seen

    def gap_values(self) -> dict[str, Floats]:
        gaps = self.sample.gaps
        return {name: own.values[own.places[gaps[name]]] for name, own in self.supports.items() if name in gaps}

    def vectors(self, rows: Integers) -> dict[str, Floats]:
        return {name: own.vectors[own.places[rows]] for name, own in self.supports.items()}

    def drawn_models(self) -> tuple[Responses, Floats]:
        """With the linear predictors of every row that has a gap."""
        sample = self.sample
        rows = (
            np.arange(sample.n) if self.auxiliaries else np.flatnonzero(np.logical_or.reduce([*sample.gaps.values()]))
        )
        now = {name: filled(sample.variables[name], sample.gaps[name], own) for name, own in self.gap_values().items()}
        plan = replace(self.plan, sample=replace(sample, variables={**sample.variables, **now}))
        try:
            outcome = outcome_model(plan, self.design, np.flatnonzero(self.has_outcome), self.random)
        except InputError as error:
            lead = "Imputation fits the model, with any columns under `using`, to the rows that have an outcome."
            raise self.plan.refusal(f"{lead} {error.problems[0].message}", "impute") from None
        design, models = self.design.of_vectors(self.vectors(rows), len(rows)), {}
        for place, name in enumerate(self.auxiliaries):
            later = {*self.auxiliaries[place:]}
            earlier = self.design.columns(
                part for term in plan.terms if later.isdisjoint(term.columns) for part in term.parts
            )
            model = self.regressions[name].draw(design[:, earlier], self.supports[name].places, self.random)
            models[name] = replace(model, coefficients=np.eye(self.design.width)[:, earlier] @ model.coefficients)
        responses = Responses(outcome, models)
        predictors = np.zeros((sample.n, responses.coefficients.shape[1]))
        predictors[rows] = design @ responses.coefficients
        predictors[rows, 0] += sum(own.offsets[own.places[rows]] for own in self.supports.values())
        return responses, predictors

    def advance(self) -> None:
        responses, predictors = self.drawn_models()
        for name, rows in self.incomplete.items():
            support = self.supports[name]
            if name in self.auxiliaries:
                model, own = responses.auxiliaries[name], predictors[rows, responses.places[name]]
            else:
                others = self.columns[:, self.owners != name]
                model = self.regressions[name].draw(others, support.places, self.random)
                own = others[rows] @ model.coefficients
            count = len(support.values) if support.is_categorical else self.candidates[name]
            step = max(CANDIDATES_AT_ONCE // (count * predictors.shape[1]), 1)
            choices = [
                self.choose(name, rows[some], *model.candidates(own[some], count, self.random), responses, predictors)
                for some in (slice(start, start + step) for start in range(0, len(rows), step))
            ]
            if np.mean(np.concatenate(choices) == 0) > STUCK:
                self.candidates[name] = min(2 * count, MOST_CANDIDATES)
            if name not in self.auxiliaries:
                self.columns[np.ix_(rows, self.owners == name)] = support.columns[support.places[rows]]

    def choose(
        self, name: str, rows: Integers, candidates: Integers, scores: Floats, responses: Responses, predictors: Floats
    ) -> Integers:
        """One of each row's candidates, by the log of its weight and the likelihood of what depends on it."""
        support, present, vectors = self.supports[name], self.supports[name].places[rows], self.vectors(rows)
        if not support.is_categorical:  # the present value competes with the draws, which keeps the distribution right
            candidates, scores = np.column_stack([present, candidates]), np.pad(scores, [(0, 0), (1, 0)])
        tried = predictors[rows, None, :].repeat(candidates.shape[1], axis=1)
        tried[..., 0] += support.offsets[candidates] - support.offsets[present, None]
        if name in self.sample.formula.predictors:
            steps = support.vectors[candidates] - vectors[name][:, None, :]
            tried += steps @ self.design.along(name, responses.coefficients, vectors)
        loglik = responses.outcome.loglik(self.outcome[rows, None], tried[..., :2], self.trials[rows, None])
        scores = scores + np.where(self.has_outcome[rows, None], loglik, 0) + UNSEEN * self.unseen(name, rows)
        for other, model in responses.auxiliaries.items():
            if other != name:
                scores += model.loglik(self.supports[other].places[rows, None], tried[..., responses.places[other]])
        best = np.arange(len(rows)), (scores + self.random.gumbel(size=scores.shape)).argmax(axis=1)
        support.places[rows], predictors[rows] = candidates[best], tried[best]
        return np.asarray(best[1])

    def unseen(self, name: str, rows: Integers) -> Floats | int:
        """Row × level: in how many interactions that level would put the row in a cell that was never observed."""
        return sum(
            ~np.moveaxis(seen, factors.index(name), -1)[
                tuple(self.supports[n].places[rows] for n in factors if n != name)
            ]
            for factors, seen in self.seen.items()
            if name in factors
        )

    def filling(self) -> Filling:
        if self.has_outcome.all():
            return self.gap_values()
        sample, rows, atom = self.sample, np.flatnonzero(~self.has_outcome), self.sample.formula.outcome
        responses, predictors = self.drawn_models()
        design = self.design.of_vectors(self.vectors(np.arange(sample.n)), sample.n)
        unsettled = complement(r_factor(design[self.has_outcome]).T / np.sqrt(sample.n))
        if (unknown := lengths(design[rows] @ unsettled) > 1e-5 * lengths(design[rows])).any():
            row, factors = rows[unknown.argmax()], (factor_of(sample, name) for name in self.design.factor_names)
            levels = ", ".join(f"{x.name} = {x.levels[self.supports[x.name].places[row]]}" for x in factors)
            raise self.plan.refusal(
                f"'{atom.column}' cannot be imputed in row {sample.rows[row]}, as no row like it has an outcome"
                f"{f' ({levels})' if levels else ''}. Merge levels, or leave those rows out with `subset`.",
                "impute",
            )
        values = responses.outcome.draw(predictors[rows], self.trials[rows], self.random)
        if self.plan.options.outcome == "continuous":
            if atom.function in ("sqrt", "power"):  # which reach no lower
                values = values.clip(self.outcome.min())
            assert sample.imputing is not None
            values = numeric_of(sample, atom.column).unscaled(invert(atom, values)).clip(*sample.imputing.bounds)
        elif sample.event is not None:
            event = factor_of(sample, atom.column).levels.index(sample.event)
            values = np.where(values == 1, event, 1.0 - event)
        return self.gap_values() | {atom.column: values}

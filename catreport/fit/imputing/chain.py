"""One imputed copy: rounds of draws over the incomplete predictors, and then the missing outcomes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from catreport.coding.imputation_plan import imputation_plan
from catreport.coding.plan import Plan
from catreport.data.completing import Filling, filled
from catreport.data.sample import Floats, Integers, invert
from catreport.errors import InputError
from catreport.fit.crossing import factor_of, numeric_of
from catreport.fit.imputing.outcome_model import OutcomeModel, outcome_model
from catreport.fit.imputing.predictor_models import Multinomial, linear_draw
from catreport.fit.imputing.supports import start_from_observed, support_of
from catreport.fit.observations import outcome_of, trials_of
from catreport.fit.rank import TOLERANCE, lengths
from catreport.fit.solving import planned_design

FEWEST_CANDIDATES, MOST_CANDIDATES = 8, 512
CANDIDATES_AT_ONCE = 200_000
UNSEEN = -1e6  # the log of the chance of a combination of levels that was never observed


def impute_copy(plans: Sequence[Plan], copy: int) -> Filling:
    """For all of these models at once. It depends on nothing but them and the copy's number."""
    plan = imputation_plan(plans)
    assert plan.sample.imputing is not None
    chain = Chain(plan, np.random.default_rng([plan.sample.imputing.seed, copy]))
    for _ in range(plan.sample.imputing.rounds if chain.incomplete else 0):
        chain.advance()
    return chain.filling()


class Chain:
    """A row without an outcome says nothing of the outcome's model, so that value is drawn only at the end."""

    def __init__(self, plan: Plan, random: np.random.Generator) -> None:
        sample = plan.sample
        self.plan, self.sample, self.random, self.design = plan, sample, random, planned_design(plan)
        self.target = sample.formula.outcome.column
        names = sorted({*sample.formula.predictors, *(atom.column for atom in sample.formula.offsets)})
        self.supports = {name: support_of(sample.variables[name], sample.formula, self.design) for name in names}
        self.incomplete = {name: np.flatnonzero(sample.gaps[name]) for name in names if name in sample.gaps}
        self.has_outcome = ~sample.gaps.get(self.target, np.zeros(sample.n, bool))
        self.outcome, self.trials = outcome_of(sample, slice(None)), trials_of(sample, slice(None))
        self.seen = {term.factors: self.cells_seen(term.factors) for term in plan.terms if term.factors[1:]}
        self.candidates = dict.fromkeys(self.incomplete, FEWEST_CANDIDATES)
        self.multinomials = {name: Multinomial(len(self.supports[name].values)) for name in self.incomplete}
        for name in self.incomplete:
            start_from_observed(self.supports[name], sample.gaps[name], random)
        blocks = {name: own.columns[own.places] for name, own in self.supports.items()}
        self.columns = np.asfortranarray(np.hstack([np.ones((sample.n, 1)), *blocks.values()]))
        self.owners = np.repeat(["", *blocks], [1, *(block.shape[1] for block in blocks.values())])

    def cells_seen(self, factors: tuple[str, ...]) -> np.ndarray:
        """An empty cell must stay so, or its mean would come from imputed rows alone."""
        known = ~np.logical_or.reduce([self.sample.gaps.get(name, ~self.has_outcome) for name in factors])
        seen = np.zeros([len(self.supports[name].values) for name in factors], bool)
        seen[tuple(self.supports[name].places[known & self.has_outcome] for name in factors)] = True
        return seen

    def drawn_model(self) -> OutcomeModel:
        now = {
            name: filled(self.sample.variables[name], self.sample.gaps[name], own)
            for name, own in self.gap_values().items()
        }
        plan = replace(self.plan, sample=replace(self.sample, variables={**self.sample.variables, **now}))
        try:
            return outcome_model(plan, self.design, np.flatnonzero(self.has_outcome), self.random)
        except InputError as error:
            lead = "Imputation fits the model, with any columns under `using`, to the rows that have an outcome."
            raise self.plan.refusal(f"{lead} {error.problems[0].message}", "impute") from None

    def gap_values(self) -> dict[str, Floats]:
        return {
            name: self.supports[name].values[self.supports[name].places[rows]] for name, rows in self.incomplete.items()
        }

    def design_rows(self, model: OutcomeModel, rows: Integers) -> Floats:
        vectors = {name: own.vectors[own.places[rows]] for name, own in self.supports.items()}
        return model.fit.design.of_vectors(vectors, len(rows))

    def predictors(self, model: OutcomeModel, rows: Integers) -> Floats:
        predictors = self.design_rows(model, rows) @ model.coefficients
        predictors[:, 0] += sum(own.offsets[own.places[rows]] for own in self.supports.values())
        return predictors

    def advance(self) -> None:
        model, predictors = self.drawn_model(), np.zeros((self.sample.n, 2))
        rows = np.unique(np.concatenate(list(self.incomplete.values())))
        predictors[rows] = self.predictors(model, rows)
        for name, rows in self.incomplete.items():
            support, others = self.supports[name], self.columns[:, self.owners != name]
            before = support.places[rows]
            if support.is_categorical:
                multinomial = self.multinomials[name]
                logits = multinomial.logits(multinomial.draw(others, support.places, self.random), others[rows]).T
                every = np.broadcast_to(np.arange(len(support.values)), logits.shape)
                self.choose(name, rows, every, logits + UNSEEN * self.unseen(name, rows), model, predictors)
            else:
                self.choose_near(
                    name, *linear_draw(others, support.columns[support.places, 0], self.random), model, predictors
                )
                if np.mean(support.places[rows] == before) > 0.5:  # the outcome leaves so little room that few fit
                    self.candidates[name] = min(2 * self.candidates[name], MOST_CANDIDATES)
            self.columns[np.ix_(rows, self.owners == name)] = support.columns[support.places[rows]]

    def unseen(self, name: str, rows: Integers) -> Floats:
        """Row × level: how many of the interactions it would put in a cell that was never observed."""
        total = np.zeros((len(rows), len(self.supports[name].values)))
        for factors, seen in self.seen.items():
            if name in factors:
                others = tuple(self.supports[each].places[rows] for each in factors if each != name)
                total += ~np.moveaxis(seen, factors.index(name), -1)[others]
        return total

    def choose_near(self, name: str, means: Floats, errors: Floats, model: OutcomeModel, predictors: Floats) -> None:
        """The present value competes with fresh draws, which leaves the right distribution as it is."""
        support, count = self.supports[name], self.candidates[name]
        borders = (support.columns[1:, 0] + support.columns[:-1, 0]) / 2
        for rows in np.array_split(self.incomplete[name], -(-len(self.incomplete[name]) * count // CANDIDATES_AT_ONCE)):
            fresh = np.searchsorted(borders, means[rows, None] + self.random.choice(errors, (len(rows), count)))
            prior = np.zeros((len(rows), count + 1))
            prior[:, 0] = UNSEEN * ~self.has_outcome[rows]
            self.choose(name, rows, np.column_stack([support.places[rows], fresh]), prior, model, predictors)

    def choose(
        self, name: str, rows: Integers, candidates: Integers, prior: Floats, model: OutcomeModel, predictors: Floats
    ) -> None:
        """One of each row's candidates, by the log of its `prior` and the likelihood of the row's outcome."""
        support, design, present = self.supports[name], model.fit.design, self.supports[name].places[rows]
        tried = predictors[rows, None, :].repeat(candidates.shape[1], axis=1)
        tried[..., 0] += support.offsets[candidates] - support.offsets[present, None]
        if name in self.sample.formula.predictors:
            vectors = {each: own.vectors[own.places[rows]] for each, own in self.supports.items()}
            steps = support.vectors[candidates] - vectors[name][:, None, :]
            tried += steps @ design.along(name, model.coefficients, vectors)
        loglik = model.loglik(self.outcome[rows, None], tried, self.trials[rows, None])
        scores = prior + np.where(self.has_outcome[rows, None], loglik, 0) + self.random.gumbel(size=prior.shape)
        best = np.arange(len(rows)), scores.argmax(axis=1)
        support.places[rows], predictors[rows] = candidates[best], tried[best]

    def filling(self) -> Filling:
        if self.has_outcome.all():
            return self.gap_values()
        model, rows, atom = self.drawn_model(), np.flatnonzero(~self.has_outcome), self.sample.formula.outcome
        design = self.design_rows(model, rows)
        if (unknown := lengths(design @ model.fit.design.aliased) > TOLERANCE * lengths(design)).any():
            raise self.plan.refusal(
                f"'{self.target}' cannot be imputed in row {self.sample.rows[rows[unknown.argmax()]]}, as no row with "
                "its levels has an outcome. Merge levels, or leave those rows out with `subset`.",
                "impute",
            )
        values = model.draw(self.predictors(model, rows), self.trials[rows], self.random)
        if self.plan.options.outcome == "continuous":
            if atom.function in ("sqrt", "power"):  # which reach no lower
                values = values.clip(self.outcome.min())
            values = numeric_of(self.sample, self.target).unscaled(invert(atom, values))
        elif self.sample.event is not None:
            event = factor_of(self.sample, self.target).levels.index(self.sample.event)
            values = np.where(values == 1, event, 1.0 - event)
        return self.gap_values() | {self.target: values}

"""What a mixed model says of its groups. It is the seam's `RandomPart`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from catreport.config.formula_terms import term_name
from catreport.data.sample import Floats
from catreport.fit.mixed.mixed_model import MixedModel
from catreport.fit.mixed.random_columns import Block
from catreport.fit.mixed.singular import vanished
from catreport.results.variation import GroupingInfo, RandomEffect, RandomTermInfo, Vanished

NEGLIGIBLE = 1e-12  # of the variance that the terms of a sum have by themselves


@dataclass(frozen=True)
class RandomEffects:
    model: MixedModel

    def blocks(self) -> Iterator[tuple[str, Block, Floats, Floats]]:
        """Each with its grouping's name, its covariance and its groups' predicted effects."""
        maximum = self.model.maximum
        for level, covariance, modes in zip(self.model.levels, maximum.covariances, maximum.modes, strict=True):
            for block, own in level.with_places():
                yield ":".join(level.group), block, covariance[own, own], modes[:, own]

    @property
    def effects(self) -> list[RandomEffect]:
        rows: list[RandomEffect] = []
        for group, block, own, _ in self.blocks():
            covariance = block.to_coded @ own @ block.to_coded.T
            variances = np.diag(covariance)
            sds = np.sqrt(np.where(variances <= NEGLIGIBLE * block.to_coded**2 @ np.diag(own), 0, variances))
            known = np.where(sds > 0, sds, np.nan)
            correlations = (covariance / known / known[:, None]).clip(-1, 1)
            for index, estimand in enumerate(block.estimands):
                above = correlations[index, :index] if block.random.correlated else []
                rows.append(
                    {"group": group, **estimand, "sd": finite(sds[index]), "correlations": [*map(finite, above)]}
                )
        return rows

    @property
    def predicted(self) -> list[Floats]:
        return [column for _, block, _, modes in self.blocks() for column in block.to_coded @ modes.T]

    @property
    def groupings(self) -> list[GroupingInfo]:
        model, sample = self.model, self.model.plan.sample
        found = []
        for level, variance in zip(model.levels, model.variances, strict=True):
            sizes, own = np.bincount(level.levels, model.fixed.frequencies), sample.groupings[level.group]
            others = (sample.groupings[other.group] for other in model.levels if other is not level)
            terms = [block.random for block in level.blocks]
            found.append(
                GroupingInfo(
                    name=own.name,
                    labels=list(own.labels),
                    count=own.count,
                    fewest_rows=int(sizes.min()),
                    most_rows=int(sizes.max()),
                    is_id=bool(sample.owners and own.has_groups_of(sample.owners)),
                    nested_in=[other.name for other in others if not own.varies_within(other)],
                    terms=[
                        RandomTermInfo(
                            slopes=[*map(term_name, each.terms)], intercept=each.intercept, correlated=each.correlated
                        )
                        for each in terms
                    ],
                    variance=variance,
                    icc=variance / model.unexplained,
                )
            )
        return found

    @property
    def vanished(self) -> list[Vanished]:
        return list(vanished(self.model))

    @property
    def parameters(self) -> tuple[int, int]:
        return sum(sum(grouping.blocks) for grouping in self.model.groupings), self.model.variance_parameters

    @property
    def variance_df(self) -> float:
        """Satterthwaite's, as if each component were a mean square."""
        model = self.model
        counts = [max(int(level.levels.max()), 1) for level in model.levels]
        parts = np.array([*model.variances, model.residual_variance])
        return float(parts.sum() ** 2 / np.sum(parts**2 / [*counts, model.df_resid]))

    def new_group_sd(self, weights: Mapping[str, Floats], numbers: Mapping[str, Floats]) -> float:
        total = 0.0
        for _, block, covariance, _ in self.blocks():
            design = block.coded.design
            values = {name: basis.at(numbers[name]) for name, basis in design.numerics.items() if name in numbers}
            [row] = design.functions(weights, values) @ block.to_design
            total += row @ covariance @ row
        return float(np.sqrt(max(total, 0)))


def finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None

"""What linear and generalized fits both report, for the columns as they were given."""

import numpy as np

from catreport.data.sample import Floats
from catreport.fit.multilevel.groupings import MixedFit
from catreport.fit.multilevel.position import Position


class FitAtPosition(MixedFit):
    def __init__(self, position: Position, modes: Floats, unit: float, sigma: float) -> None:
        """`modes` are along the position's axes, in multiples of `unit`. Its SDs are multiples of `sigma`."""
        effects = position.effects
        axes = effects.to_given @ position.axes
        root, modes = sigma * axes * position.sds, effects.apply(unit * axes * (position.sds > 0), modes)
        self.covariances = [root[factor.span] @ root[factor.span].T for factor in effects.factors]
        self.modes = [factor.part(modes)[..., 0] for factor in effects.factors]
        self.ranks = [
            tuple(int(np.count_nonzero(position.sds[factor.span][block])) for block in factor.blocks)
            for factor in effects.factors
        ]

"""Every order of elimination gives what the dense matrices do."""

import numpy as np
import pytest

from catreport.fit.multilevel import rounds
from catreport.fit.multilevel.batches import DenseBatch
from catreport.fit.multilevel.elimination import Elimination
from catreport.fit.multilevel.groupings import Grouping
from catreport.fit.multilevel.layout import layout_of
from catreport.fit.multilevel.traces import traces_of

pytestmark = pytest.mark.quick

ROWS = 300
# The costs of a round and of a scattered product, and what they lead to.
PLANS = {
    "one core": (1e20, 400, lambda batches: len(batches) == 1),
    "many rounds": (0, 1, lambda batches: sum(not each.untouched and each.reach > 0 for each in batches) > 3),
    "a late dense round": (
        0,
        400,
        lambda batches: any(type(each) is DenseBatch and not each.untouched for each in batches),
    ),
}


@pytest.mark.parametrize("plan", PLANS)
@pytest.mark.parametrize("sds", [[1, 0.3, 2, 0.1, 0.7, 0.4], [0, 1, 0.5, 0, 0, 0], [0] * 6, [30, 0, 0.01, 1, 5, 20]])
def test_the_elimination_agrees_with_dense_algebra(monkeypatch, plan, sds):
    round_cost, scatter_cost, expected = PLANS[plan]
    monkeypatch.setattr(rounds, "ROUND_COST", round_cost)
    monkeypatch.setattr(rounds, "SCATTER_COST", scatter_cost)
    random = np.random.default_rng(1)
    pupil = np.arange(ROWS) % 100
    school = np.where(random.random(ROWS) < 0.05, random.integers(0, 25, ROWS), pupil // 4)
    columns = np.column_stack([np.ones(ROWS), random.normal(size=(ROWS, 2))])
    rater = random.integers(0, 9, ROWS)
    groupings = [Grouping(pupil, columns[:, :2], (2,)), Grouping(school, columns, (2, 1))]
    layout = layout_of([*groupings, Grouping(rater, columns[:, :1], (1,))], 0)
    assert expected(layout.batches)
    effects, sds, weights = layout.effects, np.array(sds, dtype=float), random.uniform(0.5, 2, ROWS)
    axes = np.eye(6)
    for block in effects.blocks:
        axes[block, block] = np.linalg.qr(random.normal(size=axes[block, block].shape)).Q
    elimination = Elimination(layout, layout.cross_products(weights), axes, sds)

    identity = np.eye(effects.size)
    z = np.column_stack([effects.per_row(effects.apply(axes, unit[:, None])) for unit in identity])
    weighted, gamma = z * np.sqrt(weights)[:, None], effects.apply(np.diag(sds**2), identity)
    v = np.eye(ROWS) + weighted @ gamma @ weighted.T
    m = weighted.T @ np.linalg.solve(v, weighted)
    products = [effects.apply(direction, m) for direction in effects.directions]
    rows, given = random.normal(size=(ROWS, 2)), random.normal(size=(effects.size, 2))
    scores = weighted.T @ np.linalg.solve(v, rows) + m @ given

    def close(values):
        return pytest.approx(np.array(values), rel=1e-6, abs=1e-7)

    assert elimination.log_determinant == close(np.linalg.slogdet(v).logabsdet)
    assert np.array(elimination.solve(weighted.T @ rows, given)) == close([scores, gamma @ scores - given])
    assert effects.coordinates(elimination.precision) == close([np.trace(each) for each in products])
    assert traces_of(elimination) == close([[np.sum(left * right.T) for left in products] for right in products])
    if sds.max() < 10:  # past which the dense formula is the less accurate
        assert layout.row_variances(elimination.covariance, axes) == close(
            np.diag(z @ (gamma - gamma @ m @ gamma) @ z.T)
        )

"""The reduced rows do exactly what the full design matrix would."""

import numpy as np
import pytest
from analysing import column, plan_of, results_of, simulated

from catreport.fit import matrix as module
from catreport.fit.families import family_named
from catreport.fit.solving import planned_design, solve


@pytest.mark.parametrize("formula", ["y ~ a * b + c", "y ~ a * x + b * z + x:z", "y ~ x + z"])
@pytest.mark.parametrize("chunk_rows", [1, 7, 1024])
@pytest.mark.parametrize("many_columns", [1, 1000])
def test_every_product_equals_the_dense_one(formula, chunk_rows, many_columns, monkeypatch):
    monkeypatch.setattr(module, "MANY_COLUMNS", many_columns)
    monkeypatch.setattr(module, "CHUNK_ROWS", chunk_rows)
    monkeypatch.setattr(module, "BATCH_ROWS", 64)
    frame, random = simulated(0, 300), np.random.default_rng(0)
    plan = plan_of(frame, formula)
    fit = solve(plan, family_named("gaussian"), planned_design(plan))
    design, matrix = fit.design, fit.observations.matrix
    levels = {name: np.eye(len(basis))[frame[name].str[1].astype(int)] for name, basis in design.factors.items()}
    dense = design.functions(
        levels, {name: basis.at(frame[name].to_numpy()) for name, basis in design.numerics.items()}
    )
    b, root = random.normal(size=design.width), random.normal(size=(design.width, 2))
    v, weights, rows = random.normal(size=300), random.random(300), random.integers(0, 300, 9)
    np.testing.assert_allclose(matrix.times(b), dense @ b)
    np.testing.assert_allclose(matrix.sums(v), v @ dense)
    np.testing.assert_allclose(matrix.dense(rows), dense[rows], atol=1e-12)
    np.testing.assert_allclose(matrix.squared_lengths(root), ((dense @ root) ** 2).sum(axis=1))
    triangle, whole = matrix.triangle(weights, v), np.column_stack([dense, v])
    np.testing.assert_allclose(triangle.T @ triangle, whole.T * weights @ whole, atol=1e-10)


@pytest.mark.parametrize("many_columns", [1, 1000])
def test_an_ill_conditioned_polynomial_keeps_its_digits(many_columns, monkeypatch):
    monkeypatch.setattr(module, "MANY_COLUMNS", many_columns)
    x = np.arange(100.0, 121)
    # A fifth difference is orthogonal to every polynomial of lower degree, so it is exactly the residual.
    y = 3 + 2 * x - x**2 + x**3 / 4 + np.pad([1, -5, 10, -10, 5, -1], (7, 8))
    results = results_of({"x": x, "y": y}, "y ~ x + I(x^2) + I(x^3)")
    np.testing.assert_allclose(column(results["coefficients"], "estimate"), [3, 2, -1, 0.25], rtol=1e-7)
    assert results["fit"]["ss_resid"] == pytest.approx(252)

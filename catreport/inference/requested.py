"""What the config asks for under `predict` and `test_value`."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from catreport.coding.contrasts_and_points import Point
from catreport.data.sample import Floats, evaluate
from catreport.fit.crossing import numeric_of
from catreport.fit.estimator import Fit
from catreport.inference.categories import category_probabilities
from catreport.inference.estimates import as_means, as_tests, critical, estimate_means, from_images, images_of
from catreport.inference.grid import Grid
from catreport.inference.standardizing import residual_yardstick
from catreport.results.model import OneSample, Prediction


def prediction(fit: Fit, point: Point, categories: tuple[str, ...]) -> Prediction:
    sample, grid, cell = fit.plan.sample, Grid(fit, tuple(point.levels)), np.array(list(point.levels.values()), int)
    row = Prediction(at={**grid.levels_of(cell), **point.values}, outside_data=[])
    scaled: dict[str, Floats] = {}
    for column, value in point.values.items():
        variable = numeric_of(sample, column)
        scaled[column] = np.array([variable.scaled(value)])
        if not variable.values.min() <= scaled[column][0] <= variable.values.max():
            row["outside_data"].append(column)
    numbers = {name: basis.at(scaled[name]) for name, basis in fit.design.numerics.items() if name in scaled}
    offset = sum(
        float(evaluate(atom, scaled[atom.column])[0]) for atom in sample.formula.offsets if atom.column in scaled
    )
    function = grid.functions(numbers, cell[None, :])
    if fit.plan.options.outcome == "ordered":
        row["probabilities"] = dict(zip(categories, category_probabilities(fit, function, offset), strict=True))
        return row
    mean = estimate_means(fit, function, offset)
    [row["mean"]] = as_means(fit, mean, fit.scale.mean)
    weights = {name: np.eye(len(fit.plan.codings[name].levels))[[level]] for name, level in point.levels.items()}
    se = np.hypot(mean.se[0], fit.random.new_group_sd(weights, scaled) if fit.random else 0)
    centre = float(mean.value[0]), float(se), float(critical(fit.plan.alpha, mean.df)[0])
    if fit.likelihood and (interval := fit.likelihood.new_row(*centre, fit.scale.mean or np.positive)):
        row["new_row"] = interval
    return row


def one_sample(fit: Fit) -> Iterator[OneSample]:
    if value := fit.plan.test_value:
        images = images_of(fit, fit.design.functions({}))
        excess = from_images(fit, images._replace(value=images.value - value.modelled))
        [test] = as_tests(excess, critical(fit.plan.alpha, excess.df), excess.p, fit.scale.ratio)
        row = cast(OneSample, {"term": "Intercept", "value": value.given, **test})
        if not fit.random and (yardstick := residual_yardstick(fit)):
            [row["cohens_d"]] = yardstick.measure(excess, fit.plan.alpha)
        yield row

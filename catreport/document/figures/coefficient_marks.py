"""A one-factor model's intercept and coefficients, marked on its means. All follows from the weights."""

from dataclasses import dataclass
from math import copysign, isclose

from catreport.document.drawing import Pen
from catreport.document.figures.layout.bands import Bands
from catreport.document.figures.layout.canvas import Canvas
from catreport.document.figures.layout.palette import REFERENCE, VERMILLION
from catreport.results.model import Coefficient, ModelResults
from catreport.results.scale import one, scale_of

MOST_LEVELS = 12
ARROW = Pen(VERMILLION, 1.25)


@dataclass(frozen=True)
class Arrow:
    """From what a coefficient compares with, by the coefficient's own size. Values are on the scale of the axis."""

    coefficient: Coefficient
    position: int  # a level's or, where the coefficient belongs to no single level, one past the levels
    start: float
    end: float
    exact: bool  # the coefficient is a plain difference, so the arrow ends at what it compares


@dataclass(frozen=True)
class Marks:
    intercept: Coefficient
    arrows: list[Arrow]


def coefficient_marks(model: ModelResults, term: str) -> Marks | None:
    """None unless the factor is the only predictor, and all of its few means are known."""
    if term not in model["factors"] or [test["term"] for test in model["terms"]] != [term]:
        return None
    if model["outcome"]["power"] < 0:  # going back turns the order round, so a positive coefficient would point down
        return None
    means = {row["levels"][term]: row["estimate"] for row in model["means"] if row["estimate"] is not None}
    levels = model["factors"][term]["levels"]
    intercept = next((row for row in model["coefficients"] if row["term"] == "Intercept"), None)
    if intercept is None or intercept["estimate"] is None or len(means) < len(levels) or len(levels) > MOST_LEVELS:
        return None
    differences = [row for row in model["coefficients"] if row["kind"] == "difference"]
    origins = [_origin(row["weights"][term], intercept["weights"][term]) for row in differences]
    owners = [owner for owner, _, _ in origins]
    beside_levels = None not in owners and len(set(owners)) == len(owners)
    arrows = []
    for index, (row, (owner, origin, exact)) in enumerate(zip(differences, origins, strict=True)):
        start = sum(weight * means[level] for level, weight in origin.items())
        end = start + sum(weight * means[level] for level, weight in row["weights"][term].items())
        position = levels.index(owner) if owner and beside_levels else len(levels) + index
        arrows.append(Arrow(row, position, _on_axis(model, start), _on_axis(model, end), exact))
    return Marks(intercept, arrows)


def _origin(weights: dict[str, float], intercept: dict[str, float]) -> tuple[str | None, dict[str, float], bool]:
    """The level that the weights single out, the average that they compare it with, and whether they do no more."""
    total = {level: weights.get(level, 0) + intercept.get(level, 0) for level in weights | intercept}
    reached = [level for level, weight in total.items() if abs(weight) > 1e-9]
    if len(reached) == 1:
        return reached[0], intercept, True
    above = [level for level, weight in weights.items() if weight > 0]
    size = sum(weights[level] for level in above)
    below = {level: -weight / size for level, weight in weights.items() if weight < 0}
    return above[0] if len(above) == 1 else None, below, isclose(size, 1)


def _on_axis(model: ModelResults, value: float) -> float:
    """From the model's own scale to that of the means' `back`."""
    back = scale_of(model).mean
    return one(back, value) if back else value


def draw_marks(canvas: Canvas, bands: Bands, marks: Marks, intercept: float, levels: int) -> None:
    canvas.lines(bands.rule(intercept), REFERENCE)
    for arrow in marks.arrows:
        beside = min(bands.pitch * 0.36, 26) if arrow.position < levels else 0
        place, ends = [arrow.position] * 2, [arrow.start, arrow.end]
        canvas.lines(bands.segments(place, ends, ends, (beside - 3, beside + 3)), Pen(VERMILLION, 0.6))
        x0, y0, x1, y1 = bands.trace(place, ends, beside)
        length = x1 - x0 + y1 - y0
        head = copysign(min(5.5, abs(length)), length)
        half = 0.45 * head
        if bands.upright:
            shaft, tip = (x0, y0, x1, y1 - head), (x1, y1, x1 - half, y1 - head, x1 + half, y1 - head)
        else:
            shaft, tip = (x0, y0, x1 - head, y1), (x1, y1, x1 - head, y1 - half, x1 - head, y1 + half)
        canvas.lines([shaft], ARROW)
        canvas.areas([tip], VERMILLION)

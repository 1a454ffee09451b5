"""The axis of a model's outcome."""

from collections.abc import Sequence

from catreport.document.figures.layout.scales import Scale, linear, logarithmic
from catreport.document.figures.subject import Subject

FARTHEST = 3  # how far an interval may stretch the axis, in multiples of the largest rate


def outcome_scale(subject: Subject, values: Sequence[float], limits: Sequence[float]) -> Scale:
    """Holds all the values, and the intervals' limits unless a log link has made one enormous."""
    if subject.vocabulary.scale == "log":
        return logarithmic([*values, *limits])
    if subject.kind == "binary":
        return linear([0, *values, *limits], proportion=True)
    if subject.kind != "continuous":
        limits = [min(limit, (1 + FARTHEST) * max(values)) for limit in limits]
    return linear([*values, *limits])

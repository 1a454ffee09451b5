"""Every table whose rows carry a verdict."""

from typing import TypedDict

from catreport.fit.estimator import Fit
from catreport.inference import marginal, shapes
from catreport.inference.cell_contrasts import contrasts, hypotheses, outside_pairs
from catreport.inference.coded_coefficients import coefficients
from catreport.inference.marginal_slopes import marginal_slopes
from catreport.inference.requested import one_sample
from catreport.inference.term_tests import term_tests
from catreport.results.model import (
    Coefficient,
    Contrast,
    CurveTest,
    MarginalSlope,
    OneSample,
    Pair,
    Slope,
    TermTest,
    Trend,
)


class Tested(TypedDict):
    coefficients: list[Coefficient]
    left_out: list[Coefficient]
    fillers: list[Coefficient]
    terms: list[TermTest]
    pairwise: list[Pair]
    probes: list[Pair]
    slopes: list[Slope]
    slope_differences: list[Pair]
    marginal_slopes: list[MarginalSlope]
    tangents: list[MarginalSlope]
    curves: list[CurveTest]
    trends: list[Trend]
    contrasts: list[Contrast]
    hypotheses: list[Contrast]
    outside_pairs: list[Contrast]
    one_sample: list[OneSample]


def tested_tables(fit: Fit) -> Tested:
    presented, left_out, fillers = coefficients(fit)
    return Tested(
        coefficients=presented,
        left_out=left_out,
        fillers=fillers,
        terms=term_tests(fit),
        pairwise=list(marginal.pairwise(fit)),
        probes=list(marginal.probes(fit)),
        slopes=list(marginal.slopes(fit)),
        slope_differences=list(marginal.slope_differences(fit)),
        marginal_slopes=marginal_slopes(fit),
        tangents=list(shapes.tangents(fit)),
        curves=list(shapes.curves(fit)),
        trends=list(shapes.trends(fit)),
        contrasts=list(contrasts(fit)),
        hypotheses=list(hypotheses(fit)),
        outside_pairs=list(outside_pairs(fit)),
        one_sample=list(one_sample(fit)),
    )

"""What figures draw beyond the results. It holds values of single rows, so it stays out of results.json."""

from typing import Literal, NotRequired, TypedDict

from catreport.results.model import Levels, ModelResults


class Points(TypedDict):
    """Parallel lists, for all rows or for a random draw of them together with the extremes."""

    rows: list[int]
    extreme: list[bool]  # added to the draw for being extreme, so not to be counted in a density
    outcome: list[float]  # on the scale of the means' `back` if they have one, else the model's; ordinal: 0, 1, …
    fitted: list[float]  # on the model's own scale. This and the next five are empty where a model has no residuals
    residual: list[float]  # Gaussian: raw; else seeded quantile residuals
    standardized: list[float]
    normal_quantile: list[float]  # of the row's rank among all rows
    leverage: list[float]  # this and the next are empty for ordinal models
    cooks: list[float]
    factors: dict[str, list[int]]  # indices of levels
    numerics: dict[str, list[float]]  # in the file's units


class Curve(TypedDict):
    """The fitted mean along one number, over the group's own range, on the scale of `outcome`."""

    term: str
    variable: str  # the column
    levels: Levels
    probe: NotRequired[tuple[str, int | None, float]]  # another number's column, any SDs from its mean, and its value
    x: list[float]  # in the file's units
    estimate: list[float]
    ci_low: list[float]
    ci_high: list[float]


class EffectCurve(TypedDict):
    """The slope or difference of a term's row of `regions`, along its moderator and on the model's scale."""

    term: str
    x: list[float]  # in the file's units
    estimate: list[float]
    ci_low: list[float]
    ci_high: list[float]


class OwnLine(TypedDict):
    levels: Levels  # of the figure's other factors
    x: list[float]  # a factor's indices of levels, or a number in the file's units
    y: list[float]  # on the scale of `outcome`


class OwnLines(TypedDict):
    """The lines of `drawn` people, or other groups, in the figure of a term."""

    term: str
    along: str
    group: str
    drawn: int
    total: int
    of: Literal["values", "means", "slopes", "fitted"]  # their own, or the model's for each
    lines: list[OwnLine]


class PredictedEffects(TypedDict):
    """Of the row `index` of the results' `random`, in all groups or at evenly spaced ranks."""

    index: int
    standardized: list[float]
    normal_quantile: list[float]
    thinned: bool


class ResidualBin(TypedDict):
    fitted: float
    quartiles: list[float]  # of the standardized residuals


class ResidualSummary(TypedDict):
    """Under `privacy`, in place of the rows' own: rounded quantiles, overall and along the fitted values."""

    normal_quantile: list[float]
    standardized: list[float]
    bins: list[ResidualBin]


class Plots(TypedDict):
    points: Points  # none under `privacy`
    residuals: NotRequired[ResidualSummary]
    parameters: int  # for the contours of Cook's distance
    # Per group for each term that crosses one number with factors, per probe for each that crosses two numbers, and
    # for numbers in no such term (`term` is then the number's). Ordinal: the expected category.
    curves: list[Curve]
    effects: list[EffectCurve]
    own_lines: list[OwnLines]
    random: list[PredictedEffects]


class Analysis(TypedDict):
    results: ModelResults
    plots: Plots

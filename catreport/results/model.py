"""One model's results. None stands for what cannot be estimated, and what `privacy` withholds is absent."""

from typing import Literal, NotRequired, TypedDict

from catreport.results.estimand import Estimand, Weights
from catreport.results.flow import RowFlow
from catreport.results.imputation import Imputation
from catreport.results.variation import Estimation, GroupingInfo, RandomEffect, Vanished

OutcomeKind = Literal["continuous", "binary", "count", "ordered"]
Link = Literal["identity", "logit", "log"]
Adjustment = Literal["tukey", "dunnett", "holm", "bonferroni", "sidak", "scheffe", "fdr", "none"]
Errors = Literal["classical", "welch", "HC0", "HC1", "HC2", "HC3", "cluster", "survey"]
Scaling = Literal["center", "sd", "2sd"]
Function = Literal["log", "log2", "log10", "log1p", "sqrt", "power"]
Kind = Literal["independent", "within", "mixed", "survey"]  # how a model's rows hang together
Levels = dict[str, str]  # factor: level


class Interval(TypedDict):
    estimate: float | None
    ci_low: float | None
    ci_high: float | None


class Estimate(Interval):
    """A value on the model's own scale.

    `back` is on the scale that people read. For a mean (and a coefficient of kind "mean") it is a probability, a rate,
    a geometric mean or a squared root. For anything else it is a ratio, and only a log outcome or a link has one.
    """

    se: float | None
    df: float | None  # None for a normal interval or test
    back: NotRequired[Interval]


class Test(Estimate):
    """An estimate tested against zero by t, or by z where `df` is None. Each row has its own df."""

    statistic: float | None
    p: float | None


class Coefficient(Estimand, Test):
    beta: NotRequired[Interval]  # the coefficient with the outcome and the numbers as z scores
    fmi: NotRequired[float | None]  # under imputation, the fraction of missing information


class Verdict(TypedDict):
    """A joint test: F where `df_resid` is a number, else χ²."""

    df: float
    df_resid: float | None
    statistic: float | None
    p: float | None
    df_untested: NotRequired[int]  # further df of the hypothesis, which rest on a single cluster or row


class Sphericity(TypedDict):
    """Greenhouse and Geisser's ε, and the df that it multiplies."""

    epsilon: float
    df: int
    df_resid: int


class TermTest(Verdict):
    term: str
    factors: list[str]
    atoms: list[str]  # the numeric ones
    ss: NotRequired[float]  # this and the rest: classical Gaussian only
    eta2_partial: NotRequired[float]
    eta2_partial_ci: NotRequired[list[float | None]]
    omega2_partial: NotRequired[float]
    omega2_partial_ci: NotRequired[list[float | None]]
    mse: NotRequired[float]  # this and the rest: under `within`, beside `ss` and `eta2_partial`
    eta2_generalized: NotRequired[float]
    sphericity: NotRequired[Sphericity]


class Observed(TypedDict):
    """The outcome in some rows, before any function or scaling. Binomial: `mean` is the event's proportion."""

    n: float  # whole, as all counts are, unless it is a mean over imputed copies
    mean: float | None  # None for an ordinal outcome
    sd: float | None
    counts: NotRequired[dict[str, float]]  # a categorical outcome's rows per level
    shares: NotRequired[dict[str, float | None]]  # in a survey, those levels' weighted shares. Means are weighted too
    weight: NotRequired[float]  # in a survey, the total of weights whose mean over the model's rows is 1
    cases: NotRequired[float]  # where a row stands for several: the trials
    ids: NotRequired[float]  # how many different ones, where they repeat
    exposure: NotRequired[float]  # the total, where the offsets are all logs


class Mean(Estimate):
    term: str
    levels: Levels
    observed: Observed
    outside: list[str]  # the numbers whose mean, at which this is estimated, lies beyond the group's own range
    unobserved: NotRequired[list[str]]  # factors that it averages over, though the group lacks much of their levels


class Probability(Interval):
    """Ordinal: the probability of one category of the outcome."""

    term: str
    levels: Levels
    category: str
    se: float | None
    df: float | None
    observed: Observed
    outside: list[str]


class Threshold(Estimate):
    """Ordinal: the log odds of `below` or lower, where `weights` and `at_zero` say, as for an intercept."""

    below: str
    above: str
    weights: Weights
    at_zero: list[str]


class Pair(Test):
    """`level` − `versus`. The p value and the interval are adjusted within the family of `family_size` pairs."""

    term: str
    factor: str
    level: str
    versus: str
    at: Levels
    adjust: Adjustment
    family_size: int
    d: NotRequired[Interval]  # Gaussian means: in residual SDs, with an unadjusted interval
    cohens_d: NotRequired[Interval]  # the same in SDs pooled within the cells, with no covariate taken out
    d_z: NotRequired[Interval]  # under `within`, in place of `d`: in SDs of people's own differences
    variable: NotRequired[str]  # slope differences: the atom; probes: the column
    value: NotRequired[float]  # probes: the column's value in the file's units
    sds: NotRequired[int | None]  # probes: −1, 0 or 1 SD from the mean, or None at a value that was given
    extrapolated: NotRequired[bool]  # probes: the value lies outside the range of one of the two groups
    beyond: NotRequired[list[Levels]]  # those groups


class RiskPair(Estimate):
    """The difference between two risks, or the log of their ratio. Its test is that of the same row of `pairwise`."""

    term: str
    factor: str
    level: str
    versus: str
    at: Levels  # the subgroup over whose rows the risks are averaged
    adjust: Adjustment
    family_size: int


class Slope(Test):
    """Per unit of the atom `variable`. Where a plain column also enters through a function, the slope at its mean."""

    term: str
    variable: str
    levels: Levels


class MarginalSlope(Test):
    """As `Slope`, averaged equally over all groups, with other numbers at their means unless one is the `moderator`."""

    term: str
    variable: str
    moderator: NotRequired[str]
    sds: NotRequired[int | None]
    value: NotRequired[float]


class Stretch(TypedDict):
    low: float
    high: float
    share: NotRequired[float]  # of the sample


class Span(Stretch):
    positive: bool


class Region(TypedDict):
    """Johnson and Neyman's: the `spans` of a number over which a slope, or `level` − `versus`, is significant.

    They are sought over its range, from `low` to `high`.
    """

    term: str
    moderator: str
    variable: NotRequired[str]
    factor: NotRequired[str]
    level: NotRequired[str]
    versus: NotRequired[str]
    low: float
    high: float
    spans: list[Span]
    overlap: NotRequired[Stretch]  # of the two groups' own ranges
    extrapolated: NotRequired[bool]  # under `privacy`, in place of that


class OneSample(Test):
    """The mean of a model without predictors, less the `value` that it is tested against."""

    term: str
    value: float  # on the scale that people read
    cohens_d: NotRequired[Interval]


class Trend(Test):
    """A polynomial contrast of a factor's marginal means.

    That of degree 1 is the slope of the line through them: per level, or from the first to the last if the levels are
    not evenly spaced.
    """

    term: str
    factor: str
    degree: int
    evenly_spaced: bool


class CurveTest(Verdict):
    """All the terms of one number together. `term` is the first of them."""

    term: str
    variable: str  # the column


class Contrast(Test):
    """A weighted comparison of marginal means. `adjust` is the method that was really applied to the family."""

    name: str
    term: str
    cells: list[Levels]
    cell_weights: list[float]
    adjust: Adjustment
    family_size: int
    cohens_d: NotRequired[Interval]
    d_z: NotRequired[Interval]


class Prediction(TypedDict):
    """At the named values (numbers in the file's units); the other predictors are treated as for means."""

    at: dict[str, str | float]
    outside_data: list[str]  # the numbers that lie beyond the sample's range
    mean: NotRequired[Estimate]
    new_row: NotRequired[Interval]  # the prediction interval, on the scale of `back` where there is one
    probabilities: NotRequired[dict[str, Interval]]  # ordinal, in place of the two above


class Line(TypedDict):
    """One cell's fitted equation, on the model's scale. `slopes` is keyed by atom, or by atoms joined with a colon."""

    levels: Levels
    intercept: float | None
    slopes: dict[str, float | None]


class FitSummary(TypedDict, total=False):
    """The overall test is F where `df_resid` is a number, else χ². An intercept alone has none."""

    statistic: float | None
    df: float
    df_resid: float | None
    df_untested: int
    p: float | None
    r2: float
    r2_ci: list[float | None]  # classical errors only
    r2_about_mean: bool  # False where the columns span no constant
    adj_r2: float
    sigma: float
    ss_resid: float
    icc: float  # this and the next two: mixed models
    r2_marginal: float
    r2_conditional: float
    pseudo_r2: float  # McFadden's
    deviance: float
    aic: float
    bic: float
    loglik: float
    dispersion: float
    theta: float | None  # None: no overdispersion, so the fit is the Poisson limit


CheckName = Literal[
    "breusch_pagan",  # size: the largest residual SD over the smallest, among groups and thirds of the numbers;
    # subjects: the columns that make those, or none for the fitted values
    "shapiro_wilk",  # n ≤ 5,000; size: skewness. Outside Gaussian models this and the next test quantile residuals
    "jarque_bera",  # n > 5,000; size: skewness
    "collinearity",  # statistic: the largest GVIF^(1/2df); subjects: the terms past the threshold
    "influence",  # statistic: the largest Cook's distance; rows: those past 0.5
    "outlier",  # the largest studentized residual, with Bonferroni's p; rows: those that are outliers
    "missing_interaction",  # χ², p adjusted for the pairs tried; subjects: the worst pair; size: its share of residuals
    "curvature",  # likewise, for a number's next power, and with more df for bends at its quartiles too
    "dispersion",  # Pearson's χ²; size: that over its df
    "excess_zeros",  # z; size: observed zeros over expected
    "separation",  # statistic: rows predicted perfectly; cells: groups in which the outcome is always at one extreme
    "convergence",  # statistic: iterations. A fit that does not converge is refused, so this never fails
    "missing_slope",  # F, with Bonferroni's p; subjects: the predictor; group: among which its effect varies most
    "singular",  # statistic: the dimensions that the random effects' covariances lack
    "proportional_odds",  # the score test's χ²; subjects: the term that departs most clearly, if any does
]


class Check(TypedDict):
    """`failed` weighs both p and size, so a check may have a small p and not fail."""

    name: CheckName
    statistic: float | None
    p: float | None
    failed: bool
    df: NotRequired[float]
    df_resid: NotRequired[float]
    group: NotRequired[str]
    lacking: NotRequired[list[dict[str, str]]]  # every random slope that fails, by its `group` and `term`
    size: NotRequired[float | None]
    term_p: NotRequired[float]  # Bonferroni's, where one term's odds depart significantly and those of all do not
    kurtosis: NotRequired[float]  # excess, with the tests of normality
    subjects: NotRequired[list[str]]
    rows: NotRequired[list[int]]  # under `privacy`, here and elsewhere, −1, −2, … stand in for the rows' numbers
    cells: NotRequired[list[Levels]]
    # An omitted interaction's direction. Of two numbers: whether one's slope `rises` with the other. Of a factor and a
    # number: the levels whose slopes the model puts most too low and too high. Of two factors: likewise their cells.
    rises: NotRequired[bool]
    unaffected: NotRequired[list[str]]  # the terms whose own odds did not clearly depart from proportionality
    also: NotRequired[list[list[str]]]  # the subjects of further omitted terms that fail
    partial: NotRequired[bool]  # it could not judge some rows, or terms that vary only between groups
    firm: NotRequired[bool]  # an omitted term keeps half of its size when outliers are drawn in
    lone_row: NotRequired[int]  # without which there is no sign of that interaction, so that the check does not fail
    underestimated: NotRequired[Levels]
    overestimated: NotRequired[Levels]
    observed: NotRequired[float]
    expected: NotRequired[float]


class Inflation(TypedDict):
    term: str
    df: int
    gvif: float
    gvif_scaled: float  # GVIF^(1/2df)


class Change(TypedDict):
    """A verdict that differs, for the row `model[table][index]`. The numbers here are those of the second analysis."""

    table: str
    index: int
    estimate: float | None
    statistic: float | None
    p: float | None
    significant: NotRequired[bool]  # under `privacy`, in place of those three, if it could be tested


class Sensitivity(TypedDict):
    """The inference done again, because a departure from the assumptions was large or a row was named."""

    check: CheckName | None  # None for the complete cases of imputed data
    # "welch", "HC2", "HC3", "CR2", "without_rows", "with_term", "with_slope", "row_effects", "complete_cases" or a
    # family's name
    method: str
    rows: list[int]  # that it leaves out
    possible: bool  # False where the data cannot bear the second analysis
    compared: int
    changes: list[Change]
    within_chance: list[Change]  # verdicts that differ too, but as they often do where the assumptions hold
    moved: NotRequired[list[Change]]  # estimates that keep their verdict, but move by over an SE without the `rows`
    coefficients: NotRequired[list[Test | None]]  # in the complete cases, one for each of the model's


class Group(Observed):
    level: str


class FactorInfo(TypedDict):
    label: str
    unit: str | None  # of levels that are amounts
    levels: list[str]
    ordered: bool
    within: bool  # it varies among the rows of one id
    within_groups: bool  # or, for want of an id, among those of a random term's group
    groups: list[Group]
    reference: str  # as given, else the first level; only `weights` says whether the scheme makes use of it
    scheme: str
    codes: list[list[float]]  # a row per level, a column per contrast
    weights: list[list[float]]  # the intercept's row, then one per contrast
    names: list[str | None]  # one per contrast
    presented: int  # contrasts past this many only fill the coding up


class NumericInfo(TypedDict):
    """In the file's units. The model sees (value − center) / divisor."""

    label: str
    unit: str | None
    mean: float
    sd: float
    min: NotRequired[float]
    max: NotRequired[float]
    inner: NotRequired[list[float]]  # under `privacy`, in place of those: two values that the data reach
    signed: NotRequired[bool]  # likewise, of an outcome under a power: some value is negative
    whole: bool  # every value is
    below_mean: NotRequired[float]  # the share of the values that are
    scale: Scaling | None
    center: float
    divisor: float


class AtomInfo(TypedDict):
    column: str
    function: Function | None
    power: float


class Outcome(AtomInfo):
    """A numeric outcome is also among the model's `numerics`."""

    label: str
    kind: OutcomeKind
    observed: Observed
    levels: list[str]  # empty for a number
    event: str | None
    trials: str | None
    looks_like_counts: bool


class SurveyMethod(TypedDict):
    variance: Literal["taylor", "brr", "jackknife"]
    df: int
    weights: NotRequired[str]  # the column's label
    strata: NotRequired[int]  # this and the next two: under Taylor's linearization. Those with rows in the model
    finite: NotRequired[bool]
    lone: NotRequired[Literal["center", "certain"] | None]
    replicates: NotRequired[int]
    fay: NotRequired[float | None]
    multiplier: NotRequired[float]


class ErrorMethod(TypedDict):
    se: Errors
    test: Literal["F", "LR", "Wald"]  # of terms
    statistic: Literal["t", "z"]  # of single estimates; with t, a Wald test is F, and with z it is χ²
    cluster: str | None  # the column's label
    clusters: int | None
    correction: Literal["CR1", "CR2"] | None
    df: NotRequired[str]  # linear mixed models: "satterthwaite" or "kenward_roger"
    survey: NotRequired[SurveyMethod]


class Method(ErrorMethod):
    precision: str | None  # the column's label
    kind: Kind
    within: list[str]
    estimation: Estimation | None
    family: str
    link: Link
    alpha: float
    anova: int  # the type that was used
    anova_asked: int
    adjust: Adjustment
    means: Literal["sample", "equal"]
    risks: bool  # the means are the log odds of risks that are averaged over the sample's rows
    intercept: bool


class SeparatedCell(TypedDict):
    levels: Levels
    observed: Observed


class Rank(TypedDict):
    redundant_terms: list[str]  # wholly explained by earlier terms, and dropped from everything
    aliased_terms: list[str]  # partly explained by earlier terms, for an empty cell or any other reason
    empty_cells: list[Levels]
    overlapping_terms: list[str]  # the formula gives these more coefficients than any data could tell apart
    separated: list[SeparatedCell]
    lone_df: int  # under robust errors, the dimensions of the fit that rest on a single cluster or row
    lone_cells: list[Levels]  # the groups that hold only one


class Averaging(TypedDict):
    """What a term's means, pairs or slopes do with the other predictors."""

    equal: list[str]  # factors that are averaged over with equal weights
    proportional: list[str]
    interacting: list[str]  # factors and numeric columns on which this term's pairs or slopes depend


class ModelResults(TypedDict):
    title: str | None
    dataset: str
    formula: str
    focus: list[str]  # as declared. Only the terms that hold one of these need have means, pairs and slopes
    n: int
    n_dropped: NotRequired[int]
    flow: RowFlow
    method: Method
    outcome: Outcome
    factors: dict[str, FactorInfo]
    numerics: dict[str, NumericInfo]
    atoms: dict[str, AtomInfo]  # the numeric atoms of terms and offsets, by name
    offsets: list[str]
    correlations: dict[str, dict[str, float | None]]  # among the numeric predictors, where there are two or more
    rank: Rank
    fit: FitSummary
    coefficients: list[Coefficient]
    left_out: list[Coefficient]  # the deviation of the level that a sum-like coding has no coefficient for
    fillers: list[Coefficient]  # needed for the fitted equation, and never a finding
    thresholds: list[Threshold]
    terms: list[TermTest]
    averaging: dict[str, Averaging]  # by term
    means: list[Mean]
    probabilities: list[Probability]
    pairwise: list[Pair]
    risk_differences: list[RiskPair]
    risk_ratios: list[RiskPair]
    probes: list[Pair]  # pairs at the mean and ±1 SD of a covariate that interacts
    slopes: list[Slope]
    slope_differences: list[Pair]
    marginal_slopes: list[MarginalSlope]
    regions: list[Region]
    one_sample: list[OneSample]
    tangents: list[MarginalSlope]  # a curve's slopes, with its own number as the `moderator`
    curves: list[CurveTest]
    trends: list[Trend]
    contrasts: list[Contrast]  # those under `contrasts`
    hypotheses: list[Contrast]  # those of a custom coding
    outside_pairs: list[Contrast]  # each cell of a factorial design against a group outside it
    predictions: list[Prediction]
    lines: list[Line]  # where there are factors and numbers, and at most 24 cells
    random: list[RandomEffect]
    groupings: list[GroupingInfo]
    vanished: list[Vanished]
    unmodeled_id: bool  # the id repeats, and the random terms do not allow for that
    checks: list[Check]
    inflation: list[Inflation]
    sensitivity: list[Sensitivity]
    imputation: NotRequired[Imputation]
    min_count: NotRequired[int]  # under `privacy`

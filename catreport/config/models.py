"""The config's models and comparisons."""

from typing import Any, Literal

from pydantic import ConfigDict, Field

from catreport import limits
from catreport.config.families import OUTCOME_KINDS, FamilyName
from catreport.config.rules import Rule
from catreport.config.section import Section
from catreport.results.model import Adjustment, OutcomeKind, Scaling


class CodingSpec(Section):
    """A scheme's name, with the scheme's own options beside it as text."""

    model_config = ConfigDict(extra="allow")

    scheme: str

    @property
    def options(self) -> dict[str, Any]:
        return self.model_extra or {}


class Clustering(Section):
    """Standard errors clustered on a column."""

    cluster: str
    type: Literal["CR2", "CR1"] = Field("CR2", description="CR2 holds its level with few clusters. CR1 is Stata's.")


class Adjustments(Section):
    """One adjustment for the pairs, and another for the planned comparisons."""

    pairs: Adjustment = "tukey"
    contrasts: Adjustment = "sidak"


class ImputeSpec(Section):
    """Multiple imputation of the model's missing values."""

    copies: int = Field(20, ge=2, le=limits.COPIES, description="How many completed copies of the data to pool.")
    using: list[str] = Field([], description="Further columns that say something of the missing values.")
    seed: int = Field(0, ge=0, description="Another seed gives other draws.")


class ModelSpec(Section):
    """One model."""

    formula: str = Field(description="R's notation, such as `y ~ group * age`.")
    title: str | None = Field(None, description="The heading of the model's sections.")
    dataset: str | None = Field(None, description="Needed where there are several datasets.")
    outcomes: list[str] = Field([], description="One model per outcome, for a formula that starts with `~`.")
    focus: list[str] = Field([], description="The predictors that the question is about. By default all of them.")
    subset: dict[str, Rule] = Field({}, description="The levels or the range of the rows to keep.")
    references: dict[str, str] = Field({}, description="Each factor's reference level.")
    coding: dict[str, str | CodingSpec] = Field({}, description="Each factor's coding scheme.")
    scale: dict[str, Scaling] = Field({}, description="Centre a number, or also divide it by one or two SD.")
    family: FamilyName = "gaussian"
    event: str | None = Field(None, description="Binomial: the outcome's level that is modelled.")
    trials: str | None = Field(None, description="Binomial: the column of trials, where the outcome counts successes.")
    risks: bool = Field(False, description="Binomial: risks averaged over the sample, with their difference and ratio.")
    se: Literal["classical", "welch", "HC0", "HC1", "HC2", "HC3"] | Clustering | None = Field(
        None, description="By default classical, or clustered on the dataset's id where that repeats."
    )
    precision: str | None = Field(None, description="The column of inverse variances, for weighted least squares.")
    impute: ImputeSpec | None = None
    within: list[str] = Field([], description="Repeated-measures ANOVA: the factors that vary within each id.")
    estimation: Literal["reml", "ml"] | None = Field(None, description="Linear mixed models. By default reml.")
    df: Literal["satterthwaite", "kenward_roger"] | None = Field(
        None, description="Linear mixed models. By default satterthwaite."
    )
    means: Literal["sample", "equal"] = Field("sample", description="How means weight the other factors.")
    anova: int = Field(3, ge=1, le=3, description="The type of the term tests.")
    adjust: Adjustment | Adjustments = Field("tukey", description="The adjustment for multiple comparisons.")
    allow_slow: bool = Field(False, description="Fit the model even if it is past the limit on a model's work.")
    probe: dict[str, list[float]] = Field({}, description="A numeric moderator's values, in place of M and ±1 SD.")
    test_value: float | None = Field(None, description="What the mean of `y ~ 1` is tested against. By default 0.")
    predict: list[dict[str, str]] = Field([], description="Predictors' values, in the file's units, to predict at.")
    contrasts: dict[str, dict[str, dict[str, str]]] = Field(
        {}, description="Planned comparisons: a name, then a term (`a` or `a:b`), then weights by level (`x` or `x:y`)."
    )

    @property
    def adjustments(self) -> Adjustments:
        given = self.adjust
        return given if isinstance(given, Adjustments) else Adjustments(pairs=given, contrasts=given)

    @property
    def outcome_kind(self) -> OutcomeKind:
        return OUTCOME_KINDS[self.family]


class ComparisonSpec(Section):
    """Models side by side, refitted on the rows that they share."""

    models: list[str] = Field(min_length=2)
    title: str | None = None

"""What each check found, what follows from it, and which conclusions a second analysis changed."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from catreport.claims.judging import Judge, is_gross
from catreport.claims.kinds import Overturn
from catreport.fit.checks import thresholds
from catreport.results.flow import missing_share
from catreport.results.model import Change, Sensitivity
from catreport.results.tables import Row, changed_row, grouped, is_adjusted, key_of

LARGE_SAMPLE = 200  # residual df, from which tests hardly need normal residuals
HEAVY_TAILS = 10
CLEAR_SHARE = 0.05  # of the residual variation
FEW_ZEROS = 0.5  # of those expected
MUCH_MISSING = 0.1
FEW_CLUSTERS = 30
OF_SHAPE = ("shapiro_wilk", "jarque_bera")
# A comparison that several tables hold is named by the first of these.
PREFERRED = ("hypotheses", "contrasts", "pairwise", "marginal_slopes", "slope_differences", "trends", "terms")

# "allowed" for by the model's errors, "redone" in a second analysis that tells the rest, or "swayed" by extreme rows.
# An outlier that is large enough to fail, and does not, is too "close" to its own group.
# Terms that are "crossed" in an interaction look collinear wherever their groups differ much in size.
# An omitted term that is slight may still be "sizable" beside the finding that it qualifies.
Consequence = Literal[
    "",
    "allowed",
    "redone",
    "swayed",
    "approximate",
    "predictions",
    "distribution",
    "close",
    "crossed",
    "sizable",
    "elsewhere",
]


@dataclass(frozen=True)
class Checked:
    check: Row
    # "slight" is unlikely by chance but small, and "weak" is significant at α but short of the checks' own level.
    grade: Literal["failed", "slight", "weak", "clear"]
    consequence: Consequence = ""
    is_directed: bool = False  # an omitted interaction whose direction can be put in words

    @property
    def macro(self) -> str:
        return "normality" if self.check["name"] in OF_SHAPE else str(self.check["name"])

    @property
    def is_notable(self) -> bool:
        is_plain_to_see = is_gross(self.check) or self.lacks_zeros
        return self.grade in ("failed", "slight") or bool(self.check.get("rows")) or is_plain_to_see

    @property
    def lacks_zeros(self) -> bool:
        """Which is no excess, but no clean bill either: the count may be one that cannot be zero."""
        check = self.check
        return (
            self.macro == "excess_zeros"
            and check["p"] is not None
            and check["p"] < thresholds.UNLIKELY
            and (check["size"] or 0) < FEW_ZEROS
            and check["statistic"] < 0
        )

    @property
    def is_negligible(self) -> bool:
        """A small omitted term that the extreme rows could account for."""
        return self.grade == "slight" and self.consequence == "swayed" and self.macro != "normality"


def checked(judge: Judge) -> list[Checked]:
    """Failed checks first."""
    found = [
        Checked(check, _grade(judge, check), _consequence(judge, check), _is_directed(judge, check))
        for check in judge.checks.values()
    ]
    separated = judge.checks.get("separation", {}).get("failed")
    found = [each for each in found if not (separated and each.macro == "convergence")]
    return sorted(found, key=lambda each: each.grade != "failed")


def _is_directed(judge: Judge, check: Row) -> bool:
    """Among numbers, one must have a single slope for the other to moderate. Outliers can make a direction."""
    subjects = check["subjects"] if check["name"] == "missing_interaction" else ()
    numbers = [name for name in subjects if name in judge.numeric_predictors]
    has_line = not numbers or any(judge.has_own_slope(name) for name in numbers if name not in judge.curved)
    return has_line and not extreme_rows(judge) and ("rises" in check or "underestimated" in check)


def _grade(judge: Judge, check: Row) -> Literal["failed", "slight", "weak", "clear"]:
    if check["failed"]:
        return "failed"
    if "term_p" in check:
        return "weak"
    one_sided = check["name"] == "excess_zeros" and (check["statistic"] or 0) < 0
    if not judge.significant(check) or one_sided:
        return "clear"
    return "slight" if check["p"] < thresholds.UNLIKELY else "weak"


def _consequence(judge: Judge, check: Row) -> Consequence:
    model, name = judge.model, check["name"]
    swayed = any(each["failed"] and each.get("rows") for each in judge.checks.values())
    if name in ("breusch_pagan", "dispersion"):
        redone = any(each["check"] == name and each["possible"] for each in model["sensitivity"])
        return "allowed" if model["method"]["se"] != "classical" else "redone" if redone else ""
    if name in ("missing_interaction", "curvature"):
        return _of_omission(judge, check)
    if name == "proportional_odds":  # the odds that are not proportional may be only those of controls
        return "elsewhere" if {*judge.studied_terms} <= {*check.get("unaffected", ())} else ""
    if name == "collinearity":
        crossed = [{*judge.parts(term)} for term in judge.interactions]
        is_crossed = all(any({*judge.parts(term)} <= each for each in crossed) for term in check.get("subjects", ()))
        return "crossed" if check["failed"] and is_crossed else ""
    if name == "outlier":
        residual_df = model["n"] - len(model["coefficients"])
        return "close" if (check["statistic"] or 0) ** 2 >= thresholds.RESIDUAL_SHARE * residual_df else ""
    if name not in OF_SHAPE:
        return ""
    if model["outcome"]["kind"] != "continuous":
        return "distribution"
    if swayed and any(each["rows"] and each["possible"] for each in model["sensitivity"]):
        return "redone"
    if swayed or check["kurtosis"] > HEAVY_TAILS:
        return "swayed"
    return "predictions" if model["n"] - len(model["coefficients"]) >= LARGE_SAMPLE else "approximate"


def _of_omission(judge: Judge, check: Row) -> Consequence:
    rivals = _rivals_a_finding(judge, check)
    is_excusable = not (rivals and check.get("firm")) or judge.checks.get("influence", {}).get("failed")
    if check["size"] is not None and check["size"] <= _share_of_extremes(judge) and is_excusable:
        return "swayed"
    return "sizable" if rivals and not check["failed"] else ""


def _share_of_extremes(judge: Judge) -> float:
    """The most of the residual variation that the outlying or influential rows could account for."""
    outliers = judge.checks.get("outlier", {})
    if judge.checks.get("influence", {}).get("failed") or (outliers.get("failed") and outliers["statistic"] is None):
        return 1.0
    return float(len(outliers["rows"]) * outliers["statistic"] ** 2 / judge.model["n"]) if outliers.get("failed") else 0


def worries(judge: Judge, held: list[Sensitivity]) -> list[Checked]:
    """The failed checks that bear on the findings, given the second analyses in which every conclusion `held`.

    Separation is told among what could not be estimated.
    """
    failed = [each for each in checked(judge) if each.grade == "failed" or each.consequence == "sizable"]
    named = {each.macro: set(each.check["rows"]) for each in failed if "rows" in each.check}
    idle = {
        "separation",
        *(*("outlier", "influence") for each in held if each["rows"]),
        *(each["check"] for each in held if each["check"] == "breusch_pagan"),
    }
    idle |= set() if judge.model["method"].get("df") == "satterthwaite" else {"singular"}
    idle |= {"outlier"} if "influence" in named else set()  # one caution covers the rows of both
    idle |= {"normality"} if any(each.macro in ("dispersion", "excess_zeros") for each in failed) else set()
    idle |= {"excess_zeros"} if any(each.macro == "dispersion" for each in failed) else set()  # which yields zeros
    collinear = judge.checks.get("collinearity", {}).get("subjects", ())
    idle |= set() if any(judge.is_focal(judge.term_columns[term]) for term in collinear) else {"collinearity"}

    def is_left_to_rows(each: Checked) -> bool:
        """What is said of the extreme rows covers it."""
        if each.macro == "normality":
            return bool(named) and each.consequence in ("swayed", "redone")
        return each.consequence == "swayed" and each.check["size"] < CLEAR_SHARE

    return [
        each
        for each in (*failed, *_further_focal(judge, failed))
        if each.macro not in idle
        and each.consequence not in ("allowed", "predictions", "crossed", "elsewhere")
        and not is_left_to_rows(each)
    ]


def _further_focal(judge: Judge, failed: list[Checked]) -> Iterator[Checked]:
    """A check names its clearest term, which must not hide one in the predictors that the question is about."""
    for each in failed:
        if judge.model["focus"] and not judge.is_focal(each.check.get("subjects", ())):
            for subjects in filter(judge.is_focal, each.check.get("also", ())):
                yield replace(each, check={**each.check, "subjects": subjects})


def _rivals_a_finding(judge: Judge, check: Row) -> bool:
    """Where most of an outcome is chance, a term that halves a focal effect explains little of the residuals."""
    if (
        _grade(judge, check) not in ("failed", "slight")
        or "lone_row" in check
        or check["size"] < thresholds.LEAST_SHARE
    ):
        return False
    return any(
        check["statistic"] >= thresholds.SHARE_OF_FINDING * _chi2_of(judge, column)
        for column in check["subjects"]
        if judge.is_focal([column])
    )


def _chi2_of(judge: Judge, column: str) -> float:
    """Of all the terms that hold a column. F times its df is about χ²."""
    tests = (test for test in judge.model["terms"] if column in judge.term_columns[test["term"]])
    return sum((test["statistic"] or 0) * (test["df"] if test["df_resid"] else 1) for test in tests)


def extreme_rows(judge: Judge) -> set[int]:
    return {*check.get("rows", ()) for check in judge.checks.values() if check["failed"]}


def suggests_counts(judge: Judge) -> bool:
    unsuited = any(judge.checks.get(name, {}).get("failed") for name in ("breusch_pagan", *OF_SHAPE))
    return unsuited and judge.model["outcome"]["looks_like_counts"] and judge.model["outcome"]["kind"] == "continuous"


def much_missing(judge: Judge) -> float | None:
    flow = judge.model["flow"]
    share = 0 if "withheld" in flow else missing_share(flow)
    return share if share > MUCH_MISSING else None


def few_clusters(judge: Judge) -> int | None:
    method = judge.model["method"]
    return method["clusters"] if method["correction"] == "CR1" and (method["clusters"] or 0) < FEW_CLUSTERS else None


@dataclass(frozen=True)
class Changed:
    """A row of the declared model beside its second analysis."""

    table: str
    before: Row
    after: Change
    overturn: Overturn

    @property
    def adjusted(self) -> bool:
        return is_adjusted(self.before)


def changed(judge: Judge, analysis: Sensitivity, changes: list[Change]) -> list[Changed]:
    """Those that concern the focus, with each comparison counted once however many tables hold it."""
    found = [
        Changed(each["table"], changed_row(judge.model, each), each, judge.overturn(analysis, each)) for each in changes
    ]
    focal = [each for each in found if judge.is_focal(_columns(judge, each.before))]
    return [
        min(same, key=lambda each: PREFERRED.index(each.table) if each.table in PREFERRED else len(PREFERRED))
        for same in grouped(focal, lambda each: _comparison(judge, each)).values()
    ]


def _columns(judge: Judge, row: Row) -> list[str]:
    return (
        [row["factor"]] if "factor" in row and "variable" not in row else [*map(judge.column, judge.parts(row["term"]))]
    )


def _comparison(judge: Judge, change: Changed) -> Hashable:
    row = change.before
    is_single = any(test["df"] == 1 and "df_untested" not in test for test in judge.rows_by_term("terms", row["term"]))
    # Simple effects, probes and groups' slopes belong to an interaction without being its test.
    is_part = change.table in ("probes", "slopes", "curves") or row.get("at") or "moderator" in row
    if change.table == "tangents" and not row["sds"]:
        return str(row["term"])
    if change.table in ("trends", "coefficients") and judge.rows_by_term("trends", row["term"]):
        return row["term"], round(row["statistic"], 6)
    if change.table == "probes" and row["sds"] == 0:
        return key_of({key: value for key, value in row.items() if key not in ("sds", "variable")})
    return row["term"] if is_single and not is_part and change.table != "outside_pairs" else key_of(row)


def moved(judge: Judge, analysis: Sensitivity) -> list[Changed]:
    """The findings whose sizes rest on the rows that were left out, those that moved furthest first."""
    rows = ((each, changed_row(judge.model, each)) for each in analysis.get("moved", []))
    found = [Changed(each["table"], row, each, judge.overturn(analysis, each)) for each, row in rows]
    if any(each.overturn.withheld for each in found):
        return found
    return sorted(found, key=lambda each: -abs(each.after["estimate"] - each.before["estimate"]) / each.before["se"])

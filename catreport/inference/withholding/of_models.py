"""A model's results without its extremes, its row numbers, and whatever would give a row's value by subtraction."""

from catreport.data.disclosure.headcount_rule import HeadcountRule
from catreport.data.disclosure.inner_ranges import inner_range
from catreport.data.sample import Sample
from catreport.fit.crossing import numeric_of
from catreport.fit.estimator import Fit
from catreport.fit.rank import FULL_LEVERAGE
from catreport.inference.withholding.of_flows import screened_flow, screened_imputation, without
from catreport.results.extents import is_extrapolated, origin_of
from catreport.results.model import Change, Check, ModelResults, NumericInfo, Region, Sensitivity


def screened_model(model: ModelResults, fit: Fit, rule: HeadcountRule) -> ModelResults:
    _refuse_exact_predictions(model, fit)
    plan = fit.plan
    named = dict.fromkeys(row for each in (*model["checks"], *model["sensitivity"]) for row in each.get("rows", ()))
    stand_ins = {row: -place for place, row in enumerate(named, 1)}
    found = without(model, "n_dropped") if rule.told == "none" else model.copy()
    found["min_count"] = rule.min_count
    found["flow"] = screened_flow(model["flow"], rule)
    found["numerics"] = {name: _numeric(name, model, plan.sample, rule) for name in model["numerics"]}
    found["regions"] = [_region(each) for each in model["regions"]]
    found["groupings"] = [without(each, "fewest_rows", "most_rows") for each in model["groupings"]]
    found["checks"] = [_check(each, stand_ins, rule) for each in model["checks"]]
    if "imputation" in model:
        found["imputation"] = screened_imputation(model["imputation"], rule)
    is_counted = "lacking" not in found.get("imputation", {})
    found["sensitivity"] = [
        _second_analysis(each, stand_ins, plan.alpha) for each in model["sensitivity"] if each["check"] or is_counted
    ]
    return found


def _refuse_exact_predictions(model: ModelResults, fit: Fit) -> None:
    is_separated = any(check["name"] == "separation" and check["failed"] for check in model["checks"])
    how = "separation" if is_separated else "a leverage of 1"
    if is_separated or (fit.diagnosis and (fit.diagnosis.residuals.leverage > FULL_LEVERAGE).any()):
        raise fit.plan.refusal(
            f"Model '{fit.plan.name}' fits someone's outcome exactly ({how}), "
            "and so would disclose it, which `privacy` forbids. Merge levels, drop a term, or `exclude` extreme values."
        )


def _numeric(name: str, model: ModelResults, sample: Sample, rule: HeadcountRule) -> NumericInfo:
    """The inner range grows to hold the values that a sentence may call inside or outside the data, if they are in."""
    x = model["numerics"][name]
    probes = [row for row in (*model["probes"], *model["marginal_slopes"], *model["tangents"]) if row.get("sds")]
    asked = [row["value"] for row in probes if (row.get("moderator") or row["variable"]) == name]
    asked += [origin_of(atom, x) for atom in model["atoms"].values() if atom["column"] == name]
    held = [x["mean"], *(inner_range(sample, name) or ()), *(at for at in asked if x["min"] <= at <= x["max"])]
    is_below = numeric_of(sample.one_copy, name).in_file < x["mean"]
    found = without(
        x, "min", "max", *([] if rule.are_enough(is_below) and rule.are_enough(~is_below) else ["below_mean"])
    )
    found["inner"] = [min(held), max(held)]
    if name == model["outcome"]["column"] and model["outcome"]["function"] == "power":
        found["signed"] = x["min"] < 0
    return found


def _region(region: Region) -> Region:
    """It was sought within the inner range. A share would count the few between a boundary and an end."""
    spans = [without(span, "share") for span in region["spans"]]
    return without(region, "overlap") | {"spans": spans, "extrapolated": is_extrapolated(region)}


def _check(check: Check, stand_ins: dict[int, int], rule: HeadcountRule) -> Check:
    found = check.copy()
    if "rows" in check:  # the statistic is the most extreme row's, and the p gives it back
        found |= {"rows": [stand_ins[row] for row in check["rows"]], "statistic": None, "p": None}
    if "lone_row" in check:
        found["lone_row"] = -1
    if len(check.get("underestimated", ())) > 1:  # a cell of no term, which may be small
        found = without(found, "underestimated", "overestimated")
    if rule.is_small(check.get("observed", 0)):
        found = without(found, "observed", "expected", "size") | {"statistic": None, "p": None}
    return found


def _second_analysis(analysis: Sensitivity, stand_ins: dict[int, int], alpha: float) -> Sensitivity:
    """An estimate with some rows and without them gives their values, so such an analysis keeps only its verdicts."""
    if analysis["check"] and not analysis["rows"]:
        return analysis

    def verdict(change: Change) -> Change:
        bare = change | {"estimate": None, "statistic": None, "p": None}
        return bare if change["p"] is None else bare | {"significant": change["p"] < alpha}

    return Sensitivity(
        check=analysis["check"],
        method=analysis["method"],
        rows=[stand_ins[row] for row in analysis["rows"]],
        possible=analysis["possible"],
        compared=analysis["compared"],
        changes=[*map(verdict, analysis["changes"])],
        within_chance=[*map(verdict, analysis["within_chance"])],
        moved=[*map(verdict, analysis.get("moved", ()))],
    )

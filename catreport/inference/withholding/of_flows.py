"""Who was left out, and what was missing, without the counts and names that are too few people's."""

from typing import Any, cast

from catreport.data.disclosure.flow_counts import DETAILS, counts_in
from catreport.data.disclosure.headcount_rule import HeadcountRule
from catreport.results.flow import Questionnaire, RowFlow
from catreport.results.imputation import Imputation

UNCOUNTED = ("unshared", "headerless", "noun", "ids", "occasions", "repeated_in", "tallied_in", "computed", "numbers")


def without[Fields](fields: Fields, *keys: str) -> Fields:
    return cast(Fields, {key: value for key, value in cast(dict[str, Any], fields).items() if key not in keys})


def screened_flow(flow: RowFlow, rule: HeadcountRule) -> RowFlow:
    found = flow.copy()
    if rule.told == "none":
        found = cast(RowFlow, {key: value for key, value in flow.items() if key in UNCOUNTED})
        found["withheld"] = {
            "reasons": [each["reason"] for each in flow["exclusions"]["reasons"]] if "exclusions" in flow else [],
        }
        if flow.get("averaged"):
            found["averaged"] = True
    elif "exclusions" in flow:  # whose rules may list ids
        found["exclusions"] = flow["exclusions"] | {
            "reasons": [without(x, "rules") for x in flow["exclusions"]["reasons"]]
        }
    if rule.told != "all":
        found = without(found, *DETAILS)
        found["lacking"] = list(flow["missing"])
    found["subset"], found["dropped_levels"] = rule.subset, {}
    if "scales" in flow:
        found["scales"] = screened_scales(flow["scales"], rule)
    return found


def screened_scales(scales: list[Questionnaire], rule: HeadcountRule) -> list[Questionnaire]:
    """Without the count of complete answers, which gives that of the others."""
    return [without(x if x["n"] >= rule.min_count else x | {"alpha": None, "item_rest": {}}, "n") for x in scales]


def screened_imputation(found: Imputation, rule: HeadcountRule) -> Imputation:
    if "cases" not in found:
        return found
    tallies = [found["cases"], found["incomplete"], *found["missing"].values()]
    totals = [each["total"] for each in tallies[1:]]
    if any(rule.is_small(count) or rule.is_small(totals[0] - count) for count in totals):
        return without(found, "cases", "incomplete", "missing") | {"lacking": list(found["missing"])}
    if not any(map(rule.is_small, counts_in([each["by_level"] for each in tallies]))):
        return found
    return found | {
        "cases": found["cases"] | {"by_level": {}},
        "incomplete": found["incomplete"] | {"by_level": {}},
        "missing": {name: gaps | {"by_level": {}} for name, gaps in found["missing"].items()},
    }

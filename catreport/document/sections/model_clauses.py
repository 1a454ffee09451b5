"""What the Method says of each kind of model: what it is, and how its rows hang together."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from markupsafe import Markup

from catreport.document.sections.model_view import ModelView
from catreport.results.model import Kind
from catreport.results.variation import GroupingInfo


class Clauses(NamedTuple):
    model: list[Markup]
    dependence: list[Markup]
    errors: list[Markup]


def _independent(view: ModelView) -> Clauses:
    clauses = Clauses(*([view.say(f"methods.{macro}")] for macro in ("family", "independence", "errors")))
    is_t_test = view.model["one_sample"] and view.vocabulary.continuous and not view.model["method"]["precision"]
    return clauses._replace(model=[]) if is_t_test else clauses


def _within(view: ModelView) -> Clauses:
    within, factors = view.model["method"]["within"], view.model["factors"]
    between, sizes = [name for name in factors if name not in within], [len(factors[name]["levels"]) for name in within]
    errors = view.say("repeated.errors", corrected=max(sizes) > 2, paired=sizes == [2], between=between)
    return Clauses([view.say("repeated.model", between=between)], [], [errors])


def _mixed(view: ModelView) -> Clauses:
    groupings = view.model["groupings"]
    crossed = [
        (one, other)
        for one, other in combinations(groupings, 2)
        if one["name"] not in other["nested_in"] and other["name"] not in one["nested_in"]
    ]
    apart = {*term["slopes"] for each in groupings for term in each["terms"] if not term["correlated"]}
    coded = [row for row in view.model["random"] if row["term"] in apart]
    helmert = list(dict.fromkeys(name for row in coded for name in row["own"] if len(row["weights"][name]) > 1))
    dependence = [
        *(view.say("mixed.structure", grouping=each, ties=_ties(view, each)) for each in groupings),
        *(view.say("mixed.crossed", pair=pair) for pair in crossed if not any(each["labels"][1:] for each in pair)),
        view.say("mixed.helmert", factors=helmert) if helmert else Markup(),
    ]
    return Clauses([view.say("mixed.model")], dependence, [view.say("mixed.freedom")])


def _ties(view: ModelView, grouping: GroupingInfo) -> str:
    """How many of a grouping's effects may correlate."""
    counts = [len(row["correlations"]) for row in view.model["random"] if row["group"] == grouping["name"]]
    return "" if not counts[1:] else "none" if not any(counts) else "all" if counts[-1] == len(counts) - 1 else "some"


def _survey(view: ModelView) -> Clauses:
    survey, flow = view.model["method"]["survey"], view.model["flow"]
    errors = [view.say(f"weights.{macro}", survey=survey) for macro in ("errors", "lone")]
    errors += [view.say("weights.domain")] if "withheld" in flow or flow["excluded"] or flow["dropped"] else []
    return Clauses([view.say("weights.model")], [view.say("weights.design", survey=survey)], errors)


CLAUSES: dict[Kind, Callable[[ModelView], Clauses]] = {
    "independent": _independent,
    "within": _within,
    "mixed": _mixed,
    "survey": _survey,
}


def model_clauses(view: ModelView) -> Clauses:
    return CLAUSES[view.model["method"]["kind"]](view)

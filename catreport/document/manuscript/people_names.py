"""The names by which authors quote numbers of people, such as `people_excluded(withdrew, arm = placebo)`."""

from collections.abc import Callable, Iterator

from catreport.results.flow import Headcount
from catreport.results.model import ModelResults
from catreport.results.tables import Row
from catreport.wording import numbers

Counts = Callable[[Headcount], dict[str, int]]  # by what stands in the brackets
Names = Callable[[ModelResults], Iterator[tuple[str, Row]]]


def _overall_and_by_group(counts: Counts, is_sample: bool = False) -> Names:
    def names(model: ModelResults) -> Iterator[tuple[str, Row]]:
        flow = model["flow"]
        groups = {"": flow["people"]} if "people" in flow else {}
        for factor, levels in flow.get("people_by", {}).items():
            groups |= {f"{factor} = {level}": each for level, each in levels.items()}
        withheld = _withheld(model)
        for group, people in (groups | withheld).items():
            for which, count in counts(people).items():
                is_told = is_sample or group not in withheld
                yield ", ".join(filter(None, [which, group])), {"count": numbers.tally(count if is_told else None)}

    return names


def _withheld(model: ModelResults) -> dict[str, Headcount]:
    """The groups whose flow `privacy` withholds. Only how many were analyzed is known of them."""
    flow = model["flow"]
    if "withheld" in flow:
        reasons, groups = flow["withheld"]["reasons"], {"": model["outcome"]["observed"]}
    elif "lacking" in flow and "people" in flow:
        reasons, groups = list(flow["people"]["reasons"]), {}
    else:
        return {}
    for name, factor in model["factors"].items():
        groups |= {f"{name} = {each['level']}": each for each in factor["groups"] if not factor["within"]}
    return {
        group: Headcount(
            read=0, reasons=dict.fromkeys(reasons, 0), outside=0, lost=0, analyzed=round(own.get("ids", own["n"]))
        )
        for group, own in groups.items()
    }


def _excluded(people: Headcount) -> dict[str, int]:
    return {"": sum(people["reasons"].values()) + people["outside"], "subset": people["outside"], **people["reasons"]}


OF_PEOPLE: dict[str, Names] = {
    "people": _overall_and_by_group(lambda people: {"": people["analyzed"]}, is_sample=True),
    "people_read": _overall_and_by_group(lambda people: {"": people["read"]}),
    "people_excluded": _overall_and_by_group(_excluded),
    "people_lost": _overall_and_by_group(lambda people: {"": people["lost"]}),
}

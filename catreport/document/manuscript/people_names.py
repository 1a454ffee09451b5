"""The names by which authors quote numbers of people, such as `people_excluded(withdrew, arm = placebo)`."""

from collections.abc import Callable, Iterator

from catreport.results.flow import Headcount
from catreport.results.model import ModelResults
from catreport.results.tables import Row
from catreport.wording import numbers

Counts = Callable[[Headcount], dict[str, int]]  # by what stands in the brackets
Names = Callable[[ModelResults], Iterator[tuple[str, Row]]]


def _overall_and_by_group(counts: Counts) -> Names:
    def names(model: ModelResults) -> Iterator[tuple[str, Row]]:
        flow = model["flow"]
        if "withheld" in flow:
            reasons = dict.fromkeys(flow["withheld"]["reasons"], 0)
            for which in counts(Headcount(read=0, reasons=reasons, outside=0, lost=0, analyzed=0)):
                yield which, {"count": numbers.WITHHELD}
        groups = {"": flow["people"]} if "people" in flow else {}
        for factor, levels in flow.get("people_by", {}).items():
            groups |= {f"{factor} = {level}": each for level, each in levels.items()}
        for group, people in groups.items():
            for which, count in counts(people).items():
                yield ", ".join(filter(None, [which, group])), {"count": numbers.count(count)}

    return names


def _excluded(people: Headcount) -> dict[str, int]:
    return {"": sum(people["reasons"].values()) + people["outside"], "subset": people["outside"], **people["reasons"]}


def _analyzed(model: ModelResults) -> Iterator[tuple[str, Row]]:
    """Where `privacy` withholds the flow, the sample's own size is still known."""
    if "withheld" in model["flow"]:
        return iter([("", {"count": numbers.count(model["flow"].get("ids") or model["n"])})])
    return _overall_and_by_group(lambda people: {"": people["analyzed"]})(model)


OF_PEOPLE: dict[str, Names] = {
    "people": _analyzed,
    "people_read": _overall_and_by_group(lambda people: {"": people["read"]}),
    "people_excluded": _overall_and_by_group(_excluded),
    "people_lost": _overall_and_by_group(lambda people: {"": people["lost"]}),
}

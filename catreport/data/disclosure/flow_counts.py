"""Whether the counts of those who were left out may be told.

They add up to a total, and models share them. So one small count withholds all of its kind, for the whole dataset.
"""

from collections.abc import Iterator, Sequence

from catreport.data.disclosure.headcount_rule import Told
from catreport.results.flow import RowFlow, by_reasons

TOTALS = ("dropped", "hidden", "weightless", "incomplete", "lost_ids", "averaged", "people", "records")
DETAILS = ("missing", "marks", "unknown", "dropped_by", "people_by")


def what_may_be_told(flows: Sequence[RowFlow], table_sizes: Sequence[int], min_count: int) -> Told:
    def any_small(counts: Iterator[int]) -> bool:
        return any(0 < count < min_count for count in counts)

    if any(any_small(_totals(flow, table_sizes)) for flow in flows):
        return "none"
    return "totals" if any(any_small(_details(flow)) for flow in flows) else "all"


def _totals(flow: RowFlow, table_sizes: Sequence[int]) -> Iterator[int]:
    yield from counts_in([flow.get(key) for key in TOTALS])
    yield flow["excluded"] - by_reasons(flow)
    if exclusions := flow.get("exclusions"):
        yield from (exclusions.get("lost_ids", 0), *(each["n"] for each in exclusions["reasons"]))
    stages = [flow["read"], flow["read"] - by_reasons(flow)]
    if people := flow.get("people"):
        stages += [people["read"], people["read"] - sum(people["reasons"].values())]
    yield from (stage - size for stage in stages for size in table_sizes)


def _details(flow: RowFlow) -> Iterator[int]:
    """With what each leaves of its total."""
    yield from counts_in([flow.get(key) for key in DETAILS])
    yield from (flow["dropped"] - count for count in flow["missing"].values())
    yield flow["excluded"] - by_reasons(flow) - flow.get("unknown", 0)
    for losses in flow.get("dropped_by", {}).values():
        yield flow["dropped"] - sum(each["dropped"] for each in losses)
    for groups in flow.get("people_by", {}).values():
        yield from (whole - sum(parts) for whole, *parts in zip(*map(counts_in, [flow["people"], *groups.values()])))  # noqa: B905


def counts_in(value: object) -> Iterator[int]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from counts_in(each)
    elif isinstance(value, int):
        yield value

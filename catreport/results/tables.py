"""The tables of a model's results, and what identifies a row of any of them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import isclose
from typing import Any

Row = Mapping[str, Any]

ESTIMATE = ("estimate", "se", "ci_low", "ci_high")
TEST = (*ESTIMATE, "statistic", "df", "p")
PAIR = ("factor", "level", "versus")


@dataclass(frozen=True)
class TableKind:
    columns: tuple[str, ...]  # that every row has, with what it is about before its numbers
    is_tracked: bool = False  # from one build to the next
    has_verdicts: bool = False  # which a second analysis may change


TABLES = {
    "fit": TableKind(("n",), is_tracked=True),
    "terms": TableKind(("term", "df", "df_resid", "statistic", "p"), is_tracked=True, has_verdicts=True),
    "coefficients": TableKind(("term", "label", *TEST), is_tracked=True, has_verdicts=True),
    "left_out": TableKind(("term", "label", *TEST), is_tracked=True),
    "thresholds": TableKind(("below", "above", *ESTIMATE)),
    "means": TableKind(("term", *ESTIMATE), is_tracked=True),
    "probabilities": TableKind(("term", "category", *ESTIMATE), is_tracked=True),
    "pairwise": TableKind((*PAIR, *TEST), is_tracked=True, has_verdicts=True),
    "risk_differences": TableKind((*PAIR, *ESTIMATE), is_tracked=True),
    "risk_ratios": TableKind((*PAIR, *ESTIMATE), is_tracked=True),
    "probes": TableKind((*PAIR, "variable", "value", *TEST), is_tracked=True, has_verdicts=True),
    "slopes": TableKind(("variable", *TEST), is_tracked=True, has_verdicts=True),
    "slope_differences": TableKind(("variable", *PAIR, *TEST), is_tracked=True, has_verdicts=True),
    "contrasts": TableKind(("name", *TEST), is_tracked=True, has_verdicts=True),
    "hypotheses": TableKind(("name", *TEST), has_verdicts=True),
    "outside_pairs": TableKind(("term", *TEST), has_verdicts=True),
    "marginal_slopes": TableKind(("variable", *TEST), has_verdicts=True),
    "tangents": TableKind(("variable", "value", *TEST), has_verdicts=True),
    "curves": TableKind(("variable", "df", "df_resid", "statistic", "p"), has_verdicts=True),
    "trends": TableKind(("factor", "degree", *TEST), has_verdicts=True),
    "one_sample": TableKind(("value", *TEST), is_tracked=True, has_verdicts=True),
    "regions": TableKind(("term", "moderator", "low", "high")),
    "random": TableKind(("group", "term", "label", "sd")),
    "predictions": TableKind(()),
    "checks": TableKind(("name", "statistic", "p", "failed")),
    "inflation": TableKind(("term", "df", "gvif")),
}


def rows_of(model: Row, table: str) -> list[Row]:
    rows: list[Row] = [model["fit"] | {"n": model["n"]}] if table == "fit" else model.get(table, [])
    return rows


def grouped[Item, Key: Hashable](items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def readable(row: Row) -> Row:
    """On the scale that people read, where the model's own is another."""
    shown: Row = row.get("back", row)
    return shown


def is_adjusted(row: Row) -> bool:
    """Whether its p value and its interval allow for other comparisons."""
    return bool(row.get("family_size", 1) > 1 and row["adjust"] != "none")


def changed_row(model: Row, change: Row) -> Row:
    """The row whose verdict a second analysis changed."""
    return rows_of(model, change["table"])[change["index"]]


def key_of(row: Row) -> Hashable:
    """What a row is about, whatever its numbers, the order of a term's parts, or the way round of a pair."""
    return tuple(_subject(row))


def _subject(row: Row) -> Iterator[Hashable]:
    if "versus" in row:
        yield from (row["factor"], frozenset((row["level"], row["versus"])), frozenset(row.get("at", {}).items()))
        yield from (row.get("variable"), _probe(row))
        return
    yield frozenset(row.get("term", "").split(":"))
    yield from (row.get(field) for field in ("name", "group", "variable", "category", "below", "degree"))
    yield _probe(row)
    yield "estimate" in row  # a curve's test is not its slope
    yield from (frozenset(row[field].items()) for field in ("levels", "at", "names") if field in row)
    if "weights" in row:
        yield frozenset((factor, *each) for factor, weights in row["weights"].items() for each in weights.items())
        yield frozenset(row["at_zero"])
    if "cells" in row:
        yield repr((row["cells"], row.get("cell_weights")))


def _probe(row: Row) -> Hashable:
    """A value that follows from the mean is the same probe in the next build, wherever the mean has gone."""
    return ("at", row["value"]) if row.get("sds", 0) is None else row.get("sds")


def weight_of(observed: Row) -> float:
    """What a group counts for: its survey weight, its trials or its rows."""
    return float(observed.get("weight", observed.get("cases", observed["n"])))


def events_of(observed: Row) -> tuple[int, int]:
    """A binary outcome's events, and the cases or trials that they are out of. Not under weights or imputation."""
    cases = round(weight_of(observed))
    return round((observed["mean"] or 0) * cases), cases


def share_of(observed: Row, level: str) -> float | None:
    """Of one level of a categorical outcome."""
    share: float | None = observed["counts"].get(level, 0) / observed["n"] if observed["n"] else None
    return observed["shares"].get(level) if "shares" in observed else share


def have_one_p(first: Row, second: Row) -> bool:
    """As two rows do that hold the same test under different names."""
    return None not in (first["p"], second["p"]) and isclose(first["p"], second["p"], rel_tol=1e-6)

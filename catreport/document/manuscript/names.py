"""The names by which authors quote results, such as `pair(wool: B - A, tension = low)`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Literal

from catreport.claims.orientation import reversed_pair
from catreport.document.manuscript.people_names import OF_PEOPLE
from catreport.results.comparison import Comparison
from catreport.results.model import ModelResults
from catreport.results.tables import Row, rows_of
from catreport.wording import numbers

Named = Iterator[tuple[str, Row]]  # what stands in the brackets, and the result


def cell_name(levels: Mapping[str, str | float], *first: str) -> str:
    values = {name: level if isinstance(level, str) else f"{level:.15g}" for name, level in levels.items()}
    return ", ".join([*first, *(f"{name} = {value}" for name, value in values.items())])


def without_results(label: str) -> str:
    """A label gives the value of a mean at which it holds, and a name need not."""
    return re.sub(r"(?<= at its mean) of .+?(?=,? and |, |$)", "", label)


def _coefficients(model: ModelResults) -> Named:
    """By the label in the table, which says what is compared. Where a term stands in for that, it is watched."""
    rows = [*model["coefficients"], *model["left_out"]]
    labelled = [(name, row) for row in rows for name in dict.fromkeys([without_results(row["label"]), row["label"]])]
    labels = {name for name, _ in labelled}
    terms = Counter(row["term"] for row in model["coefficients"])
    yield from labelled
    for row in rows:
        planned = list(row["names"].values()) if row["planned"] and len(row["own"]) == 1 and not row["per"] else []
        lone = [row["term"]] if terms[row["term"]] == 1 and row not in model["left_out"] else []
        yield from ((name, row) for name in [*planned, *lone] if name not in labels)


def _both_ways(pair: Row, at: Mapping[str, str | float], *first: str) -> Named:
    yield cell_name(at, *first, f"{pair['factor']}: {pair['level']} - {pair['versus']}"), pair
    yield cell_name(at, *first, f"{pair['factor']}: {pair['versus']} - {pair['level']}"), reversed_pair(pair)


def _pairs(model: ModelResults) -> Named:
    for pair in model["pairwise"]:
        yield from _both_ways(pair, pair["at"])
    for probe in model["probes"]:
        yield from _both_ways(probe, {**probe["at"], probe["variable"]: _probed(probe)})


def _probed(row: Row) -> str | float:
    value: float = row["value"]
    return {-1: "mean - SD", 0: "mean", 1: "mean + SD"}.get(row["sds"], value)


def _risk_pairs(table: str) -> Callable[[ModelResults], Named]:
    def named(model: ModelResults) -> Named:
        odds = {name: row for pair in model["pairwise"] for name, row in _both_ways(pair, pair["at"])}
        for pair in rows_of(model, table):
            yield from ((name, {**row, "odds": odds[name]}) for name, row in _both_ways(pair, pair["at"]))

    return named


def tested_by(row: Row) -> Row:
    """Risks are compared by the test of their odds ratio, so that a comparison has one verdict."""
    test: Row = row.get("odds", row)
    return test


def _regions(model: ModelResults) -> Named:
    for row in model["regions"]:
        yield f"{row.get('variable') or row['factor']}, {row['moderator']}", row


def _slopes(model: ModelResults) -> Named:
    yield from ((cell_name(row["levels"], row["variable"]), row) for row in model["slopes"])
    for row in (*model["marginal_slopes"], *model["tangents"]):
        if "moderator" in row:
            yield cell_name({row["moderator"]: _probed(row)}, row["variable"]), row
    shared = [
        row for row in model["coefficients"] if len(row["per"]) == 1 and not row["weights"] and not row["at_zero"]
    ]
    columns = [model["atoms"][atom]["column"] for row in model["coefficients"] for atom in row["per"]]
    yield from ((row["term"], row) for row in shared if columns.count(model["atoms"][row["term"]]["column"]) == 1)


def _slope_differences(model: ModelResults) -> Named:
    for pair in model["slope_differences"]:
        yield from _both_ways(pair, pair["at"], pair["variable"])


def _observed(model: ModelResults) -> Named:
    outcome = model["outcome"]
    yield "", outcome["observed"]
    for name, numeric in model["numerics"].items():
        yield name, {"n": model["n"], "mean": numeric["mean"], "sd": numeric["sd"], "numeric": True}
    groups: dict[str, Row] = {cell_name(row["levels"]): row["observed"] for row in model["means"]}
    groups |= {cell_name(row["levels"]): row["observed"] for row in model["probabilities"]}
    for name, factor in model["factors"].items():
        groups |= {cell_name({name: group["level"]}): group for group in factor["groups"]}
    yield from groups.items()


def _events(model: ModelResults) -> Named:
    if model["outcome"]["kind"] == "binary":
        yield from ((which, row) for which, row in _observed(model) if "numeric" not in row)


def _probabilities(model: ModelResults) -> Named:
    for row in model["probabilities"]:
        yield cell_name({model["outcome"]["column"]: row["category"], **row["levels"]}), row


def _predictions(model: ModelResults) -> Named:
    for row in model["predictions"]:
        if "mean" in row:
            yield cell_name(row["at"]), {**row["mean"], "new_row": row.get("new_row")}
        for category, probability in row.get("probabilities", {}).items():
            yield cell_name({model["outcome"]["column"]: category, **row["at"]}), probability


def _correlations(model: ModelResults) -> Named:
    names = list(model["correlations"])
    for index, first in enumerate(names):
        yield from (
            (f"{first}, {second}", {"r": model["correlations"][first][second]}) for second in names[index + 1 :]
        )


def _count(value: int | None) -> Named:
    yield "", {"count": numbers.tally(value)}


OF_MODEL: dict[str, Callable[[ModelResults], Named]] = {
    "n": lambda model: _count(model["n"]),
    "n_read": lambda model: _count(model["flow"].get("read")),
    "n_excluded": lambda model: _count(model["flow"].get("excluded")),
    "n_dropped": lambda model: _count(model.get("n_dropped")),
    **OF_PEOPLE,
    "observed": _observed,
    "events": _events,
    "correlation": _correlations,
    "fit": lambda model: iter([("", model["fit"])]),
    "term": lambda model: ((row["term"], row) for row in model["terms"]),
    "coefficient": _coefficients,
    "mean": lambda model: ((cell_name(row["levels"]), row) for row in model["means"]),
    "probability": _probabilities,
    "pair": _pairs,
    "risk_difference": _risk_pairs("risk_differences"),
    "risk_ratio": _risk_pairs("risk_ratios"),
    "one_sample": lambda model: (("", row) for row in model["one_sample"]),
    "region": _regions,
    "slope": _slopes,
    "slope_difference": _slope_differences,
    "contrast": lambda model: ((row["name"], row) for row in model["contrasts"]),
    "prediction": _predictions,
    "random": lambda model: ((f"{row['group']}: {row['label']}", row) for row in model["random"]),
    "n_groups": lambda model: ((each["name"], {"count": numbers.count(each["count"])}) for each in model["groupings"]),
}

OF_COMPARISON: dict[str, Callable[[Comparison], Named]] = {
    "n": lambda comparison: _count(comparison["n"]),
    "step": lambda comparison: ((f"{step['larger']} - {step['smaller']}", step) for step in comparison["steps"]),
}

# Each piece that can be quoted alone, with the field that a result must have for it.
PIECES = {
    "estimate": "estimate",
    "size": "estimate",
    "se": "se",
    "ci": "ci_low",
    "test": "statistic",
    "statistic": "statistic",
    "df": "statistic",
    "p": "p",
    "d": "cohens_d",
    "dz": "d_z",
    "icc": "icc",
    "beta": "beta",
    "eta2": "eta2_partial",
    "r2": "r2",
    "aic": "aic",
    **{name: name for name in ("bic", "sigma", "adj_r2", "delta_r2", "pseudo_r2", "r2_marginal", "r2_conditional")},
    "explained": "r2",
    "further": "delta_r2",
    "b": "estimate",
    "positive": "spans",
    "negative": "spans",
    "pi": "new_row",
    "n": "n",
    "mean": "mean",
    "sd": "sd",
    "direction": "estimate",
    "verdict": "p",
    "comparison": "p",
}
# Those that are one value after a label, such as "95% CI" or "p =".
LABELLED = (
    *("se", "ci", "pi", "p", "d", "dz", "icc", "beta", "eta2", "aic", "bic", "sigma"),
    *(piece for piece in PIECES if "r2" in piece),
)
# The pieces that are said in words, with an example of the authors' own.
WORDED = {
    "direction": ("longer", "shorter"),
    "verdict": ("differed", "did not differ significantly"),
    "comparison": ("exceeded", "fell short of", "did not differ significantly from"),
}
SIGNED = (
    "coefficient",
    "pair",
    "slope",
    "slope_difference",
    "contrast",
    "correlation",
    "risk_difference",
    "risk_ratio",
    "one_sample",
)
ROUNDING = 1e-9  # of a standard error: a smaller estimate is zero, and its sign the arithmetic's


def has_direction(kind: str, row: Row) -> bool:
    return kind in SIGNED and row.get("kind") != "mean"


def direction_of(row: Row) -> Literal["positive", "negative", "zero"] | None:
    """On the model's scale, so a ratio above 1 is positive."""
    value = row["r"] if "r" in row else row["estimate"]
    if value is None:
        return None
    return "zero" if abs(value) <= ROUNDING * (row.get("se") or 0) else "positive" if value > 0 else "negative"


def pieces_of(kind: str, row: Row) -> list[str]:
    lacking = {piece for piece in ("pi", "mean", "sd") if row.get(PIECES[piece]) is None}
    if "back" in row:
        lacking |= {"se", "size"}  # these are on the model's scale, and would mislead beside an estimate that is not
    if not has_direction(kind, row):
        lacking |= {"direction", "comparison"}
    if kind == "risk_difference":
        lacking.add("se")  # which is not in percentage points
    if row.get("df") is None:
        lacking.add("df")
    if kind != "coefficient":
        lacking.add("b")
    pieces = [piece for piece, field in PIECES.items() if field in row and piece not in lacking]
    pieces += ["verdict", "comparison"] if "odds" in row else []
    return {"correlation": ["direction"], "events": ["count", "total", "percent"]}.get(kind, pieces)

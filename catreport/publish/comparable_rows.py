"""A model's estimates and tests, keyed by what they are about, so that two builds can be laid side by side."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from catreport.results.comparison import Comparison
from catreport.results.model import Levels, ModelResults

Row = Mapping[str, Any]
Scale = Literal["model", "ratio", "response"]
PAIRS = ("pairwise", "probes", "slope_differences")
TABLES = ("terms", "coefficients", "left_out", "means", "probabilities", *PAIRS, "slopes", "contrasts")


@dataclass(frozen=True)
class ComparableRow:
    table: str
    label: str
    estimate: float | None = None
    se: float | None = None
    scale: Scale = "model"  # of `back`
    back: float | None = None
    p: float | None = None
    significant: bool | None = None  # None where there is no test, or the test is no finding
    sign: int = 1  # −1 for a pair that runs against the alphabet, as its key never does

    def facing(self, other: "ComparableRow") -> tuple[float | None, float | None]:
        """The estimate and its `back`, for a pair taken the same way round as `other`."""
        if self.sign == other.sign or self.estimate is None:
            return self.estimate, self.back
        return -self.estimate, 1 / self.back if self.back else None


def comparable_rows(model: ModelResults) -> dict[Hashable, ComparableRow]:
    found: dict[Hashable, ComparableRow] = {}
    repeats: Counter[Hashable] = Counter()
    for table, row in _rows(model):
        identity, label = _describe(model, table, row)
        repeats[table, identity] += 1
        found[table, identity, repeats[table, identity]] = _comparable(table, label, row, model["method"]["alpha"])
    return found


def comparable_steps(comparison: Comparison) -> dict[Hashable, ComparableRow]:
    return {
        (step["smaller"], step["larger"]): _comparable(
            "steps", f"{step['larger']} against {step['smaller']}", step, model["method"]["alpha"]
        )
        for step in comparison["steps"]
        if (model := comparison["models"].get(step["larger"]))
    }


def _rows(model: Row) -> Iterator[tuple[str, Row]]:
    yield "fit", model["fit"]
    yield from ((table, row) for table in TABLES for row in model.get(table, ()))


def _comparable(table: str, label: str, row: Row, alpha: float) -> ComparableRow:
    is_mean = table == "means" or row.get("kind") == "mean"
    p = None if is_mean else row.get("p")
    return ComparableRow(
        table,
        label,
        row.get("estimate"),
        row.get("se"),
        scale="model" if "back" not in row else "response" if is_mean else "ratio",
        back=row.get("back", row).get("estimate"),
        p=p,
        significant=None if p is None else p < alpha,
        sign=-1 if table in PAIRS and row["level"] < row["versus"] else 1,
    )


def _describe(model: ModelResults, table: str, row: Row) -> tuple[Hashable, str]:
    """What identifies a row, and what to call it."""
    if table in ("fit", "terms"):
        return frozenset(row.get("term", "").split(":")), row.get("term", "")
    if table == "contrasts":
        return (row["name"], repr(row["cells"]), tuple(row["cell_weights"])), row["name"]
    if table in ("coefficients", "left_out"):
        # Signs and not sizes: a scheme's weights may follow the counts, and the comparison still be the same.
        signs = frozenset(
            (factor, model["factors"][factor]["scheme"], level, weight > 0)
            for factor, weights in row["weights"].items()
            for level, weight in weights.items()
        )
        held = (frozenset(row["names"].items()), frozenset(row["at_zero"]))
        return (frozenset(row["term"].split(":")), signs, held), row["label"]
    variable, levels = row.get("variable"), row["at" if table in PAIRS else "levels"]
    where = frozenset(levels.items())
    if table not in PAIRS:
        subject = variable or row.get("category")
        return (subject, where), ", ".join(filter(None, [subject, _cell(model, levels)]))
    pair = f"{model['factors'][row['factor']]['label']}: {row['level']} vs. {row['versus']}"
    if table == "probes":
        pair += f", {variable} at {('its mean', 'its mean + 1 SD', 'its mean − 1 SD')[row['sds']]}"
    elif variable:
        pair = f"{variable} by {pair}"
    identity = (variable, row.get("sds"), row["factor"], frozenset((row["level"], row["versus"])), where)
    return identity, ", ".join(filter(None, [pair, _cell(model, levels)]))


def _cell(model: ModelResults, levels: Levels) -> str:
    return ", ".join(f"{model['factors'][factor]['label']} = {level}" for factor, level in levels.items())

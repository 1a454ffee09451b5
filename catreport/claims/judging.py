"""Verdicts, and the conditions under which results hold."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cached_property

from catreport.claims.kinds import Conditions, Overturn, Probe, Verdict
from catreport.results.extents import extent
from catreport.results.model import Change, ModelResults, Sensitivity
from catreport.results.tables import Row, changed_row, is_adjusted, key_of, readable, weight_of
from catreport.wording.structure import Structure

ATYPICAL = 1 / 6
SHIFTED = 0.15
GROSS_SD_RATIO, TELLING_SD_RATIO = 3, 5  # in groups of five, chance often gives the first


def is_gross(check: Row, ratio: float = GROSS_SD_RATIO) -> bool:
    """A departure that a reader would see at a glance, whatever its p."""
    return check["name"] == "breusch_pagan" and (check["size"] is None or check["size"] >= ratio)


def name_of(analysis: Sensitivity) -> Hashable:
    """Two checks may call for the same method."""
    return analysis["check"], analysis["method"]


class Judge(Structure):
    def __init__(self, model: ModelResults) -> None:
        super().__init__(model)
        self.alpha = model["method"]["alpha"]

    def significant(self, row: Row) -> bool:
        return row["p"] is not None and row["p"] < self.alpha

    def heeds(self, analysis: Sensitivity) -> bool:
        """Whether there is more than chance to a second analysis. If so, every verdict that it changes says so."""
        check = self.checks[analysis["check"]] if analysis["check"] else None
        return bool(analysis["changes"] or (check and (self.significant(check) or is_gross(check, TELLING_SD_RATIO))))

    def share_if_atypical(self, column: str) -> float | None:
        """The share of a number's values that lie below its mean, where that is far from half."""
        share = self.model["numerics"][column].get("below_mean", 0.5)
        return share if abs(share - 0.5) > ATYPICAL else None

    @cached_property
    def has_shifted_means(self) -> bool:
        """Whether a link takes the estimates at the predictors' means far from the outcome as it was observed."""
        # One end of a scale is where a link bends most.
        return bool(self.model["thresholds"]) or self.observed_if_far is not None

    @cached_property
    def observed_if_far(self) -> float | None:
        """The outcome's overall mean, probability or rate, if the estimated means do not average out near it."""
        observed, means = self.model["outcome"]["observed"], self.model["means"]
        rows = [row for row in means if row["term"] == means[0]["term"] and readable(row)["estimate"] is not None]
        is_rate = bool(rows) and "exposure" in rows[0]["observed"] and "exposure" in observed
        if self.model["method"]["link"] == "identity" or not (observed["mean"] and rows):
            return None
        if self.model["offsets"] and not is_rate:
            return None
        overall = observed["mean"] * (weight_of(observed) / observed["exposure"] if is_rate else 1)
        sizes = [row["observed"]["exposure"] if is_rate else weight_of(row["observed"]) for row in rows]
        estimated = sum(readable(row)["estimate"] * size for row, size in zip(rows, sizes, strict=True)) / sum(sizes)
        room = min(overall, 1 - overall) if self.model["outcome"]["kind"] == "binary" else overall
        return overall if abs(estimated - overall) > SHIFTED * room else None

    def has_own_slope(self, column: str) -> bool:
        """A number has none where it enters only in products of numbers."""
        return any([*map(self.column, row["per"])] == [column] for row in self.model["coefficients"])

    def is_inside(self, row: Row) -> bool:
        """Whether the value at which a number is probed lies within the data."""
        if row.get("sds") is None:
            return True
        low, high = extent(self.model["numerics"][row.get("moderator") or row["variable"]])
        return bool(low <= row["value"] <= high)

    @cached_property
    def _changes(self) -> dict[Hashable, list[tuple[Sensitivity, Change]]]:
        found: dict[Hashable, list[tuple[Sensitivity, Change]]] = {}
        for analysis in filter(self.heeds, self.model["sensitivity"]):
            for change in analysis["changes"] + analysis["within_chance"]:
                found.setdefault(key_of(changed_row(self.model, change)), []).append((analysis, change))
        return found

    def overturn(self, analysis: Sensitivity, change: Change) -> Overturn:
        significant = change.get("significant", self.significant(change))
        was_significant = self.significant(changed_row(self.model, change))
        return Overturn(analysis, change["p"], significant, significant and was_significant, "significant" in change)

    def overturns(self, row: Row) -> tuple[Overturn, ...]:
        return tuple(self.overturn(*each) for each in self._changes.get(key_of(row), ())) if self._changes else ()

    def verdict(self, row: Row) -> Verdict:
        adjusted = is_adjusted(row)
        return Verdict(
            row["p"] is not None, self.significant(row), row["adjust"] if adjusted else None, self.overturns(row)
        )

    def others(self, columns: Iterable[str]) -> tuple[str, ...]:
        taken = set(columns)
        return tuple(column for column in self.columns if column not in taken)

    def conditions(self, compared: Iterable[str], row: Row) -> Conditions:
        """Of an estimate that compares these columns, at the levels or value that its row names."""
        compared = set(compared)
        at = {name: level for name, level in (row.get("at") or row.get("levels", {})).items() if name not in compared}
        probe = self._probe(row) if "sds" in row else None
        own = {*compared, *at, *([probe.column] if probe else [])}
        tied = {*columns for columns in self.term_columns.values() if compared <= {*columns}} - own
        return Conditions(
            at=at,
            probe=probe,
            averaged=tuple(column for column in self.columns if column in tied and column in self.model["factors"]),
            at_means=tuple(column for column in self.columns if column in tied and column in self.model["numerics"]),
            adjusted=self.others(own | tied),
        )

    def _probe(self, row: Row) -> Probe:
        column = row.get("moderator") or row["variable"]
        return Probe(column, row["sds"], row["value"], self.share_if_atypical(column) if row["sds"] == 0 else None)

    def along(self, region: Row) -> Conditions:
        """Of a slope or a difference that is followed along its moderator."""
        held = self.conditions([self.column(region.get("variable") or region["factor"])], {})
        return replace(held, at_means=tuple(column for column in held.at_means if column != region["moderator"]))

    def of_cells(self, factors: list[str]) -> Conditions:
        """A comparison of cells depends on whatever interacts with any of their factors."""
        each = [self.conditions([factor], {}) for factor in factors]
        averaged = tuple(dict.fromkeys(name for one in each for name in one.averaged if name not in factors))
        at_means = tuple(dict.fromkeys(name for one in each for name in one.at_means))
        return Conditions(averaged=averaged, at_means=at_means, adjusted=self.others([*factors, *averaged, *at_means]))

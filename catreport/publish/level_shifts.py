"""The levels that came and went between two builds, and which of those are one level under a new name."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from operator import itemgetter
from statistics import fmean
from typing import NamedTuple

from catreport.config.date_spelling import MONTH_NUMBERS
from catreport.config.spelling import fold
from catreport.results.described import Descriptives
from catreport.results.file_format import Results
from catreport.results.model import ModelResults
from catreport.results.tables import Row, grouped

SIZE_SLACK = 0.2  # beyond the growth of the levels that stayed
CHANCE = 3  # standard errors
SHORTEST_STEM = 3
ROMAN = "i ii iii iv v vi vii viii ix x"
NUMBERED = MONTH_NUMBERS | {numeral: str(number) for number, numeral in enumerate(ROMAN.split(), 1)}

Renames = Mapping[str, Mapping[str, str]]  # by column: each old name, with the new


class Level(NamedTuple):
    n: float | None  # None where the results do not say
    mean: float | None = None  # this and the next: of a model's outcome
    sd: float = 0


Tally = dict[str, Level]


class Sighting(NamedTuple):
    """One column in one model or table."""

    owner: str
    old: Tally
    new: Tally

    @property
    def vanished(self) -> tuple[str, ...]:
        return tuple(level for level in self.old if level not in self.new)

    @property
    def added(self) -> tuple[str, ...]:
        return tuple(level for level in self.new if level not in self.old)

    @property
    def kept(self) -> list[tuple[Level, Level]]:
        return [(before, self.new[level]) for level, before in self.old.items() if level in self.new]

    @property
    def growth(self) -> float:
        """Of the levels that stayed, or of all if none did."""
        sides = zip(*self.kept, strict=True) if self.kept else (self.old.values(), self.new.values())
        before, after = (sum(level.n or 0 for level in side) for side in sides)
        return after / before if before else 1


@dataclass(frozen=True)
class LevelShift:
    """What became of a column's levels, in the models and tables that saw the same."""

    dataset: str
    column: str
    owners: list[str]
    is_everywhere: bool  # no other has the column
    vanished: dict[str, float | None]  # this and the next: each with its rows
    added: dict[str, float | None]
    renamed: dict[str, str]


def level_shifts(old: Results, new: Results) -> Iterator[LevelShift]:
    before, after = dict(_tallies(old)), dict(_tallies(new))
    for (dataset, column), keys in grouped((key for key in after if key in before), lambda key: key[:2]).items():
        seen = [Sighting(key[2], before[key], after[key]) for key in keys]
        # A level that one model lost and another still has was not renamed.
        lasting = {*each.old for each in seen} & {*each.new for each in seen}
        for alike in grouped(seen, lambda each: (frozenset(each.vanished), frozenset(each.added))).values():
            fullest = max(alike, key=lambda each: sum(level.n or 0 for level in each.new.values()))
            if fullest.vanished or fullest.added:
                yield LevelShift(
                    dataset,
                    column,
                    owners=[each.owner for each in alike],
                    is_everywhere=len(alike) == len(seen),
                    vanished={level: fullest.old[level].n for level in fullest.vanished},
                    added={level: fullest.new[level].n for level in fullest.added},
                    renamed={was: now for was, now in _renames(fullest, alike) if lasting.isdisjoint((was, now))},
                )


def _renames(fullest: Sighting, alike: list[Sighting]) -> Iterator[tuple[str, str]]:
    """Of several that went and came, only those that are spelt with the same letters."""
    went, came = (grouped(levels, _letters) for levels in (fullest.vanished, fullest.added))
    is_lone = len(fullest.vanished) == len(fullest.added) == 1
    pairs = [(*went[key], *came[key]) for key in went if key and len(went[key]) == len(came.get(key, ())) == 1]
    if is_lone and not pairs and _is_same_level(fullest.vanished[0], fullest.added[0], alike):
        pairs = [(fullest.vanished[0], fullest.added[0])]
    return ((was, now) for was, now in pairs if _is_same_size(fullest.old[was], fullest.new[now], fullest.growth))


def _letters(level: str) -> str:
    """Signs stay, as they tell A+ from A−, and so does whatever stands between digits."""
    return re.sub(r"(?<!\d)[ _.]|[ _.](?!\d)|(?<=[^\W\d])-(?=\w)", "", fold(level))


def _is_same_size(old: Level, new: Level, growth: float) -> bool:
    if old.n is None or new.n is None:
        return False
    low, high = sorted((old.n, old.n * growth))
    return low * (1 - SIZE_SLACK) - 1 <= new.n <= high * (1 + SIZE_SLACK) + 1


def _is_same_level(was: str, now: str, alike: list[Sighting]) -> bool:
    """One went as one came, which a site that closed and one that opened would also do."""
    measured = [each for each in alike if each.old[was].mean is not None and each.new[now].mean is not None]
    if _numbers(was) and _numbers(now) and _numbers(was) != _numbers(now):  # the next month, year or wave
        return any(_is_same_rows(each.old[was], each.new[now]) for each in measured)
    short, long = sorted(map(_letters, (was, now)), key=len)
    if len(short) >= SHORTEST_STEM and long.startswith(short):
        return True
    if measured:
        return all(_distance(each.old[was], each.new[now]) <= _leeway(each) for each in measured)
    return all(len(each.old) == 2 or each.old[was].n == each.new[now].n for each in alike)


def _numbers(level: str) -> list[str]:
    words = re.findall(r"\d+|[^\W\d_]+", fold(level))
    return [NUMBERED.get(word, word).lstrip("0") for word in words if word.isdecimal() or word in NUMBERED]


def _is_same_rows(old: Level, new: Level) -> bool:
    """Two small groups can have the same share of events by chance, but hardly the same mean of a measurement."""
    is_measurement = not math.isclose(total := (old.mean or 0) * (old.n or 0), round(total))
    return is_measurement and old.n == new.n and not _distance(old, new) and math.isclose(old.sd, new.sd)


def _distance(old: Level, new: Level) -> float:
    """Between the means, in the standard errors that two separate samples would have."""
    if old.mean is None or new.mean is None or math.isclose(old.mean, new.mean, abs_tol=1e-12):
        return 0
    error = math.sqrt(sum(each.sd**2 / (each.n or 1) for each in (old, new)))
    return abs(new.mean - old.mean) / error if error else math.inf


def _leeway(seen: Sighting) -> float:
    """The more of its rows the data has kept, the less a level's mean can move. The other levels show how much."""
    from_growth = math.sqrt(abs(seen.growth - 1) / (seen.growth + 1))
    return CHANCE * min(1, max([from_growth, *(_distance(*each) for each in seen.kept)]))


def _tallies(results: Results) -> Iterator[tuple[tuple[str, str, str], Tally]]:
    """By dataset, column, and model or table."""
    for name, model in results["models"].items():
        yield from (((dataset_of(model), column, name), tally) for column, tally in _of_model(model))
    for name, table in results.get("descriptives", {}).items():
        yield from (((dataset_of(table), column, name), tally) for column, tally in _of_table(table))


def dataset_of(model_or_table: Row) -> str:
    return str(model_or_table.get("dataset", ""))


def _of_model(model: ModelResults) -> Iterator[tuple[str, Tally]]:
    outcome = model["outcome"]
    for column, info in model["factors"].items():
        observed = {group["level"]: _level(group) for group in info.get("groups", ())}
        yield column, {level: observed.get(level, Level(None)) for level in info["levels"]}
    counts = outcome.get("observed", {}).get("counts", {})
    yield outcome["column"], {level: Level(counts.get(level)) for level in outcome["levels"]}


def _level(observed: Row) -> Level:
    """An ordered outcome is scored by its ranks."""
    if observed.get("mean") is None and (counts := observed.get("counts")) and observed["n"]:
        middle = fmean(range(len(counts)), counts.values())
        variance = fmean([(rank - middle) ** 2 for rank in range(len(counts))], counts.values())
        return Level(observed["n"], middle, math.sqrt(variance))
    mean, sd = observed.get("mean"), observed.get("sd")
    if sd is None and mean is not None and 0 <= mean <= 1:
        sd = math.sqrt(mean * (1 - mean))
    return Level(observed.get("n"), mean, sd or 0)


def _of_table(table: Descriptives) -> Iterator[tuple[str, Tally]]:
    for column in table["by"]:
        sizes = grouped(((each["levels"][column], each["n"]) for each in table["groups"]), itemgetter(0))
        yield column, {level: Level(sum(n for _, n in own)) for level, own in sizes.items()}
    for variable in (each for each in table["variables"] if each["summary"] == "counts"):
        cells = [variable["total"]] if variable["total"] else variable["groups"]
        counts: Counter[str] = Counter()
        for cell in cells:
            counts.update(cell.get("counts", {}))
        yield (
            variable["name"],
            {level: Level(counts.get(level)) for level in variable["levels"] if counts.get(level, 1)},
        )

"""The numbers of a table of the data as they are printed, in its cells and in quotations alike."""

from collections.abc import Sequence

from catreport.results.described import Cell
from catreport.results.tables import Row
from catreport.wording import numbers

DATES = ("earliest", "median", "latest")


def cells_of(variable: Row) -> list[Cell]:
    return [*variable.get("groups", ()), *filter(None, [variable["total"]])]


def is_empty(cell: Cell) -> bool:
    """An n that `privacy` withholds is never 0."""
    return cell.get("n") == 0


def printed(variable: Row, cell: Cell, decimals: int, level: str | None = None) -> dict[str, str]:
    """By piece. A variable has the same digits in every group."""
    if variable["summary"] == "counts":
        share = cell["shares"].get(str(level), 0) if cell["n"] else None
        return {"n": numbers.count(cell["counts"].get(str(level), 0)), "percent": numbers.percent(share)}
    pieces = {"n": numbers.tally(cell.get("n"))}
    if variable["summary"] == "dates":
        return pieces | dict(zip(DATES, cell["dates"] or [numbers.DASH] * 3, strict=True))
    cells = cells_of(variable)
    ends = [end for each in cells for end in (each.get("min"), each["mean"], each.get("max")) if end is not None] or [0]
    # Without a spread, the digits follow the value's size.
    sd = max(each["sd"] or 0 for each in cells) or max(map(abs, ends))
    is_years = variable["whole"] and numbers.YEARS[0] <= min(ends) <= max(ends) <= numbers.YEARS[1]

    def written(value: float | None, places: int) -> str:
        return numbers.number(value, places).replace(",", "" if is_years else ",")

    places = numbers.decimals_for_spread(sd, decimals)
    pieces |= {"mean": written(cell["mean"], places), "sd": written(cell["sd"], places)}
    if variable["summary"] == "median":
        places = _decimals_of_quartiles(
            [quartiles for each in cells if (quartiles := each.get("quartiles"))], sd, decimals
        )
        if "quartiles" not in cell:
            return pieces | dict.fromkeys(("median", "iqr"), numbers.WITHHELD)
        low, median, high = [written(each, places) for each in cell["quartiles"] or ()] or [numbers.DASH] * 3
        pieces |= {"median": median, "iqr": f"[{low}, {high}]" if cell["quartiles"] else numbers.DASH}
    return pieces


def _decimals_of_quartiles(groups: Sequence[list[float]], sd: float, decimals: int) -> int:
    """They are often values of the data, which get no zeros that were not measured."""
    spread = max((high - low for low, _, high in groups), default=0) or sd
    most = numbers.decimals_for(spread, numbers.decimals_for_spread(10 * spread, decimals))  # three digits of it
    values = [float(f"{value:.12g}") for quartiles in groups for value in quartiles]
    return next((places for places in range(most) if all(round(each, places) == each for each in values)), most)

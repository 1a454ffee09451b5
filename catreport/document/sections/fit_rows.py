"""What stands beneath the coefficients of models side by side: measures of fit and tests of change."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from catreport.claims.kinds import Verdict
from catreport.document.sections import tabulate
from catreport.document.sections.model_view import ModelView
from catreport.results.comparison import Comparison
from catreport.results.tables import Row, have_one_p
from catreport.wording import numbers

SHARES = ("r2", "adj_r2", "pseudo_r2", "r2_marginal", "r2_conditional")
CRITERIA = ("aic", "bic")


class FitRow(NamedTuple):
    head: Markup
    cells: Mapping[str, str]  # by model


def is_ascending(comparison: Comparison) -> bool:
    """Whether every step adds to the model before it."""
    order = list(comparison["models"])
    return all(order.index(step["smaller"]) < order.index(step["larger"]) for step in comparison["steps"])


def is_hierarchy(comparison: Comparison) -> bool:
    return len(comparison["steps"]) == len(comparison["models"]) - 1 and is_ascending(comparison)


def share_an_outcome(views: Sequence[ModelView]) -> bool:
    """Information criteria compare only likelihoods of the same values, and no density with a probability."""

    def values(view: ModelView) -> tuple[object, ...]:
        y = view.model["outcome"]
        divisor = view.model["numerics"][y["column"]]["divisor"] if not y["levels"] else 1
        scale = view.vocabulary.scale.replace("rate", "count")
        return y["column"], y["function"], y["power"], y["trials"], divisor, scale

    return len(set(map(values, views))) == 1


def has_criteria(comparison: Comparison, views: Sequence[ModelView]) -> bool:
    """A short report judges a hierarchical regression by ΔR² alone."""
    by_r2 = is_hierarchy(comparison) and all("delta_r2" in step for step in comparison["steps"])
    return share_an_outcome(views) and (views[0].thorough or not by_r2)


def test_of(larger: ModelView, step: Row) -> str:
    return "LR" if "variances" in step else larger.model["method"]["test"]


def verdict_of(larger: ModelView, step: Row) -> Verdict:
    """A step that is the test of one term shares that test's fate in a second analysis."""
    tests = (test for term in step.get("added", ()) for test in larger.judge.rows_by_term("terms", term))
    same = (test for test in tests if test["df"] == step["df"] and have_one_p(test, step))
    return next(map(larger.judge.verdict, same), Verdict(step["p"] is not None, larger.judge.significant(step)))


def statistic_head(tests: Iterable[tuple[ModelView, Row]]) -> str:
    is_f = (view.model["method"]["statistic"] == "t" and test_of(view, step) != "LR" for view, step in tests)
    return "_or_".join(sorted({"f" if each else "chi2" for each in is_f}))


def statistic(view: ModelView, key: str) -> str:
    fit: Mapping[str, Any] = view.model["fit"]
    write = numbers.share if key in SHARES else numbers.number
    return write(fit[key], view.wording.decimals) if key in fit else ""


def changes(comparison: Comparison, views: Sequence[ModelView]) -> dict[ModelView, Row]:
    """The test of what each model adds to the one before. The first of a hierarchy adds to the intercept."""
    if not is_ascending(comparison):
        return {}
    first, by_name = views[0], {view.name: view for view in views}
    steps: dict[ModelView, Row] = {by_name[step["larger"]]: step for step in comparison["steps"]}
    fit, anchored = first.model["fit"], first.model["method"]["intercept"]
    if not (is_hierarchy(comparison) and anchored and "p" in fit) or any(view.model["random"] for view in views):
        return steps
    return {first: {**fit, **({"delta_r2": fit["r2"]} if "r2" in fit else {})}, **steps}


def _head(view: ModelView, name: str) -> Markup:
    return view.wording.phrase("tables.head", name=name, alpha=view.vocabulary.alpha)


def measures(views: Sequence[ModelView], keys: Iterable[str]) -> list[FitRow]:
    rows = [FitRow(_head(views[0], key), {view.name: statistic(view, key) for view in views}) for key in keys]
    return [row for row in rows if any(row.cells.values())]


def tests(steps: Mapping[ModelView, Row]) -> list[FitRow]:
    """ΔR², the statistic, its df and, last, its p."""
    if not steps:
        return []
    first = next(iter(steps))
    decimals, has_two = first.wording.decimals, any(step["df_resid"] for step in steps.values())

    def row(head: Markup, field: str, write: Callable[[Any], str]) -> FitRow:
        return FitRow(head, {view.name: write(step[field]) for view, step in steps.items() if field in step})

    change = first.wording.phrase("comparisons.change_head", statistic=_head(first, statistic_head(steps.items())))
    rows = [
        row(_head(first, "delta_r2"), "delta_r2", lambda share: numbers.explained(share, decimals)),
        row(change, "statistic", lambda value: numbers.number(value, decimals)),
        row(_head(first, "df1" if has_two else "df"), "df", numbers.degrees),
        row(_head(first, "df2"), "df_resid", lambda df: numbers.degrees(df) if df else ""),
        FitRow(
            _head(first, "p"), {view.name: tabulate.p_values(view, [step]).cells[0] for view, step in steps.items()}
        ),
    ]
    return [row for row in rows if any(row.cells.values())]

"""The methods. What holds for every model is said once, and the rest for the models that it holds for."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import Literal

from markupsafe import Markup

from catreport.document.blocks import Block
from catreport.document.sections.means import weightings
from catreport.document.sections.model_view import ModelView, grouped, owners_of, paragraph
from catreport.fit.checks import thresholds
from catreport.wording.weights import Difference, Trend

Pattern = Literal["reference", "previous", "grand", "sample", "earlier", "later", "trends", "planned", "other"]


def section(views: Sequence[ModelView], versions: Mapping[str, str], compared: bool) -> list[Block]:
    """Of every model or of none, since what is said of some alone would seem not to hold for the others."""
    if not any("methods" in view.sections for view in views):
        return []
    first = views[0]

    def said(*aspects: Callable[[ModelView], list[Markup]], general: bool = False) -> list[Markup]:
        """A `general` clause that has no rival needs no list of models: it holds wherever it can apply."""
        clauses = [(clause, view) for view in views for aspect in aspects for clause in aspect(view) if clause]
        owners = {
            clause: owners_of([view for _, view in same]) for clause, same in grouped(clauses, itemgetter(0)).items()
        }
        everyone = owners_of(views)
        scoped = partial(first.wording.phrase, "methods.scoped")
        sentences = []
        for models, same in grouped(owners, owners.__getitem__).items():
            if models == everyone or (general and len(owners) == 1):
                sentences += [scoped(clauses=[clause], models="") for clause in same]
            else:
                sentences.append(scoped(clauses=same, models=models))
        return sentences

    def aspect(macro: str, general: bool = False, **facts: bool) -> list[Markup]:
        return said(lambda view: [view.say(f"methods.{macro}", **facts)], general=general)

    # Said of the whole report, so that models which differ only in what applies to them share a sentence.
    several, interactions = (
        any(view.model["terms"][1:] for view in views),
        any(view.vocabulary.interactions for view in views),
    )
    numeric = any(view.vocabulary.numeric_predictors for view in views)
    weighted = {how: any(weightings(view)[how] for view in views) for how in ("equal", "proportional")}
    model = [sentence for macro in ("family", "outcome", "offset", "errors") for sentence in aspect(macro)]
    return [
        *paragraph(*([] if first.number else [first.opening]), *model, *said(_codings, _scalings)),
        *paragraph(
            *aspect("tests", True, several=several, interactions=interactions, numeric=numeric),
            *aspect("means", True, numeric=numeric, **weighted),
            *aspect("adjustment", True),
            *aspect("ratios"),
            first.say("methods.level", wald=any(not view.vocabulary.continuous for view in views)),
        ),
        *paragraph(_checks(views), first.say("methods.software", versions=versions, compared=compared)),
    ]


def _checks(views: Sequence[ModelView]) -> Markup:
    return views[0].say(
        "methods.checks",
        used={check["name"] for view in views for check in view.model["checks"]},
        quantile=any(not view.vocabulary.continuous and view.vocabulary.checks for view in views),
        redone={each["method"] for view in views for each in view.model["sensitivity"]},
        unlikely=thresholds.UNLIKELY,
        cooks=thresholds.COOKS_DISTANCE,
    )


def coded_factors(view: ModelView) -> list[str]:
    """The factors whose codes the model uses, as opposed to a column per level."""
    rows = [row for row in view.model["coefficients"] if row["kind"] != "mean"]
    return [
        name
        for name in view.model["factors"]
        if any(name in row["own"] and len(row["weights"][name]) > 1 for row in rows)
    ]


def _pattern(view: ModelView, factor: str) -> tuple[Pattern, str, bool]:
    """What a factor's contrasts have in common, the level they share if any, and whether any is scaled."""
    info = view.model["factors"][factor]
    levels = info["levels"]
    if any(row["planned"] and row["own"] == [factor] for row in view.model["coefficients"]):
        return "planned", "", False
    rows = info["weights"][1 : info["presented"] + 1]
    readings = [view.vocabulary.reading(factor, dict(zip(levels, row, strict=True))) for row in rows]
    if all(isinstance(reading, Trend) for reading in readings):
        return "trends", "", False
    each = [reading for reading in readings if isinstance(reading, Difference) and reading.plus.how == "level"]
    if len(each) < len(levels) - 1:
        return "other", "", False
    scaled = any(one.scale != 1 for one in each)
    if all(one.minus.how == "level" and one.minus.levels == each[0].minus.levels for one in each):
        return "reference", each[0].minus.levels[0], scaled
    places = [(levels.index(one.plus.levels[0]), one.minus.levels) for one in each]
    equal = all(one.minus.how in ("level", "equal") for one in each)
    tests: dict[Pattern, bool] = {
        "previous": all(minus == levels[max(0, at - 1) : at] for at, minus in places),
        "grand": equal and all(minus == levels for _, minus in places),
        "sample": all(one.minus.how == "sample" and one.minus.span == "all" for one in each),
        "earlier": equal and all(minus == levels[:at] for at, minus in places),
        "later": equal and all(minus == levels[at + 1 :] for at, minus in places),
    }
    return next((pattern for pattern, holds in tests.items() if holds), "other"), "", scaled


def _codings(view: ModelView) -> list[Markup]:
    patterns = {factor: _pattern(view, factor) for factor in coded_factors(view)}
    alike = grouped(patterns, lambda name: (view.model["factors"][name]["scheme"], *patterns[name][::2]))
    return [
        view.say(
            "methods.coding",
            scheme=scheme,
            pattern=pattern,
            scaled=scaled,
            factors={view.vocabulary.label(name): patterns[name][1] for name in names},
        )
        for (scheme, pattern, scaled), names in alike.items()
    ]


def _scalings(view: ModelView) -> list[Markup]:
    scaled = grouped((x for x in view.model["numerics"].values() if x["scale"]), lambda x: x["scale"])
    return [view.say("methods.scaling", scale=scale, labels=[x["label"] for x in xs]) for scale, xs in scaled.items()]

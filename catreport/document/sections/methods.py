"""The methods. What holds for every model is said once, and the rest for the models that it holds for."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import Literal

from markupsafe import Markup

from catreport.document.blocks import Block
from catreport.document.sections.means import weightings
from catreport.document.sections.page import Page, grouped, owners_of, paragraph
from catreport.fit.checks import thresholds
from catreport.wording.weights import Difference, Trend

Pattern = Literal["reference", "previous", "grand", "sample", "earlier", "later", "trends", "planned", "other"]


def section(pages: Sequence[Page], versions: Mapping[str, str], compared: bool) -> list[Block]:
    """Of every model or of none, since what is said of some alone would seem not to hold for the others."""
    if not any("methods" in page.sections for page in pages):
        return []
    first = pages[0]

    def said(*aspects: Callable[[Page], list[Markup]], general: bool = False) -> list[Markup]:
        """A `general` clause that has no rival needs no list of models: it holds wherever it can apply."""
        clauses = [(clause, page) for page in pages for aspect in aspects for clause in aspect(page) if clause]
        owners = {
            clause: owners_of([page for _, page in same]) for clause, same in grouped(clauses, itemgetter(0)).items()
        }
        everyone = owners_of(pages)
        scoped = partial(first.wording.phrase, "methods.scoped")
        sentences = []
        for models, same in grouped(owners, owners.__getitem__).items():
            if models == everyone or (general and len(owners) == 1):
                sentences += [scoped(clauses=[clause], models="") for clause in same]
            else:
                sentences.append(scoped(clauses=same, models=models))
        return sentences

    def aspect(macro: str, general: bool = False, **facts: bool) -> list[Markup]:
        return said(lambda page: [page.say(f"methods.{macro}", **facts)], general=general)

    # Said of the whole report, so that models which differ only in what applies to them share a sentence.
    several, interactions = any(page.model["terms"][1:] for page in pages), any(page.v.interactions for page in pages)
    numeric = any(page.v.numeric_predictors for page in pages)
    weighted = {how: any(weightings(page)[how] for page in pages) for how in ("equal", "proportional")}
    model = [sentence for macro in ("family", "outcome", "offset", "errors") for sentence in aspect(macro)]
    return [
        *paragraph(*([] if first.number else [first.opening]), *model, *said(_codings, _scalings)),
        *paragraph(
            *aspect("tests", True, several=several, interactions=interactions, numeric=numeric),
            *aspect("means", True, numeric=numeric, **weighted),
            *aspect("adjustment", True),
            *aspect("ratios"),
            first.say("methods.level", wald=any(not page.v.continuous for page in pages)),
        ),
        *paragraph(_checks(pages), first.say("methods.software", versions=versions, compared=compared)),
    ]


def _checks(pages: Sequence[Page]) -> Markup:
    return pages[0].say(
        "methods.checks",
        used={check["name"] for page in pages for check in page.model["checks"]},
        quantile=any(not page.v.continuous and page.v.checks for page in pages),
        redone={each["method"] for page in pages for each in page.model["sensitivity"]},
        unlikely=thresholds.UNLIKELY,
        cooks=thresholds.COOKS_DISTANCE,
    )


def coded_factors(page: Page) -> list[str]:
    """The factors whose codes the model uses, as opposed to a column per level."""
    rows = [row for row in page.model["coefficients"] if row["kind"] != "mean"]
    return [
        name
        for name in page.model["factors"]
        if any(name in row["own"] and len(row["weights"][name]) > 1 for row in rows)
    ]


def _pattern(page: Page, factor: str) -> tuple[Pattern, str, bool]:
    """What a factor's contrasts have in common, the level they share if any, and whether any is scaled."""
    info = page.model["factors"][factor]
    levels = info["levels"]
    if any(row["planned"] and row["own"] == [factor] for row in page.model["coefficients"]):
        return "planned", "", False
    rows = info["weights"][1 : info["presented"] + 1]
    readings = [page.v.reading(factor, dict(zip(levels, row, strict=True))) for row in rows]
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


def _codings(page: Page) -> list[Markup]:
    patterns = {factor: _pattern(page, factor) for factor in coded_factors(page)}
    alike = grouped(patterns, lambda name: (page.model["factors"][name]["scheme"], *patterns[name][::2]))
    return [
        page.say(
            "methods.coding",
            scheme=scheme,
            pattern=pattern,
            scaled=scaled,
            factors={page.v.label(name): patterns[name][1] for name in names},
        )
        for (scheme, pattern, scaled), names in alike.items()
    ]


def _scalings(page: Page) -> list[Markup]:
    scaled = grouped((x for x in page.model["numerics"].values() if x["scale"]), lambda x: x["scale"])
    return [page.say("methods.scaling", scale=scale, labels=[x["label"] for x in xs]) for scale, xs in scaled.items()]

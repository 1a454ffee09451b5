"""The methods of this document: each that a printed result rests on, and no other.

What holds for every model is said once, and the rest for the models that it holds for.
"""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from operator import itemgetter
from typing import Literal

from markupsafe import Markup

from catreport.claims.assumptions import checked
from catreport.document.blocks import Block, Use
from catreport.document.sections.coefficients import folded_terms
from catreport.document.sections.means import weightings
from catreport.document.sections.model_clauses import model_clauses
from catreport.document.sections.model_view import ModelView, owners_of, paragraph
from catreport.document.sections.second_looks import worries
from catreport.fit.checks import thresholds
from catreport.results.file_format import Provenance
from catreport.results.tables import grouped, rows_of
from catreport.wording.weights import Difference, Trend

LIMITS = {name: value for name, value in vars(thresholds).items() if name.isupper()}
OF_SHARE = ("outlier", "missing_interaction", "curvature")
MOST_CODINGS_SPELT = 4

Pattern = Literal["reference", "previous", "grand", "sample", "earlier", "later", "trends", "planned", "other"]
Schemes = dict[tuple[str, Pattern, bool], dict[str, str]]  # by scheme, pattern and scaling: each label's reference


def section(views: Sequence[ModelView], uses: Collection[Use], provenance: Provenance) -> list[Block]:
    """Of every model or of none, since what is said of some alone would seem not to hold for the others."""
    if not any("methods" in view.sections for view in views):
        return []
    first, details = views[0], grouped(uses, lambda use: (use.model, use.what))

    def used(view: ModelView, what: str) -> list[str]:
        return sorted({use.detail for use in details.get((view.name, what), ())})

    def using(what: str) -> list[ModelView]:
        return [view for view in views if used(view, what)]

    def aspect(macro: str, among: Sequence[ModelView] = views, named: bool = False, **facts: object) -> list[Markup]:
        return _scoped(views, among, lambda view: [view.say(f"methods.{macro}", **facts)], named)

    def of_kind(part: str) -> list[Markup]:
        return _scoped(views, views, lambda view: getattr(model_clauses(view), part))

    def adjustments(what: str) -> list[Markup]:
        def clauses(view: ModelView) -> list[Markup]:
            lone = _compared_once(view) if what == "pairs" else []
            adjusted = filter(None, used(view, what))
            return [view.say("methods.adjustment", what=what, adjust=each, lone=lone) for each in adjusted]

        return _scoped(views, using(what), clauses)

    # Said of the whole report, so that models which differ only in what applies to them share a sentence.
    tested, averaged = using("tests"), [view for view in using("means") if view.judge.columns[1:]]
    averaged = [view for view in averaged if not view.judge.has_risks]
    trials = [view for view in views if view.judge.has_risks and (used(view, "risks") or used(view, "means"))]
    trials = [view for view in trials if view.judge.columns[1:] or _has_intervals(view)]
    several = any(view.model["terms"][1:] for view in tested)
    in_subgroups = any(row["at"] for view in trials for row in view.model["risk_ratios"])
    weights = [
        weightings(view, {row["term"] for row in view.judge.level_rows if view.reports("means", row)})
        for view in averaged
    ]
    model = [view.opening(views) for view in views if not (used(view, "introduced") or used(view, "one_sample"))]
    model += [*of_kind("model"), *aspect("outcome"), *aspect("offset"), *of_kind("dependence"), *of_kind("errors")]
    imputed = [view for view in views if view.vocabulary.imputation]
    model += _scoped(views, imputed, lambda view: [view.say("imputation.origin")], named=True)
    model += _scoped(views, imputed, lambda view: [view.say("imputation.pooling")], named=True)
    coded = _shared({view.name: _schemes(view) for view in using("coefficients")})
    brief = (
        len({repr((kind, factors)) for each in coded.values() for kind, factors in each.items()}) > MOST_CODINGS_SPELT
    )
    model += _scoped(views, using("coefficients"), lambda view: _codings(view, coded[view.name], brief))
    model += _scoped(views, views, _scalings)
    inference = [
        *aspect(
            "tests",
            # Plain F tests go without saying, unless another model's would then seem to be theirs too.
            tested if several or any(view.model["method"]["test"] != "F" for view in tested) else [],
            named=len({view.model["method"]["test"] for view in views}) > 1,
            several=several,
            joint=_joint_pooling(tested),
        ),
        _type_three([view for view in tested if view.model["method"]["anova"] == 3 and "" in used(view, "tests")]),
        *aspect(
            "means",
            averaged,
            named=True,
            mixed=len({view.vocabulary.ratios for view in averaged}) > 1,
            somewhere=not all(any(each.values()) for each in weights),
            numeric=any(view.judge.numeric_predictors for view in averaged),
            **{how: any(each[how] for each in weights) for how in ("equal", "proportional")},
        ),
        *_scoped(
            views,
            trials,
            lambda view: [view.say("trials.method", adjusted=view.judge.columns[1:], subgroups=in_subgroups)],
            named=True,
        ),
        *_scoped(views, using("regions"), lambda view: [view.say("moderation.method")]),
        *_scoped(
            views,
            using("one_sample"),
            lambda view: [view.say("methods.one_sample", sized="d" in used(view, "one_sample"))],
            named=True,
        ),
        *adjustments("contrasts"),
        *adjustments("pairs"),
        first.say(
            "methods.effect_size",
            adjusted=any(view.judge.columns[1:] for view in using("d")),
            crossed=any(test["factors"][1:] for view in using("d") for test in view.model["terms"]),
            repeated=all(info["within"] for view in using("d") for info in view.model["factors"].values()),
            transformed=any(view.model["outcome"]["function"] for view in using("d")),
        )
        if using("d")
        else "",
        *_scoped(views, using("sizes"), lambda view: [view.say("repeated.effect_sizes", used=used(view, "sizes"))]),
        *_scoped(views, using("variances"), lambda view: [view.say("mixed.variance_explained")]),
        first.say("mixed.ratio_tests") if any(used(view, "boundary") for view in views) else "",
        first.say("methods.level", wald=any(not view.vocabulary.continuous for view in views)),
    ]
    checks = first.say(
        "methods.checks",
        used={name for view in using("checks") for name in view.judge.checks},
        sized={
            "share" if each.check["name"] in OF_SHARE else each.check["name"]
            for view in using("checks")
            for each in checked(view.judge)
            if view.thorough or each.grade in ("failed", "slight")
        }
        | {"gross" for view in using("checks") if _has_gross_outlier(view)}
        | {"sizable" for view in using("checks") for each in worries(view) if each.consequence == "sizable"},
        quantile=any(not view.vocabulary.continuous for view in using("checks")),
        linear=any(view.vocabulary.continuous for view in using("checks")),
        rows=any(
            check.get("rows") or "lone_row" in check
            for view in using("checks")
            for check in view.judge.checks.values()
            if not view.model["flow"].get("headerless")
        ),
        limits=LIMITS,
        cited=first.thorough,
    )
    checks += " " + first.wording.phrase("imputation.checks") if checks and {*imputed} & {*using("checks")} else ""
    redone = sorted({use.detail for use in uses if use.what == "second"})
    causes = {each["check"] for view in using("second") for each in view.model["sensitivity"]}
    second = first.say("methods.second_analyses", redone=redone, causes=causes, limits=LIMITS) if redone else ""
    software = first.say("methods.software", versions=provenance["versions"], packages=_packages(views))
    schemes = {factor["scheme"] for view in views for factor in view.model["factors"].values()}
    plugins = [each for each in provenance.get("plugins", []) if schemes.intersection(each["schemes"])]
    credits = [first.wording.phrase("appendix.plugin", plugin=each, brief=True) for each in plugins]
    return [*paragraph(*model), *paragraph(*inference), *paragraph(checks, second, software, *credits)]


def _has_intervals(view: ModelView) -> bool:
    """A group without events leaves none for a difference or ratio of risks."""
    return any(row["ci_low"] is not None for row in view.model["risk_differences"])


def _compared_once(view: ModelView) -> list[str]:
    """The factors whose reported pairs are each a family of one, which no method adjusts."""
    pairs = ((table, row) for table in ("pairwise", "probes") for row in rows_of(view.model, table))
    return list(
        dict.fromkeys(row["factor"] for table, row in pairs if row["family_size"] == 1 and view.reports(table, row))
    )


def _has_gross_outlier(view: ModelView) -> bool:
    return bool(abs(view.judge.checks.get("outlier", {}).get("statistic") or 0) >= thresholds.GROSS_OUTLIER)


def _joint_pooling(views: Sequence[ModelView]) -> Literal["small", "large", ""]:
    """Whether a pooled test has several df, and whether any such has finite df in a single copy."""
    joint = [
        view for view in views if view.vocabulary.imputation and any(test["df"] > 1 for test in view.model["terms"])
    ]
    return "small" if any(view.model["imputation"]["small_sample"] for view in joint) else "large" if joint else ""


def _packages(views: Sequence[ModelView]) -> list[str]:
    """Naming statsmodels for a linear mixed model would credit the fit to its MixedLM."""
    mixed, thorough = [view for view in views if view.model.get("random")], views[0].thorough
    named = {
        "catreport": True,
        "statsmodels": sum(view.vocabulary.continuous for view in mixed) < len(views),
        "scipy": thorough or bool(mixed),
        "numpy": thorough,
        "pandas": thorough,
    }
    return [name for name, is_named in named.items() if is_named]


def _type_three(views: Sequence[ModelView]) -> Markup:
    crossed = [test for view in views for test in view.model["terms"] if test["term"] in view.judge.interactions]
    numbers = any(view.judge.curved for view in views) or any(test["atoms"] for test in crossed)
    factors = any(test["factors"] for test in crossed)
    return views[0].say("methods.type_three", factors=factors, numbers=numbers) if views else Markup()


def _scoped(
    views: Sequence[ModelView],
    among: Sequence[ModelView],
    clauses_of: Callable[[ModelView], list[Markup]],
    named: bool = False,
) -> list[Markup]:
    """A clause without a rival holds wherever it can apply, so it lists its models only if they must be `named`."""
    clauses = [(clause, view) for view in among for clause in clauses_of(view) if clause]
    owners = {clause: owners_of([view for _, view in same]) for clause, same in grouped(clauses, itemgetter(0)).items()}
    scoped, everyone = partial(views[0].wording.phrase, "methods.scoped"), owners_of(views)
    sentences = []
    for models, same in grouped(owners, owners.__getitem__).items():
        if models == everyone or (len(among) < len(views) and len(owners) == 1 and not named):
            sentences += [scoped(clauses=[clause], models="") for clause in same]
        else:
            sentences.append(scoped(clauses=same, models=models))
    return sentences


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


def _schemes(view: ModelView) -> Schemes:
    unseen = {test["term"] for test in folded_terms(view)}
    patterns = {factor: _pattern(view, factor) for factor in coded_factors(view) if factor not in unseen}
    alike = grouped(patterns, lambda name: (view.model["factors"][name]["scheme"], *patterns[name][::2]))
    return {kind: {view.vocabulary.label(name): patterns[name][1] for name in names} for kind, names in alike.items()}


def _shared(by_model: dict[str, Schemes]) -> dict[str, Schemes]:
    """Models that never code a factor differently share one account of all their factors."""
    union: Schemes = {}
    for schemes in by_model.values():
        for kind, factors in schemes.items():
            union.setdefault(kind, {}).update(factors)
    labels = [label for factors in union.values() for label in factors]
    agree = all(own.items() <= union[kind].items() for each in by_model.values() for kind, own in each.items())
    return dict.fromkeys(by_model, union) if agree and len(labels) == len({*labels}) else by_model


def _codings(view: ModelView, schemes: Schemes, brief: bool) -> list[Markup]:
    """`brief` leaves the factors and references to the coefficients' labels, where one scheme codes them all."""
    is_named = len(schemes) > 1 or not brief
    return [
        view.say("methods.coding", scheme=scheme, pattern=pattern, scaled=scaled, factors=factors if is_named else {})
        for (scheme, pattern, scaled), factors in schemes.items()
    ]


def _scalings(view: ModelView) -> list[Markup]:
    scaled = grouped((x for x in view.model["numerics"].values() if x["scale"]), lambda x: x["scale"])
    return [view.say("methods.scaling", scale=scale, labels=[x["label"] for x in xs]) for scale, xs in scaled.items()]

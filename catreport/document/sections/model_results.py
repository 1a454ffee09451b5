"""The results, model by model: as one account that answers the question, or section by section."""

from collections.abc import Hashable, Sequence

from markupsafe import Markup

from catreport.claims.kinds import Claim, Importance, Level, Meaning, NoTerms, Significance
from catreport.document.blocks import Block, Figure, Table, Use
from catreport.document.sections import cautions, variances
from catreport.document.sections.exhibits import TABLES, Exhibit, exhibits_of
from catreport.document.sections.model_view import ModelView, headed, keys, paragraph
from catreport.document.sections.telling import MOST_CONTROLS_NAMED, tell, unrepeated, uses_of
from catreport.results.model import Coefficient
from catreport.results.tables import grouped

SHORT_PARAGRAPH = 3  # sentences, up to which a paragraph takes in a further story of one sentence


def _signature(view: ModelView, section: str) -> str:
    """Equal where two models' sections would be the same, as most are under any coding."""
    model, method = view.model, view.model["method"]
    references = [info["reference"] for info in model["factors"].values() if method["adjust"] == "dunnett"]
    terms_tested = [test["term"] for test in model["terms"]]
    tested = terms_tested, method["anova"] if terms_tested[1:] else None
    compared = method["adjust"], references, tested
    probes = view.judge.given_values
    asked = {
        "tests": tested,
        "coefficients": ([(row["label"], row["meaning"]) for row in model["coefficients"]], model["numerics"], probes),
        "means": (method["means"], view.judge.has_risks),
        "random": [row["label"] for row in model["random"]],
        "pairs": (compared, probes, view.judge.has_risks),
        "slopes": (compared, probes, [(x["divisor"], x["label"]) for x in model["numerics"].values() if view.thorough]),
    }
    shown = view.thorough, view.table_kinds, view.figure_kinds, view.mentioned and view.name
    return repr((section, view.fit, model["focus"], asked.get(section, view.name), shown))


class ResultsWriter:
    """Writes each model's results, and points back to an earlier model for those that would only be repeated."""

    def __init__(self, views: Sequence[ModelView]) -> None:
        self._views = views
        self._first: dict[str, ModelView] = {}
        self._counted: set[Hashable] = set()

    def of(self, view: ModelView) -> list[Block]:
        sections = [name for name in view.sections if name in TABLES]
        earlier = {name: self._first.setdefault(_signature(view, name), view) for name in sections}
        own = [name for name in sections if earlier[name] is view]
        same_fit = next((other for other in earlier.values() if other is not view), None)
        is_implied = self._is_implied(view)
        opening = [view.opening(self._views)] if view.number and not (same_fit or is_implied) else []
        if same_fit:
            opening.append(
                view.say(
                    "results.as_before", called=view.called, earlier=same_fit.called, recoded="coefficients" in own
                )
            )
        blocks = paragraph(*opening, uses=[view.use("introduced")])
        caution = [] if same_fit else cautions.caution(view)
        if view.thorough:
            return [*blocks, *caution, *_by_section(view, own)]
        claims = _recoded(view, same_fit) if same_fit and "coefficients" in own else []
        introducing = [view.use("introduced")] if is_implied else []
        return [*blocks, *_account(view, own, claims, caution, introducing, self._counted)]

    def _is_implied(self, view: ModelView) -> bool:
        """Whether the first finding names all that a sentence on the model would: the outcome and each predictor."""
        judge, told = view.judge, (claim for story in view.stories[:1] for claim in story.claims)
        if not view.number or view.thorough or not view.has_coefficients_to_show:
            return False
        if judge.interactions or judge.has_shaped_controls or any(other.sample != view.sample for other in self._views):
            return False
        is_plain = len(judge.model["terms"]) == len(judge.columns) <= MOST_CONTROLS_NAMED + 1
        return is_plain and any(claim.importance == Importance.HEADLINE for claim in told)


def _recoded(view: ModelView, earlier: ModelView) -> list[Claim]:
    """What the coefficients now mean, shown on the intercept, if that has changed, and on one that compares levels."""
    before = [row["weights"] for row in earlier.model["coefficients"]]
    levels = [claim for story in view.stories for claim in story.claims if isinstance(claim, Level)]
    levels = [claim for claim in levels if claim.row["weights"] not in before or claim.row["at_zero"]]
    rows = [
        row for row in view.model["coefficients"] if row["own"] and row["estimate"] is not None and not row["planned"]
    ]
    focal = [row for row in rows if view.judge.is_focal(row["own"]) and not view.judge.outside(row["at_zero"])]
    # The label of a plain difference says it all, and that which weighs the most levels says the least.
    focal = [row for row in focal if row["per"] or _own_weights(row) != [-1, 1]]
    focal.sort(key=lambda row: -len(_own_weights(row)))
    return [*levels, *(Meaning(section="coefficients", row=row) for row in focal[:1])]


def _own_weights(row: Coefficient) -> list[float]:
    return sorted(round(weight, 9) for name in row["own"] for weight in row["weights"][name].values())


def _account(
    view: ModelView,
    sections: Sequence[str],
    opening: list[Claim],
    caution: list[Block],
    uses: list[Use],
    counted: set[Hashable],
) -> list[Block]:
    exhibits = exhibits_of(view, sections)
    figures = [each.block for each in exhibits if isinstance(each.block, Figure)]
    tables = [each for each in exhibits if isinstance(each.block, Table)]
    passages: list[tuple[list[Claim], list[Figure]]] = [(opening, [])] if opening else []
    uncited = list(figures)
    for story in view.stories:
        claims = [claim for claim in story.claims if claim.importance < Importance.DETAIL and claim.section in sections]
        claims = unrepeated(view, claims, counted)
        drawn = [story.figure, *(claim.figure for claim in claims if isinstance(claim, Significance))]
        shown = [figure for figure in uncited if claims and figure.key in [f"{view.name}.{each}" for each in drawn]]
        uncited = [figure for figure in uncited if figure not in shown]
        if len(claims) == 1 and not shown and passages[1:] and len(passages[-1][0]) <= SHORT_PARAGRAPH:
            passages[-1][0].extend(claims)
        elif claims:
            passages.append((claims, shown))
    blocks = []
    for index, (claims, shown) in enumerate(passages):
        said = tell(view, claims, earlier=[*each for each, _ in passages[:index]])
        said[0] = _citing(view, said[0], shown)
        blocks += paragraph(*said, uses=[*uses, *uses_of(view, claims)])
    blocks += (
        variances.summary(view, tabled=any(each.kind == "random" for each in tables)) if "random" in sections else []
    )
    blocks += [*caution, *_listing(view, [*tables, *(each for each in exhibits if each.block in uncited)])]
    cited = [figure for _, shown in passages for figure in shown]
    return [*blocks, *cited, *(each.block for each in tables), *uncited]


def _by_section(view: ModelView, sections: Sequence[str]) -> list[Block]:
    blocks, exhibits = [], exhibits_of(view, sections)
    for section in sections:
        shown = [each.block for each in exhibits if each.section == section]
        passages = [[claim for claim in story.claims if claim.section == section] for story in view.stories]
        passages = [claims for claims in passages if claims and not isinstance(claims[0], NoTerms)]
        body: list[Block] = []
        for index, claims in enumerate(passages):
            said = tell(view, claims, earlier=[*each for each in passages[:index]])
            said[0] = said[0] if index else _citing(view, said[0], shown)
            body += paragraph(*said, uses=uses_of(view, claims))
        if section == "random":
            body = variances.summary(view, tabled=bool(shown), cited=keys(shown))
        body = body or _listing(view, [each for each in exhibits if each.section == section])
        blocks += headed(view.say("results.heading", section=section), 3 if view.number else 2, [*body, *shown])
    return blocks


def _listing(view: ModelView, exhibits: list[Exhibit]) -> list[Block]:
    by_kind = {
        kind: keys([each.block for each in same]) for kind, same in grouped(exhibits, lambda each: each.kind).items()
    }
    return paragraph(view.say("results.exhibits", figures=by_kind.pop("figure", []), tables=by_kind))


def _citing(view: ModelView, sentence: Markup, exhibits: Sequence[Table | Figure]) -> Markup:
    tables, figures = ([each.key for each in exhibits if isinstance(each, kind)] for kind in (Table, Figure))
    return view.wording.phrase("results.citing", sentence=sentence, tables=tables, figures=figures)

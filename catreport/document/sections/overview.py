"""The opening summary: each model's main finding, with its direction and size, and what should worry the reader."""

from collections.abc import Hashable, Sequence

from catreport.claims.kinds import Claim, Importance
from catreport.document.blocks import Block, Finding
from catreport.document.sections import cautions
from catreport.document.sections.model_view import ModelView, owners_of, paragraph
from catreport.document.sections.telling import tell, unrepeated, uses_of
from catreport.results.flow import Rules
from catreport.results.tables import grouped

ENOUGH_ALONE, ENOUGH_AMONG_OTHERS = 6, 1  # sentences, after which no further story is begun
MOST_FOCAL = 8


def findings(views: Sequence[ModelView]) -> list[Finding]:
    """Models that have the same fit and the same question share one."""
    found, samples = [], set()
    counted: set[Hashable] = set()
    shown = [view for view in views if "summary" in view.sections]
    for alike in grouped(shown, _question).values():
        view = alike[0]
        claims = unrepeated(view, headlines(view, alone=len(views) == 1), counted)
        missing = cautions.missing(view) if view.sample not in samples else ""
        found.append(
            Finding(
                models=tuple(each.name for each in alike),
                lead=view.wording.phrase("overview.lead", models=owners_of(alike), subset=_own_subset(view, views)),
                sentences=tuple(filter(None, tell(view, claims, brief=True))),
                cautions=tuple(filter(None, [*cautions.sentences(view, brief=True), missing])),
                uses=frozenset(uses_of(view, claims, brief=True)),
            )
        )
        samples.add(view.sample)
    return found


def paragraphs(finding: Finding) -> list[Block]:
    worries = paragraph(finding.lead, *finding.cautions, style="caution") if finding.cautions else []
    return [*paragraph(finding.lead, *finding.sentences, style="flush", uses=finding.uses), *worries]


def _own_subset(view: ModelView, views: Sequence[ModelView]) -> Rules:
    """The rules that set its rows apart from another model's, without which its finding would pass for everyone's."""
    others = [each.model["flow"]["subset"] for each in views if each.model["dataset"] == view.model["dataset"]]
    own = view.model["flow"]["subset"]
    return {label: kept for label, kept in own.items() if any(each.get(label) != kept for each in others)}


def _question(view: ModelView) -> str:
    model, method = view.model, view.model["method"]
    planned = [(row["name"], row["cells"], row["cell_weights"]) for row in view.judge.planned]
    return repr(
        (
            view.fit,
            model["focus"],
            planned,
            method["adjust"],
            method["anova"],
            view.judge.has_risks,
            view.judge.given_values,
        )
    )


def headlines(view: ModelView, alone: bool) -> list[Claim]:
    """Of every focal predictor where those are declared, and else of the first few that found something."""
    enough = MOST_FOCAL if view.model["focus"] else ENOUGH_ALONE if alone else ENOUGH_AMONG_OTHERS
    claims: list[Claim] = []
    for story in view.stories:
        is_news = view.model["focus"] or not claims or story.is_found
        has_room = len(claims) < enough or not (view.model["focus"] or any(each.verdict.significant for each in claims))
        if has_room and is_news:
            claims += [claim for claim in story.claims if claim.importance == Importance.HEADLINE]
    return claims or [claim for story in view.stories[:1] for claim in story.claims[:1]]

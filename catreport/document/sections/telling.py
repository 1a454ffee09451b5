"""Claims as sentences, with a record of the methods that those rest on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from catreport.claims import kinds
from catreport.claims.kinds import Claim
from catreport.document.blocks import Use
from catreport.document.sections.model_view import ModelView

MOST_CONTROLS_NAMED, MOST_NAMED_AGAIN = 6, 2


@dataclass(frozen=True)
class Voice:
    brief: bool  # as in a summary, which gives sizes and intervals but no test of an estimate
    thorough: bool
    placing: bool  # it says at which values of curves its means lie, as the first of a paragraph to give any does
    # How a sentence speaks of what it is adjusted for: by name, as "the other predictors", or by the word "adjusted".
    controls: Literal["named", "others", "word"]


def tell(view: ModelView, claims: Sequence[Claim], brief: bool = False, first: bool = True) -> list[Markup]:
    """The sentences of one paragraph. The `first` paragraph about a model names its controls."""
    said, before, placed = [], None, False
    for claim in claims:
        adjusted = claim.conditions.adjusted
        most = MOST_CONTROLS_NAMED if first and before is None else MOST_NAMED_AGAIN
        voice = Voice(
            brief,
            view.thorough,
            not (placed or (brief and view.number)),
            "word" if before else "named" if len(adjusted) <= most else "others",
        )
        said.append(view.say(f"claims.{claim.macro}", claim=claim, voice=voice))
        before, placed = adjusted, placed or bool(claim.conditions.means_at)
    return said


def uses_of(view: ModelView, claims: Iterable[Claim], brief: bool = False) -> Iterator[Use]:
    for claim in claims:
        yield view.use("model")
        yield from (view.use("second", each.analysis["method"]) for each in claim.verdict.overturns)
        match claim:
            case kinds.TermClaim() | kinds.NoTerms():
                yield view.use("tests")
            case kinds.MeanRange():
                yield view.use("means")
            case kinds.Trend() | kinds.Level() | kinds.Meaning():
                yield view.use("coefficients")
            case kinds.Difference():
                yield from [view.use("means")] if claim.first.mean is not None else []
                yield from [view.use("d")] if "cohens_d" in claim.row and not brief else []
            case kinds.PairCount():
                yield from (view.use("second", analysis["method"]) for analysis, _ in claim.changed)
        if claim.section in ("pairs", "contrasts") and claim.verdict.tested:
            row = getattr(claim, "row", {})
            unadjusted = (
                "none"
                if row.get("family_size", 1) > 1
                or (
                    isinstance(claim, kinds.PairCount) and claim.tested > 1 and view.model["method"]["adjust"] == "none"
                )
                else ""
            )
            yield view.use(claim.section, claim.verdict.adjust or unadjusted)

"""Claims as sentences, with a record of the methods that those rest on."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from catreport.claims import kinds
from catreport.claims.kinds import Claim
from catreport.document.blocks import Use
from catreport.document.sections.model_view import ModelView
from catreport.results.tables import Row

MOST_CONTROLS_NAMED, MOST_NAMED_AGAIN = 6, 2


@dataclass(frozen=True)
class Voice:
    brief: bool  # as in a summary, which gives sizes and intervals but no test of an estimate
    thorough: bool
    valued: bool  # it gives the means at which numbers are held, as no earlier sentence of its paragraph has
    warned: bool  # an earlier sentence has said why this one is an extrapolation
    # How a sentence speaks of what it is adjusted for: by name, as "the other predictors", or by the word "adjusted".
    controls: Literal["named", "others", "word"]


def tell(view: ModelView, claims: Sequence[Claim], brief: bool = False, earlier: Sequence[Claim] = ()) -> list[Markup]:
    """The sentences of one paragraph, which need not repeat what paragraphs of `earlier` claims have set out."""
    placed = {*claim.conditions.means_at for claim in earlier}
    unplaced = [claim for claim in claims if not placed.issuperset(claim.conditions.means_at)]
    held = list(dict.fromkeys(column for claim in unplaced for column in claim.conditions.means_at))
    said, before = [], None
    averaged = [*map(_unobserved, earlier)]
    valued: set[str] = set()
    warned: set[tuple[str, str]] = set()
    for claim in claims:
        adjusted = claim.conditions.adjusted
        most = MOST_CONTROLS_NAMED if not earlier and before is None else MOST_NAMED_AGAIN
        beyond = {(each.column, repr(cell)) for each in getattr(claim, "outside", ()) for cell in each.cells}
        voice = Voice(
            brief,
            view.thorough,
            not valued.issuperset(claim.conditions.at_means),
            bool(beyond) and beyond <= warned,
            "word" if before else "named" if len(adjusted) <= most else "others",
        )
        said.append(view.say(f"claims.{claim.macro}", claim=claim, voice=voice))
        before, warned = before if isinstance(claim, kinds.ObservedRisks) else adjusted, warned | beyond
        valued.update(claim.conditions.at_means)
        if unplaced and claim is unplaced[-1]:
            said.append(_held_at(view, held, unplaced, is_first=not placed))
        if (lacking := _unobserved(claim)) and lacking not in averaged:
            said.append(view.say("claims.unobserved", factors=lacking))
            averaged.append(lacking)
    return said


def _unobserved(claim: Claim) -> list[str]:
    """The factors whose missing combinations the means of a claim's term average over, if it gives any of those."""
    gives_means = isinstance(claim, kinds.MeanRange) or (
        isinstance(claim, kinds.Difference) and claim.first.mean is not None
    )
    rows = [row for row in getattr(claim, "means", ()) if gives_means and "unobserved" in row]
    return list(dict.fromkeys(name for row in rows for name in (*row["levels"], *row["unobserved"])))


def _held_at(view: ModelView, columns: list[str], claims: Sequence[Claim], is_first: bool) -> Markup:
    numbers, factors = ([each for each in columns if each in view.model[kind]] for kind in ("numerics", "factors"))
    shares = list(map(view.judge.share_if_atypical, numbers))
    further = any(claim.conditions.averaged for claim in claims)
    alike = all({*factors} <= {*claim.conditions.means_at} for claim in claims)
    facts = {"alike": alike, "further": further, "observed": view.judge.observed_if_far if is_first else None}
    return view.say("claims.held_at", numbers=numbers, shares=shares, factors=factors, **facts)


def unrepeated(view: ModelView, claims: Iterable[Claim], counted: set[Hashable]) -> list[Claim]:
    """Models of the same people have the same events, which are given once. `counted` remembers those given."""
    kept = []
    for claim in claims:
        if isinstance(claim, kinds.ObservedRisks):
            key = view.sample, repr(view.model["outcome"]), repr([row["levels"] for row in claim.means])
            if key in counted:
                continue
            counted.add(key)
        kept.append(claim)
    return kept


def uses_of(view: ModelView, claims: Iterable[Claim], brief: bool = False) -> Iterator[Use]:
    for claim in claims:
        yield view.use("model")
        yield from (view.use("second", each.analysis["method"]) for each in claim.verdict.overturns)
        match claim:
            case kinds.TermClaim() | kinds.NoTerms():
                is_lower = isinstance(claim, kinds.NoTerms) or claim.conditions.averaged or claim.conditions.at_means
                yield view.use("tests", "" if is_lower else "highest")
                yield from [view.use("sizes", "eta")] if "eta2_generalized" in getattr(claim, "row", ()) else []
            case kinds.Significance():
                yield view.use("regions")
            case kinds.OneSample():
                yield view.use("one_sample", "d" if "cohens_d" in claim.row and not brief else "")
            case kinds.RiskDifference():
                yield view.use("risks")
            case kinds.MeanRange():
                yield view.use("means")
            case kinds.Trend() | kinds.Level() | kinds.Meaning():
                yield view.use("coefficients")
            case kinds.Difference():
                yield from [view.use("means")] if claim.first.mean is not None else []
                yield from [view.use("d")] if "cohens_d" in claim.row and not (brief or claim.conditions.probe) else []
                yield from [view.use("sizes", "d")] if _has(claim.row, "d_z") and not brief else []
            case kinds.PairCount():
                yield from (view.use("second", each.analysis["method"]) for each in claim.changed)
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


def _has(row: Row, size: str) -> bool:
    return size in row and row[size]["estimate"] is not None

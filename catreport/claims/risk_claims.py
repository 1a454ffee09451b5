"""A binary outcome as trials report it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from catreport.claims.judging import Judge
from catreport.claims.kinds import Claim, Conditions, Difference, Importance, ObservedRisks, RiskDifference, TermClaim
from catreport.results.model import Levels
from catreport.results.tables import Row, readable

MOST_COUNTED = 4  # levels whose events one sentence gives


def with_risks(judge: Judge, claims: Sequence[Claim]) -> Iterator[Claim]:
    """The counts come first, and once for each place. An odds ratio then stands beside the other two measures."""
    counted: list[Levels] = []
    for claim in claims:
        if (pair := _pair_of(judge, claim)) and pair["at"] not in counted and claim.importance < Importance.DETAIL:
            counted.append(pair["at"])
            yield from _observed(judge, pair, claim.importance)
        yield _three_measures(judge, claim) if isinstance(claim, Difference) else claim


def _pair_of(judge: Judge, claim: Claim) -> Row | None:
    if isinstance(claim, Difference):
        return claim.row if judge.risks_of(claim.row) else None
    pairs = judge.rows_by_term("pairwise", claim.row["term"]) if isinstance(claim, TermClaim) else []
    return next((pair for pair in pairs if not pair["at"]), None)


def _observed(judge: Judge, pair: Row, importance: Importance) -> Iterator[ObservedRisks]:
    factor, at = pair["factor"], pair["at"]
    info = judge.model["factors"][factor]
    levels = sorted(info["levels"], key=lambda level: level == info["reference"])
    rows = (judge.mean_at(at | {factor: level}) for level in levels)
    means = tuple(row for row in rows if row and row["observed"]["n"])
    if len(means) <= MOST_COUNTED:
        yield ObservedRisks(
            section="pairs", importance=importance, conditions=Conditions(at=at), factor=factor, means=means
        )


def _three_measures(judge: Judge, claim: Difference) -> Claim:
    pair, rows = claim.row, judge.risks_of(claim.row)
    if not rows or any(row["ci_low"] is None for row in (pair, *rows)):
        return claim
    conditions = Conditions(at=pair["at"], adjusted=judge.others([pair["factor"], *pair["at"]]))
    agree = len({(row["ci_low"] > 0, row["ci_high"] < 0) for row in (pair, *rows)}) == 1
    means = [judge.mean_at(each.levels | pair["at"]) for each in (claim.first, claim.second)]
    risks = tuple(readable(row)["estimate"] for row in means if row)
    return RiskDifference(
        **vars(replace(claim, conditions=conditions)),
        difference=rows[0],
        ratio=rows[1],
        odds_conditions=claim.conditions,
        agree=agree,
        adjusted_risks=risks if agree and conditions.adjusted and len(risks) == 2 else (),
    )

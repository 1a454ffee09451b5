"""A binary outcome as trials report it."""

from collections.abc import Iterable, Iterator

from catreport.claims.judging import Judge
from catreport.claims.kinds import Claim, Conditions, Difference, Importance, Risks, TermClaim, Verdict
from catreport.results.tables import Row


def with_risks(judge: Judge, claims: Iterable[Claim]) -> Iterator[Claim]:
    """Each odds ratio against the reference is followed by the two risks, as is a test whose only one is infinite."""
    for claim in claims:
        yield claim
        if isinstance(claim, Difference) and judge.risks_of(claim.row) and judge.faces_reference(claim.row):
            yield _risks(judge, claim.row, claim.importance)
        elif isinstance(claim, TermClaim):
            pairs = judge.rows_by_term("pairwise", claim.row["term"])
            if len(pairs) == 1 and pairs[0]["estimate"] is None:
                yield _risks(judge, pairs[0], claim.importance)


def _risks(judge: Judge, pair: Row, importance: Importance) -> Risks:
    first, second = (judge.mean_at(pair["at"] | {pair["factor"]: pair[side]}) for side in ("level", "versus"))
    rows = judge.risks_of(pair)
    assert first and second and rows
    return Risks(
        section="pairs",
        importance=importance,
        conditions=Conditions(at=pair["at"], adjusted=judge.others(first["levels"])),
        verdict=Verdict(adjust=judge.verdict(pair).adjust),
        factor=pair["factor"],
        sides=(first, second),
        difference=rows[0],
        ratio=rows[1],
        disputed=len({_excludes_zero(row) for row in (pair, *rows) if row["ci_low"] is not None}) > 1,
    )


def _excludes_zero(row: Row) -> bool:
    return bool(row["ci_low"] * row["ci_high"] > 0)

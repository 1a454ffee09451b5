"""The claims about one set of predictors, with the figure and the rows that show them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from catreport.claims.kinds import (
    Claim,
    Importance,
    MeanRange,
    TermClaim,
    Trend,
)
from catreport.results.tables import Row


@dataclass(frozen=True)
class Story:
    claims: list[Claim]
    columns: frozenset[str] = frozenset()
    figure: str | None = None  # that shows it
    rows: dict[str, Sequence[Row]] = field(default_factory=dict)  # that a short report tabulates, by kind of table

    @property
    def significant(self) -> bool:
        return any(claim.verdict.significant for claim in self.claims if isinstance(claim, TermClaim))

    @property
    def is_told(self) -> bool:
        return any(claim.importance < Importance.DETAIL for claim in self.claims)

    @property
    def is_found(self) -> bool:
        return any(claim.verdict.significant for claim in self.claims)

    def in_passing(self) -> Story:
        """A factor keeps its test and, if anything is significant, its range. Its pairs are left to a table."""
        if len(self.columns) > 1 or "pairs" not in self.rows:
            return self

        def rank(claim: Claim) -> Importance:
            if isinstance(claim, MeanRange) and self.is_found:
                return min(claim.importance, Importance.SUPPORT)
            is_kept = isinstance(claim, TermClaim) or (isinstance(claim, Trend) and self.is_found)
            return claim.importance if is_kept else Importance.DETAIL

        claims = [replace(each, importance=rank(each)) for each in self.claims]
        return replace(self, claims=claims, rows=self.rows if self.is_found else {"means": self.rows["means"]})

    def as_detail(self) -> Story:
        return Story(at_most(Importance.DETAIL, self.claims), self.columns)


def at_most(importance: Importance, claims: Sequence[Claim]) -> list[Claim]:
    return [replace(claim, importance=max(claim.importance, importance)) for claim in claims]

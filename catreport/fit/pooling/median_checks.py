"""The checks of every copy, each told by the copy in the middle. It is the seam's `Diagnosis`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from catreport.fit.estimator import Diagnosis, Estimator, Residuals, SecondAnalysis
from catreport.results.model import Check, CheckName, Inflation
from catreport.results.tables import grouped


def gravity(check: Check) -> tuple[bool, float, float]:
    return check["failed"], -(check["p"] or 0), abs(check["statistic"] or 0)


@dataclass(frozen=True)
class MedianDiagnosis:
    copies: Sequence[Diagnosis]
    pool: Callable[[list[Estimator]], Estimator]
    complete_cases: Callable[[], Estimator] | None

    @property
    def residuals(self) -> Residuals:
        return self.copies[0].residuals

    @cached_property
    def chosen(self) -> dict[CheckName, tuple[int, Check]]:
        """A check fails if it does in half of the copies. Separation in any leaves no pooled estimate."""
        found = [(index, check) for index, copy in enumerate(self.copies) for check in copy.checks]
        return {
            name: sorted(own, key=lambda each: gravity(each[1]))[-1 if name == "separation" else len(own) // 2]
            for name, own in grouped(found, lambda each: each[1]["name"]).items()
        }

    @property
    def checks(self) -> list[Check]:
        return [check for _, check in self.chosen.values()]

    @property
    def inflation(self) -> list[Inflation]:
        return self.copies[self.chosen["collinearity"][0]].inflation if "collinearity" in self.chosen else []

    def second_analyses(self, checks: list[Check]) -> Iterator[SecondAnalysis]:
        for alike in zip(*(copy.second_analyses(checks) for copy in self.copies), strict=True):
            if alike[0].method != "with_term":  # whose columns would differ from copy to copy
                yield replace(alike[0], estimator=partial(self.pooled, alike))
        if self.complete_cases:
            yield SecondAnalysis(None, True, "complete_cases", [], self.complete_cases)

    def pooled(self, analyses: Sequence[SecondAnalysis]) -> Estimator:
        return self.pool([analysis.estimator() for analysis in analyses])

"""Which second analyses a report tells, which of their changes count, and which failed checks they leave standing."""

from catreport.claims import assumptions
from catreport.claims.assumptions import Changed, Checked
from catreport.claims.judging import is_gross
from catreport.claims.kinds import Difference, Importance, Slope
from catreport.document.sections.model_view import ModelView
from catreport.results.model import Change, Sensitivity
from catreport.results.tables import changed_row


def told(view: ModelView) -> list[Sensitivity]:
    """One that no significant check, gross departure or named row called for is told only if a finding changes."""
    return [
        each
        for each in view.model["sensitivity"]
        if each["method"] != "with_term" or differing(view, each)
        if view.thorough
        or each["rows"]
        or each["check"] is None
        or view.judge.significant(view.judge.checks[each["check"]])
        or is_gross(view.judge.checks[each["check"]])
        or any(view.judge.heeds(each) or _is_lost(view, change) for change in differing(view, each))
    ]


def differing(view: ModelView, analysis: Sensitivity) -> list[Changed]:
    return _reported(view, analysis, analysis["changes"] + analysis["within_chance"])


def in_text(view: ModelView, changes: list[Changed]) -> list[Changed]:
    """A coefficient that only its table gives is no finding, and is marked there."""
    return [each for each in changes if each.table != "coefficients" or view.thorough]


def unstated(view: ModelView, changes: list[Changed]) -> list[Changed]:
    """Those that no finding's own sentence tells."""
    return [each for each in changes if not (view.judge.heeds(each.overturn.analysis) and view.states(each.before))]


def moved(view: ModelView, analysis: Sensitivity) -> list[Changed]:
    sized = [claim.row for claim in view.stated if isinstance(claim, Difference | Slope)]
    return [each for each in assumptions.moved(view.judge, analysis) if any(each.before is row for row in sized)]


def worries(view: ModelView) -> list[Checked]:
    held = [each for each in view.model["sensitivity"] if each["possible"] and not _upsets(view, each)]
    # A leading finding that is lost without the extreme rows has said more of them than a caution would.
    leading = (claim for story in view.stories[:1] for claim in story.claims if claim.importance == Importance.HEADLINE)
    cited = [each.analysis for claim in leading for each in claim.verdict.overturns if each.analysis["rows"]]
    return assumptions.worries(view.judge, held + cited)


def _reported(view: ModelView, analysis: Sensitivity, changes: list[Change]) -> list[Changed]:
    """A comparison that the report does not make, or makes outside the data, is no conclusion of it."""
    rows = ((each, changed_row(view.model, each)) for each in changes)
    reported = [each for each, row in rows if view.reports(each["table"], row) and view.judge.is_inside(row)]
    return assumptions.changed(view.judge, analysis, reported)


def _upsets(view: ModelView, analysis: Sensitivity) -> bool:
    return bool(in_text(view, _reported(view, analysis, analysis["changes"])) or moved(view, analysis))


def _is_lost(view: ModelView, change: Changed) -> bool:
    return view.judge.significant(change.before) and view.states(change.before)

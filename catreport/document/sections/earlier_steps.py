"""The steps of a hierarchical regression say each thing once, and none is blamed for what a later one adds."""

from collections.abc import Collection, Sequence
from itertools import dropwhile
from typing import Literal

from markupsafe import Markup

from catreport.claims.judging import Judge
from catreport.claims.story import Story
from catreport.document.sections.fit_rows import is_hierarchy
from catreport.document.sections.model_view import ModelView
from catreport.results.comparison import Comparison
from catreport.results.file_format import Results
from catreport.results.model import ModelResults
from catreport.results.tables import Row


class TabledStep(ModelView):
    """The same model, whose coefficients the comparison's table gives in full."""

    def __init__(self, view: ModelView) -> None:
        vars(self).update(vars(view))

    @property
    def has_coefficients_to_show(self) -> bool:
        return False

    def reports(self, table: str, row: Row) -> bool:
        return table == "coefficients" or super().reports(table, row)


class EarlierStep(TabledStep):
    """The same model with fewer stories, whose numbers are left to the comparison's table."""

    def __init__(self, view: ModelView, following: ModelView) -> None:
        super().__init__(view)
        self.stories = [story for story in view.stories if story.is_told and _ends_here(story, view, following)]
        if view.vocabulary.imputation and view.sample == following.sample:
            self.table_kinds = ("missing",)  # which it shows for both
        if not self.stories:
            self.sections = tuple(section for section in self.sections if section != "summary")

    def may_choose(self, what: Literal["tables", "figures"]) -> bool:
        return what == "figures"

    def opening(self, among: Sequence[ModelView]) -> Markup:
        return Markup(" ").join([super().opening(among), self.say("comparisons.deferred")])


def is_silent(view: ModelView | None) -> bool:
    """It has no result of its own to stand under a heading."""
    return isinstance(view, EarlierStep) and not (view.stories or view.model["random"])


def _ends_here(story: Story, view: ModelView, following: ModelView) -> bool:
    """As a main effect does, before an interaction qualifies it."""
    is_retold = any(later.columns == story.columns and later.is_told for later in following.stories)
    # A step without a focus may tell it only in passing.
    if not story.columns or (is_retold and (following.model["focus"] or not view.model["focus"])):
        return False
    focal = (columns for columns in following.judge.term_columns.values() if following.judge.is_focal(columns))
    return bool(view.model["focus"]) or any(story.columns < {*columns} for columns in focal)


def without_foreseen(name: str, model: ModelResults, results: Results) -> ModelResults:
    """Without a check, or its second analysis, that misses a term which a later step adds."""
    later = [
        Judge(each["models"][other])
        for each in results["comparisons"].values()
        if is_hierarchy(each) and name in each["models"]
        for other in dropwhile(name.__ne__, each["models"])
    ][1:]

    def is_foreseen(check: Row) -> bool:
        if check["name"] not in ("missing_interaction", "curvature") or not (
            check["failed"] or Judge(model).significant(check)
        ):
            return False
        subjects = {*check["subjects"]}
        if check["name"] == "curvature":
            return any(_forms(each.model, subjects) > _forms(model, subjects) for each in later)
        return any(subjects <= {*columns} for each in later for columns in each.term_columns.values())

    checks = [check for check in model["checks"] if not (later and is_foreseen(check))]
    causes = {None, *(check["name"] for check in checks)}
    return model | {"checks": checks, "sensitivity": [each for each in model["sensitivity"] if each["check"] in causes]}


def _forms(model: ModelResults, columns: set[str]) -> int:
    return sum(atom["column"] in columns for atom in model["atoms"].values())


def can_stand_in(comparison: Comparison, view: ModelView) -> bool:
    """Whether a hierarchical table has all that the model's own table of coefficients would."""
    *_, (last, refit) = comparison["models"].items()
    if last != view.name or not is_hierarchy(comparison):
        return False
    is_same = not (refit["flow"]["unshared"] or comparison["refitted"] or view.vocabulary.imputation)
    has_more = view.model["left_out"] or (view.vocabulary.ratios and view.vocabulary.continuous)
    return is_same and not has_more and view.may_choose("tables") and not view.asks_for("coefficients")


def shortened(views: Sequence[ModelView], comparisons: Collection[Comparison]) -> list[ModelView]:
    by_name = {view.name: view for view in views}
    following = {
        step["smaller"]: step["larger"] for each in comparisons if is_hierarchy(each) for step in each["steps"]
    }

    def is_plain(view: ModelView) -> bool:
        """Nothing is asked of it by name, and no recoding of it points back to its results."""
        chosen = view.may_choose("tables") and view.may_choose("figures") and not view.thorough
        asked = view.mentioned or view.judge.planned or view.model["predictions"]
        has_own_pairs = view.model["method"]["adjust"] != by_name[following[view.name]].model["method"]["adjust"]
        return chosen and not (asked or has_own_pairs) and sum(other.fit == view.fit for other in views) == 1

    return [
        EarlierStep(view, by_name[following[view.name]])
        if following.get(view.name) in by_name and is_plain(view)
        else TabledStep(view)
        if any(can_stand_in(each, view) for each in comparisons)
        else view
        for view in views
    ]

"""In a short report, a model that the next step extends says only what that step no longer can."""

from collections.abc import Iterable, Sequence
from typing import Literal

from markupsafe import Markup

from catreport.claims.stories import Story
from catreport.document.sections.fit_rows import is_hierarchy
from catreport.document.sections.model_view import ModelView
from catreport.results.comparison import Comparison


class EarlierStep(ModelView):
    """The same model with fewer stories, whose numbers are left to the comparison's table."""

    def __init__(self, view: ModelView, following: ModelView) -> None:
        vars(self).update(vars(view))
        self.stories = [story for story in view.stories if story.is_told and _ends_here(story, view, following)]
        if view.vocabulary.imputation and view.sample == following.sample:
            self.table_kinds = ("missing",)  # which it shows for both
        if not self.stories:
            self.sections = tuple(section for section in self.sections if section != "summary")

    def may_choose(self, what: Literal["tables", "figures"]) -> bool:
        return what == "figures"

    def opening(self, among: Sequence[ModelView]) -> Markup:
        return Markup(" ").join([super().opening(among), self.say("comparisons.deferred")])


def _ends_here(story: Story, view: ModelView, following: ModelView) -> bool:
    """As a main effect does, before an interaction qualifies it."""
    if not story.columns or any(later.columns == story.columns and later.is_told for later in following.stories):
        return False
    focal = (columns for columns in following.judge.term_columns.values() if following.judge.is_focal(columns))
    return bool(view.model["focus"]) or any(story.columns < {*columns} for columns in focal)


def shortened(views: Sequence[ModelView], comparisons: Iterable[Comparison]) -> list[ModelView]:
    by_name = {view.name: view for view in views}
    following = {
        step["smaller"]: step["larger"] for each in comparisons if is_hierarchy(each) for step in each["steps"]
    }

    def is_plain(view: ModelView) -> bool:
        """Nothing is asked of it by name, and no recoding of it points back to its results."""
        chosen = view.may_choose("tables") and view.may_choose("figures") and not view.thorough
        asked = view.mentioned or view.judge.planned or view.model["predictions"]
        return chosen and not asked and sum(other.fit == view.fit for other in views) == 1

    return [
        EarlierStep(view, by_name[following[view.name]])
        if following.get(view.name) in by_name and is_plain(view)
        else view
        for view in views
    ]

"""Who was excluded or lost on the way to a sample. People are counted wherever a rule takes them whole."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from catreport.config.schema import Config
from catreport.document.sections.model_view import ModelView
from catreport.results.flow import Headcount, Loss, RowFlow, Rules, by_reasons, missing_share
from catreport.wording.grammar import is_collective

ByLevel = tuple[str, Sequence[tuple[str, Loss]], bool]  # the factor's label; whether its levels need no noun


@dataclass(frozen=True)
class Stage:
    """What the exclusions and then the subset took from so many people, or from so many of their observations."""

    read: int
    reasons: dict[str, int]
    outside: int
    subset: Rules
    unknown: int = 0

    @property
    def removed(self) -> int:
        return sum(self.reasons.values())

    @property
    def left(self) -> int:
        return self.read - self.removed - self.outside


def stages_of(flow: RowFlow) -> tuple[Stage, Stage | None]:
    """Of people, and then of the others' observations if they have several. A reason is told where it took any."""
    if "records" not in flow:
        reasons = {each["reason"]: each["n"] for each in flow["exclusions"]["reasons"]} if "exclusions" in flow else {}
        outside = flow["excluded"] - by_reasons(flow)
        return Stage(flow["read"], reasons, outside, flow["subset"], flow.get("unknown", 0)), None
    people, rows = flow["people"], flow["records"]
    of_rows = {reason: count for reason, count in rows["reasons"].items() if count}
    reasons = {reason: count for reason, count in people["reasons"].items() if count or reason not in of_rows}
    first, second = (
        {label: flow["subset"][label] for label in own} for own in (rows["subset_of_people"], rows["subset"])
    )
    return Stage(people["read"], reasons, people["outside"], first), Stage(
        rows["read"], of_rows, rows["outside"], second
    )


class Participants:
    """Tells of each sample in turn, and of a dataset's exclusions once."""

    def __init__(self, views: Sequence[ModelView], config: Config) -> None:
        self.config = config
        self.several = len({view.model["dataset"] for view in views}) > 1
        self.told: list[tuple[str, int, dict[str, int]]] = []

    def of(self, alike: Sequence[ModelView], owners: Markup) -> Markup:
        view = alike[0]
        flow = view.model["flow"]
        if "withheld" in flow:
            return view.say("privacy.flow", models=owners, named=self.several)
        people, records = stages_of(flow)
        exclusions = (view.model["dataset"], people.read, people.reasons)
        is_told = bool(people.reasons) and exclusions in self.told
        self.told.append(exclusions)
        if is_told:
            people = replace(people, read=people.read - people.removed, reasons={})
        is_picked = records is not None and records.left == people.left
        return view.say(
            "data.flow",
            models=owners,
            named=self.several,
            share=missing_share(flow),
            marked=_marks(view),
            people=people,
            records=None if is_picked else records,
            unused=records if is_picked else None,
            identified=self.config.datasets[view.model["dataset"]].has_ids,
            are_counted=_are_marks_counted(view),
            again=is_told and bool(sum(exclusions[2].values())),
            excluded=_excluded(alike) if people.removed else None,
            losses=_lost_people(alike) if flow.get("lost_ids") else _lost_rows(alike),
        )


def _by_first_factor(alike: Sequence[ModelView], found: Sequence[dict[str, list[Loss]]]) -> ByLevel | None:
    """Of those that a model is about."""
    for view, by_factor in zip(alike, found, strict=True):
        for name in view.model["focus"] or by_factor:
            if any(each["dropped"] for each in by_factor.get(name, ())):
                levels = [each["level"] for each in by_factor[name]]
                are_members = all(map(is_collective, levels)) and not view.model["flow"].get("ids")
                places = [level if are_members else view.vocabulary.at(name, level) for level in levels]
                label = view.model["factors"][name]["label"]
                return label, list(zip(places, by_factor[name], strict=True)), are_members
    return None


def _people_by(alike: Sequence[ModelView], loss: Callable[[Headcount], tuple[int, int]]) -> ByLevel | None:
    def levels(groups: dict[str, Headcount]) -> list[Loss]:
        counts = {level: loss(each) for level, each in groups.items()}
        return [Loss(level=level, dropped=dropped, of=of) for level, (dropped, of) in counts.items() if of]

    by_model = [view.model["flow"].get("people_by", {}) for view in alike]
    return _by_first_factor(alike, [{name: levels(groups) for name, groups in own.items()} for own in by_model])


def _excluded(alike: Sequence[ModelView]) -> ByLevel | None:
    return _people_by(alike, lambda group: (sum(group["reasons"].values()), group["read"]))


def _lost_people(alike: Sequence[ModelView]) -> ByLevel | None:
    return _people_by(alike, lambda group: (group["lost"], group["lost"] + group["analyzed"]))


def _lost_rows(alike: Sequence[ModelView]) -> ByLevel | None:
    return _by_first_factor(alike, [view.model["flow"].get("dropped_by", {}) for view in alike])


def _are_marks_counted(view: ModelView) -> bool:
    """Whether each column has one mark, which makes up all of the missing values that the text counts."""
    missing = view.model["flow"].get("missing", {})
    return all([*counts.values()] == [missing.get(label)] for label, counts in _marks(view).items())


def _marks(view: ModelView) -> dict[str, dict[str, int]]:
    """Among numbers, "NA" can mean nothing else."""
    numbers = {x["label"] for x in view.model["numerics"].values() if not view.thorough}
    marks = view.model["flow"].get("marks", {})
    return {label: counts for label, counts in marks.items() if label not in numbers or counts.keys() != {"NA"}}

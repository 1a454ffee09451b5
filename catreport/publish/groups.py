"""`for_each`: a report for each group, a few at a time."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from catreport.data.dataset import Dataset, groups, split
from catreport.errors import InputError, Problem, listing
from catreport.garbage import collect_recent
from catreport.publish.archive import retire_unbuilt
from catreport.publish.failures import Absent, combined, is_fatal, release_frames
from catreport.publish.folder_layout import INDEX_DATA, INDEX_PAGE, RESULTS, group_folders
from catreport.publish.group_index import add_index
from catreport.publish.project import Datasets
from catreport.publish.quarantine import Quarantine
from catreport.publish.report_builder import Part, Reports
from catreport.publish.request import Progress

MOST_CAUSES = 10


def build_groups(
    reports: Reports, column: str, datasets: Datasets, quarantine: Quarantine, progress: Progress
) -> list[Part]:
    whole = {name: dataset for name, dataset in datasets.items() if isinstance(dataset, Dataset)}
    names = (group for name, each in whole.items() for group in quarantine.groups.get(name) or groups(each, column))
    folders = group_folders(list(dict.fromkeys(names)))
    parts = {group: Part(f"{folder}/", {column: group}) for group, folder in folders.items()}
    reports.publication.require_free([INDEX_PAGE, INDEX_DATA, *(part.prefix + RESULTS for part in parts.values())])
    progress.expect(len(parts))
    progress.say(f"Building a report for each {column}")
    steps = (_steps(reports, parts[group], own, progress) for group, own in _shares(whole, column, folders, quarantine))
    _interleave(steps, 2 * max(reports.fitter.width, reports.writer.width) - 1)
    if not any(part.published for part in parts.values()):
        raise _all_failed(column, list(parts.values()))
    retire_unbuilt(reports.publication, [part.prefix for part in parts.values() if part.published])
    add_index(reports, column, datasets, list(parts.values()))
    return list(parts.values())


def _shares(
    whole: dict[str, Dataset], column: str, names: Iterable[str], quarantine: Quarantine
) -> Iterator[tuple[str, Datasets]]:
    """Each group's part of every dataset. Parts are cut only as far ahead as datasets disagree on the order."""
    streams = {name: split(dataset, column) for name, dataset in whole.items()}
    members = {name: set(groups(dataset, column)) for name, dataset in whole.items()}
    ahead: dict[str, dict[str, Dataset]] = defaultdict(dict)

    def share(name: str, group: str) -> Dataset | InputError:
        if fault := quarantine.faults.get((name, group)):
            return fault
        if group not in members[name]:
            return Absent(Problem(f"The dataset '{name}' has no rows of this group.", ("datasets", name)))
        while group not in ahead[name]:
            ahead[name].update([next(streams[name])])
        return ahead[name].pop(group)

    return ((group, {name: share(name, group) for name in whole}) for group in names)


def _steps(reports: Reports, part: Part, datasets: Datasets, progress: Progress) -> Iterator[None]:
    try:
        yield from reports.steps(part, datasets, Progress())
    except Exception as error:
        if is_fatal(error):
            raise
        part.errors = {"": error}
    for each in part.errors.values():
        release_frames(each)
    collect_recent()
    progress.step(f"{'Built' if part.published else 'Failed'} {''.join(part.group.values())}")


def _interleave(tasks: Iterable[Iterator[None]], most: int) -> None:
    """Runs the tasks a step each in turn, with no more than `most` under way."""
    waiting = iter(tasks)
    active: deque[Iterator[None]] = deque()
    while True:
        task = next(waiting, None) if len(active) < most else None
        if task is None and not active:
            return
        task = task or active.popleft()
        if next(task, StopIteration) is not StopIteration:
            active.append(task)


def _all_failed(column: str, parts: list[Part]) -> Exception:
    error = combined([part.errors[""] for part in parts])
    if not isinstance(error, InputError):
        return error
    sufferers: dict[Problem, list[str]] = defaultdict(list)
    for part in parts:
        for problem in getattr(part.errors[""], "problems", ()):
            sufferers[problem].append(part.group[column])
    causes = [Problem(f"In {column} {listing(names, 3)}: {each.message}", each.at) for each, names in sufferers.items()]
    return type(error)("Every group failed, so nothing was written.", *causes[:MOST_CAUSES])

"""`for_each`: a report for each group, a few at a time."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from catreport.data.dataset import Dataset
from catreport.data.splitting import groups, split
from catreport.errors import InputError, Problem, listing
from catreport.garbage import collect_recent
from catreport.publish.archive import retire_unbuilt
from catreport.publish.failures import MissingInput, combined, is_fatal, release_frames
from catreport.publish.folder_layout import INDEX_DATA, INDEX_PAGE, RESULTS, group_folders
from catreport.publish.group_index import add_index
from catreport.publish.project import Datasets
from catreport.publish.quarantine import Quarantine
from catreport.publish.report_builder import ReportBuilder, ReportJob
from catreport.publish.request import Progress

MOST_CAUSES = 10


def build_groups(
    builder: ReportBuilder, column: str, datasets: Datasets, quarantine: Quarantine, progress: Progress
) -> list[ReportJob]:
    whole = {name: dataset for name, dataset in datasets.items() if isinstance(dataset, Dataset)}
    names = (group for name, each in whole.items() for group in quarantine.groups.get(name) or groups(each, column))
    folders = group_folders(list(dict.fromkeys(names)))
    jobs = {group: ReportJob(f"{folder}/", {column: group}) for group, folder in folders.items()}
    builder.publication.require_free([INDEX_PAGE, INDEX_DATA, *(job.prefix + RESULTS for job in jobs.values())])
    progress.expect(len(jobs))
    progress.say(f"Building a report for each {column}")
    steps = (
        _steps(builder, jobs[group], own, progress)
        for group, own in _datasets_by_group(whole, column, folders, quarantine)
    )
    _interleave(steps, 2 * max(builder.fitter.width, builder.writer.width) - 1)
    if not any(job.published for job in jobs.values()):
        raise _all_failed(column, list(jobs.values()))
    retire_unbuilt(builder.publication, [job.prefix for job in jobs.values() if job.published])
    # Under `privacy`, a group that never had a report may be too small to name.
    known = builder.publication.prefixes
    named = [job for job in jobs.values() if job.published or job.prefix in known or not builder.project.config.privacy]
    add_index(builder, column, datasets, named)
    return list(jobs.values())


def _datasets_by_group(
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
            return MissingInput(Problem(f"The dataset '{name}' has no rows of this group.", ("datasets", name)))
        while group not in ahead[name]:
            ahead[name].update([next(streams[name])])
        return ahead[name].pop(group)

    return ((group, {name: share(name, group) for name in whole}) for group in names)


def _steps(builder: ReportBuilder, job: ReportJob, datasets: Datasets, progress: Progress) -> Iterator[None]:
    try:
        yield from builder.steps(job, datasets, Progress())
    except Exception as error:
        if is_fatal(error):
            raise
        job.errors = {"": error}
    for each in job.errors.values():
        release_frames(each)
    collect_recent()
    progress.step(f"{'Built' if job.published else 'Failed'} {job.name}")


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


def _all_failed(column: str, jobs: list[ReportJob]) -> Exception:
    error = combined([job.errors[""] for job in jobs])
    if not isinstance(error, InputError):
        return error
    sufferers: dict[Problem, list[str]] = defaultdict(list)
    for job in jobs:
        for problem in getattr(job.errors[""], "problems", ()):
            sufferers[problem].append(job.group[column])
    causes = [Problem(f"In {column} {listing(names, 3)}: {each.message}", each.at) for each, names in sufferers.items()]
    return type(error)("Every group failed, so nothing was written.", *causes[:MOST_CAUSES])

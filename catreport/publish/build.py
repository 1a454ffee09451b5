"""A build from request to outcome. Nothing heavy is imported until it is known that there is work to do."""

from contextlib import ExitStack, closing
from pathlib import Path

from catreport.garbage import collector_paused
from catreport.publish.cache import Cache
from catreport.publish.folder_layout import CHANGES, current
from catreport.publish.request import BuildRequest, BuildResult, Progress
from catreport.publish.stamp import (
    Stamp,
    cache_of,
    is_up_to_date,
    read_stamp,
    remembered_record,
    setting_of,
    write_stamp,
)
lazy from catreport.publish.archive import retire
lazy from catreport.publish.executors import InProcess, LocalProcesses
lazy from catreport.publish.pipeline import run_pipeline
lazy from catreport.publish.publication import Publication
lazy from catreport.publish.tasks import FITTING_MODULES


def build(request: BuildRequest, progress: Progress) -> BuildResult:
    cache, setting = cache_of(request), setting_of(request)
    last = read_stamp(cache)
    from_files = isinstance(request.config, Path) and not request.frames
    if (
        last
        and from_files
        and not (request.force or request.watcher or request.keeper)
        and is_up_to_date(last, setting)
        and _retire_changes(last, cache, progress)
    ):
        return BuildResult(Path(last["folder"]), current(last["outputs"]), unchanged=True)

    with collector_paused(), ExitStack() as stack:
        # Started first, so that it imports scipy while this process imports the rest and reads the data.
        modules = () if request.scheduler else FITTING_MODULES
        local = stack.enter_context(closing(LocalProcesses(request.jobs, modules) if request.jobs > 1 else InProcess()))

        return run_pipeline(request, progress, local, cache, setting, last)


def _retire_changes(stamp: Stamp, cache: Cache, progress: Progress) -> bool:
    """What the last build found changed is no news now. False if another run has published since it was checked."""
    outputs = stamp["outputs"]
    news = {name for name in current(outputs) if name.rpartition("/")[2] in CHANGES}
    if not news:
        return True

    with Publication(Path(stamp["folder"]), remembered_record(stamp), progress) as publication:
        if publication.last != remembered_record(stamp):
            return False
        publication.keep(outputs.keys() - news)
        for prefix in {"", *stamp["reports"]}:
            retire(publication, prefix, CHANGES)
        stamp["record"], stamp["outputs"] = publication.commit(), publication.files
        write_stamp(cache, stamp)
    return True

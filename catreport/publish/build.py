"""A build from request to outcome. Nothing heavy is imported until it is known that there is work to do."""

from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from catreport.garbage import collector_paused
from catreport.publish.cache import Cache
from catreport.publish.folder_layout import CHANGES, INDEX_PAGE, current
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
lazy from catreport.config.load import Loaded, load_config
lazy from catreport.publish.archive import retire
lazy from catreport.publish.data_files import with_data_files
lazy from catreport.publish.executors import InProcess, LocalProcesses
lazy from catreport.publish.formats import printer_for
lazy from catreport.publish.pipeline import run_pipeline
lazy from catreport.publish.publication import Publication
lazy from catreport.publish.tasks import FITTING_MODULES


def build(request: BuildRequest, progress: Progress) -> BuildResult:
    cache, setting = cache_of(request), setting_of(request)
    last = read_stamp(cache)
    from_files = isinstance(request.config, Path) and not request.frames
    may_skip = from_files and not (request.force or request.watcher or request.keeper)
    is_relinking = False
    if last and may_skip and is_up_to_date(last, setting):
        # An index links to the changes, which are about to move, so it has to be written again.
        is_relinking = INDEX_PAGE in last["outputs"] and bool(_news(last))
        if not is_relinking and _retire_changes(last, cache, progress):
            return BuildResult(Path(last["folder"]), current(last["outputs"]), unchanged=True)

    with collector_paused(), ExitStack() as stack:
        # Started first, so that it imports scipy while this process imports the rest and reads the data.
        modules = () if request.scheduler else FITTING_MODULES
        local = stack.enter_context(closing(LocalProcesses(request.jobs, modules) if request.jobs > 1 else InProcess()))
        loaded = _config_of(request)
        printer = stack.enter_context(closing(printer_for(request, loaded.config)))
        result = run_pipeline(request, loaded, progress, local, printer, cache, setting, last)
        return replace(result, unchanged=is_relinking)


def _config_of(request: BuildRequest) -> Loaded:
    for path in (request.config, *(path for _, path in request.data_files)):
        if isinstance(path, Path):
            request.will_read(path)
    return with_data_files(load_config(request.config), request.data_files)


def _news(stamp: Stamp) -> set[str]:
    return {name for name in current(stamp["outputs"]) if name.rpartition("/")[2] in CHANGES}


def _retire_changes(stamp: Stamp, cache: Cache, progress: Progress) -> bool:
    """What the last build found changed is no news now. False if another run has published since it was checked."""
    if not (news := _news(stamp)):
        return True

    with Publication(Path(stamp["folder"]), remembered_record(stamp), progress) as publication:
        if publication.last != remembered_record(stamp):
            return False
        publication.keep(stamp["outputs"].keys() - news)
        retire(publication, "", CHANGES)
        stamp["record"], stamp["outputs"] = publication.commit(), publication.files
        write_stamp(cache, stamp)
    return True

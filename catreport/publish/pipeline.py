"""Joins the stages: reads the project, builds its report or reports, and publishes them at one stroke."""

from contextlib import ExitStack, closing
from pathlib import Path

from threadpoolctl import threadpool_limits

from catreport.config.load import Loaded
from catreport.errors import InputError
from catreport.publish.archive import retire_unbuilt
from catreport.publish.build_outcome import folder_notices, outcome_of
from catreport.publish.cache import Cache
from catreport.publish.companion_pages import CompanionPages
from catreport.publish.executors import Executor, InProcess
from catreport.publish.folder_layout import RESULTS
from catreport.publish.formats import chosen_formats
from catreport.publish.history import keep_history
from catreport.publish.ownership import FolderClaim
from catreport.publish.project import Datasets, open_project, read_datasets
from catreport.publish.publication import Publication
from catreport.publish.quarantine import Quarantine
from catreport.publish.report_builder import ReportBuilder, ReportJob
from catreport.publish.request import BuildRequest, BuildResult, Progress
from catreport.publish.stamp import NAME, Stamp, remembered_record, write_stamp
lazy from catreport.publish.dask_cluster import DaskCluster
lazy from catreport.publish.groups import build_groups
lazy from catreport.publish.report_files import warm_up_fully


def run_pipeline(
    request: BuildRequest,
    loaded: Loaded,
    progress: Progress,
    local: Executor,
    printer: Executor,
    cache: Cache,
    setting: str,
    last: Stamp | None,
) -> BuildResult:
    file = request.config if isinstance(request.config, Path) else None
    try:
        with ExitStack() as stack:
            stack.enter_context(threadpool_limits(1, "blas"))  # planning inverts matrices too
            project = open_project(request, loaded, *chosen_formats(request, loaded.config.output, printer))
            if not isinstance(printer, InProcess):
                printer.submit(warm_up_fully, project.style)
            last = last if last and last["folder"] == str(project.out) else None
            claim = FolderClaim(project.out, file, loaded, request.take_over)
            publication = stack.enter_context(
                Publication(project.out, remembered_record(last), progress, claim, project.texts)
            )
            progress.say("Reading the data")
            quarantine = Quarantine()
            datasets = read_datasets(request, project, quarantine.load)
            builder = ReportBuilder(
                request,
                project,
                publication,
                CompanionPages(project.style.overrides),
                fitter=stack.enter_context(closing(DaskCluster(request.scheduler))) if request.scheduler else local,
                writer=local if project.config.for_each else printer,
                helper=local,
                cache=cache,
                # So that the first run with Pango does not take the report for up to date.
                setting=f"{setting} as {project.style.formats}" if project.shortfall else setting,
                last=last["reports"] if last else {},
            )
            jobs = _build_reports(builder, datasets, quarantine, progress)
            keep_history(publication, project.config.output.history)
            result = outcome_of(builder, datasets, jobs)
            write_stamp(cache, _stamp(builder, datasets, publication.commit(), failed=bool(result.failures)))
            cache.tidy({NAME, *builder.fits_in_use}, project.out)
            result.notices += folder_notices(publication)
            return result
    except InputError as error:
        raise loaded.locate(error) from None


def _build_reports(
    builder: ReportBuilder, datasets: Datasets, quarantine: Quarantine, progress: Progress
) -> list[ReportJob]:
    if column := builder.project.config.for_each:
        return build_groups(builder, column, datasets, quarantine, progress)
    builder.publication.require_free([RESULTS, *(f"report.{name}" for name in builder.project.style.formats)])
    job = ReportJob()
    for _ in builder.steps(job, datasets, progress):
        pass
    retire_unbuilt(builder.publication, [job.prefix])
    return [job]


def _stamp(builder: ReportBuilder, datasets: Datasets, record: str, failed: bool) -> Stamp:
    project = builder.project
    hashes = project.provenance(datasets)["data_sha256"]
    read = [(project.config.datasets[name], digest) for name, digest in hashes.items()]
    files = {str(project.loaded.folder / spec.path): digest for spec, digest in read if spec.path}
    return Stamp(
        setting=builder.setting,
        complete=not failed and not builder.request.frames and not project.loaded.counts_from_today,
        sources=project.sources | files,
        queries=[(spec.url_env, spec.query, digest) for spec, digest in read if spec.url_env and spec.query],
        folder=str(project.out),
        outputs=builder.publication.files,
        owner=builder.publication.owner,
        texts=builder.publication.texts,
        quoted=builder.publication.record.quoted,
        record=record,
        reports=builder.built,
    )

"""Joins the stages: reads the project, builds its report or reports, and publishes them at one stroke."""

from contextlib import ExitStack, closing
from pathlib import Path

from threadpoolctl import threadpool_limits

from catreport.config.load import load_config
from catreport.errors import InputError
from catreport.publish.archive import retire_unbuilt
from catreport.publish.cache import Cache
from catreport.publish.companion_pages import Pages
from catreport.publish.executors import Executor, InProcess
from catreport.publish.failures import reason
from catreport.publish.folder_layout import RESULTS, current
from catreport.publish.history import keep_history
from catreport.publish.ownership import Claim
from catreport.publish.project import Datasets, Project, open_project, read_datasets
from catreport.publish.publication import Publication
from catreport.publish.quarantine import Quarantine
from catreport.publish.report_builder import Part, Reports
from catreport.publish.request import Outcome, Progress, Request
from catreport.publish.stamp import NAME, Stamp, remembered, write_stamp


def run_pipeline(
    request: Request, progress: Progress, local: Executor, cache: Cache, setting: str, last: Stamp | None
) -> Outcome:
    loaded = load_config(request.config)
    try:
        with ExitStack() as stack:
            stack.enter_context(threadpool_limits(1, "blas"))  # planning inverts matrices too
            project = open_project(request, loaded)
            last = last if last and last["folder"] == str(project.out) else None
            file = request.config if isinstance(request.config, Path) else None
            claim = Claim(project.out, file, loaded, request.take_over)
            publication = stack.enter_context(
                Publication(project.out, remembered(last), progress, claim, project.texts)
            )
            progress.say("Reading the data")
            quarantine = Quarantine()
            datasets = read_datasets(request, project, quarantine.load)
            reports = Reports(
                request,
                project,
                publication,
                Pages(project.style.overrides),
                fitter=stack.enter_context(closing(_cluster(request.scheduler))) if request.scheduler else local,
                # A lone report is written here, where the templates were compiled during the fits.
                writer=local if project.config.for_each else InProcess(),
                cache=cache,
                setting=setting,
                last=last["reports"] if last else {},
            )
            parts = _build_parts(reports, datasets, quarantine, progress)
            keep_history(publication, project.config.output.history)
            outcome = _outcome(project, publication, parts)
            write_stamp(cache, _stamp(reports, datasets, publication.commit(), failed=bool(outcome.failures)))
            cache.tidy({NAME, *reports.fits_in_use}, project.out)
            outcome.notices += publication.notices
            return outcome
    except InputError as error:
        raise loaded.locate(error) from None


def _cluster(address: str) -> Executor:
    from catreport.publish.dask_cluster import Cluster

    return Cluster(address)


def _build_parts(reports: Reports, datasets: Datasets, quarantine: Quarantine, progress: Progress) -> list[Part]:
    if column := reports.project.config.for_each:
        from catreport.publish.groups import build_groups

        return build_groups(reports, column, datasets, quarantine, progress)
    reports.publication.require_free([RESULTS, *(f"report.{name}" for name in reports.project.style.formats)])
    part = Part()
    for _ in reports.steps(part, datasets, progress):
        pass
    retire_unbuilt(reports.publication, [part.prefix])
    return [part]


def _outcome(project: Project, publication: Publication, parts: list[Part]) -> Outcome:
    outcome = Outcome(project.out, current(publication.files))
    for part in parts:
        outcome.notices += [*part.alerts, *part.warnings]
        outcome.reasons["".join(part.group.values())] = {name: reason(error) for name, error in part.errors.items()}
        for name, error in part.errors.items():
            subject = [
                *([f"'{name}'"] if name else []),
                *(f"{column} '{group}'" for column, group in part.group.items()),
            ]
            why = reason(project.loaded.locate(error) if isinstance(error, InputError) else error)
            trace = [] if isinstance(error, InputError) else getattr(error, "__notes__", [])
            outcome.failures.append("\n".join([f"Left out {' in '.join(subject)}: {why}", *trace]))
    return outcome


def _stamp(reports: Reports, datasets: Datasets, record: str, failed: bool) -> Stamp:
    project = reports.project
    hashes = project.provenance(datasets)["data_sha256"]
    read = [(project.config.datasets[name], digest) for name, digest in hashes.items()]
    files = {str(project.loaded.folder / spec.path): digest for spec, digest in read if spec.path}
    return Stamp(
        setting=reports.setting,
        complete=not failed and not reports.request.frames,
        sources=project.sources | files,
        queries=[(spec.url_env, spec.query, digest) for spec, digest in read if spec.url_env and spec.query],
        folder=str(project.out),
        outputs=reports.publication.files,
        owner=reports.publication.owner,
        texts=reports.publication.texts,
        record=record,
        reports=reports.built,
    )

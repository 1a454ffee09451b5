"""What a build tells whoever ran it."""

from collections.abc import Iterator

from catreport.errors import InputError, listing
from catreport.publish.alerts import named, warnings_of
from catreport.publish.failures import reason
from catreport.publish.folder_layout import current
from catreport.publish.project import Datasets, Project
from catreport.publish.publication import Publication
from catreport.publish.report_builder import ReportBuilder, ReportJob
from catreport.publish.request import BuildResult
from catreport.results.tables import grouped


def outcome_of(builder: ReportBuilder, datasets: Datasets, jobs: list[ReportJob]) -> BuildResult:
    project, column = builder.project, builder.project.config.for_each
    alerts = warnings_of({job.name: job.alerts + job.private_alerts for job in jobs}, column)
    remarks = warnings_of({job.name: job.remarks for job in jobs}, column)
    about = builder.about(datasets)
    return BuildResult(
        project.out,
        current(builder.publication.files),
        notices=[*filter(None, [project.shortfall]), *(alert + about for alert in alerts), *remarks],
        failures=list(_failures(project, jobs)),
        reasons={job.name: {name: reason(error) for name, error in job.errors.items()} for job in jobs},
    )


def folder_notices(publication: Publication) -> list[str]:
    """Once it is committed. The loss of the folder's record makes every file look edited."""
    if not publication.edited:
        return publication.notices
    (path, copy), *others = publication.edited.items()
    likewise = f" Likewise {listing((each.relative_to(publication.folder).as_posix() for each, _ in others))}."
    edited = f"'{path}' was not as catreport last wrote it, so it is kept as '{copy}'.{likewise * bool(others)}"
    return [*publication.notices, edited]


def _failures(project: Project, jobs: list[ReportJob]) -> Iterator[str]:
    """Each reason once, with all that it cost."""
    failed = [(_why(project, error), name, job.name) for job in jobs for name, error in job.errors.items()]
    for why, alike in grouped(failed, lambda each: each[0]).items():
        by_group = grouped(alike, lambda each: each[2])
        lost = grouped(by_group.values(), lambda own: listing(name for _, name, _ in own if name))
        subjects = []
        for models, owns in lost.items():
            groups = project.config.for_each and named(project.config.for_each, [own[0][2] for own in owns])
            subjects.append(" in ".join(filter(None, [models, groups])))
        yield f"Left out {'; '.join(subjects)}: {why}"


def _why(project: Project, error: Exception) -> str:
    if isinstance(error, InputError):
        return reason(project.loaded.locate(error))
    return "\n".join([reason(error), *getattr(error, "__notes__", [])])

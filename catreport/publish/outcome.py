"""What a build tells whoever ran it."""

from catreport.errors import InputError
from catreport.publish.failures import reason
from catreport.publish.folder_layout import current
from catreport.publish.project import Datasets
from catreport.publish.report_builder import ReportBuilder, ReportJob
from catreport.publish.request import BuildResult


def outcome_of(builder: ReportBuilder, datasets: Datasets, jobs: list[ReportJob]) -> BuildResult:
    project = builder.project
    result = BuildResult(project.out, current(builder.publication.files), notices=[*filter(None, [project.shortfall])])
    for job in jobs:
        result.notices += [*job.alerts, *job.warnings, *job.reversals]
        result.reasons["".join(job.group.values())] = {name: reason(error) for name, error in job.errors.items()}
        for name, error in job.errors.items():
            subject = [
                *([f"'{name}'"] if name else []),
                *(f"{column} '{group}'" for column, group in job.group.items()),
            ]
            why = reason(project.loaded.locate(error) if isinstance(error, InputError) else error)
            trace = [] if isinstance(error, InputError) else getattr(error, "__notes__", [])
            result.failures.append("\n".join([f"Left out {' in '.join(subject)}: {why}", *trace]))
    return result

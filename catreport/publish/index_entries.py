"""`for_each`: what the index holds of each group."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from catreport.publish.alerts import warnings_of
from catreport.publish.failures import public_reason
from catreport.publish.folder_layout import CHANGES_PAGE, EARLIER, REPORTS, RESULTS
from catreport.publish.publication import Publication
from catreport.publish.report_builder import ReportBuilder, ReportJob
from catreport.results.file_format import Provenance
from catreport.wording.sentences import styled
from catreport.wording.text import Text

Entry = dict[str, Any]


def entry_of(builder: ReportBuilder, job: ReportJob, whole: Provenance, last: Entry | None, is_news: bool) -> Entry:
    """`last` is the group's entry in the last index. `is_news`: that index was of other data."""
    named = {"group": job.name, "folder": job.prefix.rstrip("/")}
    reasons = list(dict.fromkeys(map(public_reason, job.errors.values())))
    if not job.published:
        return without_report(builder.publication, (last or {}) | named, "failed") | {"reasons": reasons}
    synopsis = builder.built[job.prefix]["synopsis"]
    own = synopsis["provenance"]
    return named | {
        "status": "partial" if job.errors else "built",
        "reasons": reasons,
        "files": _files(builder.publication, job.prefix),
        "data": builder.pages.which_data(own),
        "dates": builder.pages.which_data(own | {"data_labels": {}}),
        "data_dates": own.get("data_dates", {}),
        "days_behind": _days_behind(builder, own, whole),
        "sizes": synopsis["sizes"],
        "findings": synopsis["findings"],
        "is_new": last is None if is_news else bool(last and last.get("is_new")),
        "changes": _changes(builder.publication, job, None if is_news else last),
    }


def without_report(publication: Publication, last: Entry, status: str) -> Entry:
    """Nothing of the last report is shown but the way to it, and which data it was of."""
    files = _files(publication, f"{last['folder']}/{EARLIER}/")
    return {
        "group": last["group"], "folder": last["folder"], "status": status, "reasons": [], "files": files,
        "data": last.get("data", "") if files else "", "dates": "", "data_dates": {}, "days_behind": None, "sizes": {},
        "findings": [], "warnings_of_all": [], "is_new": False, "changes": None,
    }  # fmt: skip


def written(entry: Entry, write: Callable[[Text], str]) -> Entry:
    """With its findings' markup turned into that of a page, or into plain text."""

    def finding(said: Mapping[str, Any]) -> dict[str, Any]:
        parts = {key: [write(styled(each)) for each in said[key]] for key in ("sentences", "warnings")}
        return {"models": said["models"], "lead": write(styled(said["lead"])), **parts}

    findings = list(map(finding, entry["findings"]))
    first, *others = [each["warnings"] for each in findings if each["models"]] or [[]]
    of_all = [warning for warning in first if others and all(warning in each for each in others)]
    return entry | {"findings": findings, "warnings_of_all": of_all}


def _files(publication: Publication, start: str) -> list[str]:
    return [start + name for name in (*REPORTS, RESULTS) if start + name in publication.files]


def _changes(publication: Publication, job: ReportJob, last: Entry | None) -> Entry | None:
    """They stay on the index until the data changes again, as its readers may come after a run that had no news."""
    page = next((name for name in _pages(job.prefix) if name in publication.files), None)
    if job.changes or job.alerts:
        counts = {kind: job.changes.get(kind, 0) for kind in ("conclusions", "estimates", "characteristics")}
        return {"page": page if job.changes else None, **counts, "warnings": warnings_of({"": job.alerts})}
    return last["changes"] | {"page": page} if last and last.get("changes") else None


def _pages(prefix: str) -> tuple[str, str]:
    return prefix + CHANGES_PAGE, f"{prefix}{EARLIER}/{CHANGES_PAGE}"


def _days_behind(builder: ReportBuilder, own: Provenance, whole: Provenance) -> int | None:
    """How far its latest date is behind that of all groups, if by more than the data as a whole may age."""
    lags = []
    for name, day in own.get("data_dates", {}).items():
        spec = builder.project.config.datasets[name]
        lag = (date.fromisoformat(whole["data_dates"][name]) - date.fromisoformat(day)).days
        lags += [lag] if lag > spec.max_ages.get(str(spec.dated_by), lag) else []
    return max(lags, default=None)

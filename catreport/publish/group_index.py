"""`for_each`: the pages that lead to the groups' reports, and that tell which groups came and went."""

import json
from typing import Any

from catreport.errors import listing
from catreport.publish.archive import retire
from catreport.publish.failures import public_reason
from catreport.publish.folder_layout import (
    CHANGES,
    CHANGES_DATA,
    CHANGES_PAGE,
    EARLIER,
    INDEX_DATA,
    INDEX_PAGE,
    REPORTS,
    RESULTS,
)
from catreport.publish.project import Datasets
from catreport.publish.publication import Publication
from catreport.publish.report_builder import ReportBuilder, ReportJob
from catreport.publish.results_file import encode

FORMAT = 1
Index = dict[str, Any]


def add_index(builder: ReportBuilder, column: str, datasets: Datasets, jobs: list[ReportJob]) -> None:
    publication, project, pages = builder.publication, builder.project, builder.pages
    last = _last_index(publication, column)
    entries = [_entry(publication, job) for job in jobs]
    index = {
        "format": FORMAT,
        "title": project.config.title,
        "for_each": column,
        "groups": entries,
        "vanished": _vanished(publication, last, entries) if last else [],
        "provenance": project.provenance(datasets),
    }
    publication.add({INDEX_DATA: encode(index), INDEX_PAGE: pages.fill(INDEX_PAGE, index=index).encode()})
    if last and (gone := _lacking(last, index)):
        publication.notices.append(
            f"The data no longer has rows of {column} {listing(gone)}. "
            f"A group's last report stays in its folder, under {EARLIER}/."
        )
    if last and last["provenance"]["data_sha256"] != project.provenance(datasets)["data_sha256"]:
        overview = _overview(last, index, jobs)
        page = pages.fill("overview.html", overview=overview)
        publication.add({CHANGES_DATA: encode(overview), CHANGES_PAGE: page.encode()})
    else:
        retire(publication, "", CHANGES)


def _last_index(publication: Publication, column: str) -> Index | None:
    content = publication.read(INDEX_DATA)
    index: Index | None = json.loads(content) if content else None
    return index if index and index["for_each"] == column else None


def _entry(publication: Publication, job: ReportJob) -> dict[str, Any]:
    return {
        "group": "".join(job.group.values()),
        "folder": job.prefix.rstrip("/"),
        "status": "failed" if not job.published else "partial" if job.errors else "built",
        "reasons": list(dict.fromkeys(map(public_reason, job.errors.values()))),
        "files": _files(publication, job.prefix if job.published else f"{job.prefix}{EARLIER}/"),
    }


def _files(publication: Publication, start: str) -> list[str]:
    return [start + name for name in (*REPORTS, RESULTS) if start + name in publication.files]


def _vanished(publication: Publication, last: Index, entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """They are listed until someone deletes their reports."""
    present = {entry["group"] for entry in entries}
    return [
        entry | {"status": "vanished", "reasons": [], "files": files}
        for entry in (*last["groups"], *last.get("vanished", ()))
        if entry["group"] not in present and (files := _files(publication, f"{entry['folder']}/{EARLIER}/"))
    ]


def _lacking(index: Index, other: Index) -> list[str]:
    """The groups of one that the other lacks."""
    others = {entry["group"] for entry in other["groups"]}
    return [entry["group"] for entry in index["groups"] if entry["group"] not in others]


def _overview(old: Index, new: Index, jobs: list[ReportJob]) -> dict[str, Any]:
    """Which groups came, went, failed or changed."""
    return {
        **{key: new[key] for key in ("format", "title", "for_each")},
        "old": old["provenance"],
        "new": new["provenance"],
        "references": [warning for job in jobs for warning in job.warnings],
        "alerts": [alert for job in jobs for alert in job.alerts],
        "added": _lacking(new, old),
        "vanished": _lacking(old, new),
        "failed": [entry["group"] for entry in new["groups"] if entry["status"] == "failed"],
        "changed": [
            {"group": entry["group"], "page": job.prefix + CHANGES_PAGE, **job.changes}
            for entry, job in zip(new["groups"], jobs, strict=True)
            if any(job.changes.values())
        ],
    }

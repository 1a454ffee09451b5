"""`for_each`: the pages that lead to the groups' reports, and that tell which groups came and went."""

import json
from collections import Counter
from typing import Any

from catreport.errors import listing
from catreport.publish.alerts import warnings_of
from catreport.publish.archive import retire
from catreport.publish.folder_layout import CHANGES, CHANGES_DATA, CHANGES_PAGE, EARLIER, INDEX_DATA, INDEX_PAGE
from catreport.publish.index_entries import Entry, entry_of, without_report, written
from catreport.publish.project import Datasets
from catreport.publish.publication import Publication
from catreport.publish.report_builder import ReportBuilder, ReportJob
from catreport.publish.results_file import encode
from catreport.render.html import HtmlWriter
from catreport.wording.text import Text, legible

FORMAT = 1
Index = dict[str, Any]


def add_index(builder: ReportBuilder, column: str, datasets: Datasets, jobs: list[ReportJob]) -> None:
    publication, pages, provenance = builder.publication, builder.pages, builder.project.provenance(datasets)
    last = _last_index(publication, column)
    is_news = last is not None and last["provenance"]["data_sha256"] != provenance["data_sha256"]
    before = {entry["group"]: entry for entry in (*last["groups"], *last.get("vanished", ()))} if last else {}
    entries = [entry_of(builder, job, provenance, before.get(job.name), is_news) for job in jobs]
    warnings = warnings_of({job.name: job.alerts for job in jobs}, column)
    index = {
        "format": FORMAT,
        "title": builder.project.config.title,
        "for_each": column,
        "groups": entries,
        "vanished": _vanished(publication, before, entries),
        "warnings": list(dict.fromkeys([*(last.get("warnings", []) if last and not is_news else []), *warnings])),
        "provenance": provenance,
    }
    plain, marked = (index | {"groups": [written(each, write) for each in entries]} for write in (legible, _as_html))
    told = Counter(warning for each in entries if each["changes"] for warning in each["changes"]["warnings"])
    shared = {warning for warning, times in told.items() if times > 1}  # which the rows do not repeat
    has_changes = is_news and not builder.project.config.privacy  # under which no group tells what changed
    page = pages.fill(INDEX_PAGE, index=marked | {"changes": CHANGES_PAGE if has_changes else None, "shared": shared})
    publication.add({INDEX_DATA: encode(plain), INDEX_PAGE: page.encode()})
    if last and (gone := _lacking(last, index)):
        came = _lacking(index, last)
        publication.notices.append(
            f"The data no longer has rows of {column} {listing(gone)}{f', and now has {listing(came)}' * bool(came)}. "
            f"A group's last report stays in its folder, under {EARLIER}/.{builder.about(datasets)}"
        )
    if last and has_changes:
        overview = _overview(last, index, jobs)
        page = pages.fill("overview.html", overview=overview)
        publication.add({CHANGES_DATA: encode(overview), CHANGES_PAGE: page.encode()})
    else:
        retire(publication, "", CHANGES)


def _as_html(text: Text) -> str:
    return HtmlWriter({}, None).text(text)


def _last_index(publication: Publication, column: str) -> Index | None:
    content = publication.read(INDEX_DATA)
    index: Index | None = json.loads(content) if content else None
    return index if index and index["for_each"] == column else None


def _vanished(publication: Publication, before: dict[str, Entry], entries: list[Entry]) -> list[Entry]:
    """They are listed until someone deletes their reports."""
    present = {entry["group"] for entry in entries}
    gone = (without_report(publication, entry, "vanished") for group, entry in before.items() if group not in present)
    return [entry for entry in gone if entry["files"]]


def _lacking(index: Index, other: Index) -> list[str]:
    """The groups of one that the other lacks."""
    others = {entry["group"] for entry in other["groups"]}
    return [entry["group"] for entry in index["groups"] if entry["group"] not in others]


def _overview(old: Index, new: Index, jobs: list[ReportJob]) -> dict[str, Any]:
    """Which groups came, went, failed or changed."""
    topics = {alert.topic for job in jobs for alert in job.alerts if alert.moves_reference}
    references = warnings_of(
        {job.name: [each for each in job.alerts if each.topic in topics] for job in jobs}, new["for_each"]
    )
    return {
        **{key: new[key] for key in ("format", "title", "for_each")},
        "old": old["provenance"],
        "new": new["provenance"],
        "references": references,
        "alerts": [warning for warning in new["warnings"] if warning not in references],
        "added": _lacking(new, old),
        "vanished": _lacking(old, new),
        "failed": [entry["group"] for entry in new["groups"] if entry["status"] == "failed"],
        "changed": [
            {"group": entry["group"], "page": job.prefix + CHANGES_PAGE, **job.changes}
            for entry, job in zip(new["groups"], jobs, strict=True)
            if any(job.changes.values())
        ],
    }

"""One report's way from its datasets into the publication."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from catreport.data.disclosure.guarding import guarded
from catreport.publish import digests
from catreport.publish.alerts import Alert
from catreport.publish.archive import keep_other_formats, keep_replaced, last_results, retire
from catreport.publish.cache import Cache
from catreport.publish.companion_pages import CompanionPages
from catreport.publish.executors import Executor, InProcess
from catreport.publish.fit_jobs import FitJobs
from catreport.publish.folder_layout import CHANGES, CHANGES_DATA, CHANGES_PAGE, RESULTS
from catreport.publish.folder_record import Standings
from catreport.publish.history import add_dated_copy
from catreport.publish.project import Datasets, Project
from catreport.publish.provenance import plugins_used
from catreport.publish.publication import Publication
from catreport.publish.request import BuildRequest, Progress
from catreport.publish.result_changes import Changes, compare_results
from catreport.publish.results_file import decode, encode
from catreport.publish.stamp import BuiltReport
from catreport.results.plots import Plots
lazy from catreport.publish.report_files import warm_up, write_report
lazy from catreport.publish.reversals import check_reversals


@dataclass
class ReportJob:
    """A report to be built and, afterwards, what became of it."""

    prefix: str = ""  # its group's folder, with the slash
    group: dict[str, str] = field(default_factory=dict)
    errors: dict[str, Exception] = field(default_factory=dict)  # by model or comparison; under "" for the whole
    published: bool = False
    changes: dict[str, int] = field(default_factory=dict)  # how many of each kind, where its data changed
    alerts: list[Alert] = field(default_factory=list)  # of rows that jumped, and levels that went or moved
    private_alerts: list[Alert] = field(default_factory=list)  # those under `privacy`, which no page may show
    remarks: list[Alert] = field(default_factory=list)  # for whoever runs the build, and for no reader

    @property
    def name(self) -> str:
        """Its group's, or "" without `for_each`."""
        return "".join(self.group.values())


@dataclass
class ReportBuilder:
    request: BuildRequest
    project: Project
    publication: Publication
    pages: CompanionPages
    fitter: Executor
    writer: Executor
    helper: Executor  # shares the figures with a writer that is this process
    cache: Cache
    setting: str
    last: dict[str, BuiltReport]
    built: dict[str, BuiltReport] = field(default_factory=dict)
    fits_in_use: set[str] = field(default_factory=set)
    software: str = field(default_factory=digests.of_software)

    def steps(self, job: ReportJob, datasets: Datasets, progress: Progress) -> Iterator[None]:
        """Yields wherever it would next wait on an executor, so that other reports can be set going meanwhile."""
        fits = FitJobs(self.request, self.project, guarded(self.project.config, datasets), self.software)
        self.fits_in_use.update(fits.keys)
        provenance = self.project.provenance(datasets)
        key = digests.of_value((self.setting, sorted(self.project.sources.items()), provenance, job.group, fits.keys))
        if not fits.errors and self._is_up_to_date(job.prefix, key):
            self.built[job.prefix] = self.last[job.prefix]
            self.publication.keep(self.last[job.prefix]["files"])
            keep_other_formats(self.publication, job.prefix)
            retire(self.publication, job.prefix, CHANGES)
            job.published = True
            if self.request.keeper:
                fits.start(self.fitter, self.cache)
                self._hand_over(job, fits.finish(job.group, self.cache, Progress())[1])
            return
        progress.expect(len(fits.keys) + 1)
        progress.say("Fitting")
        fits.start(self.fitter, self.cache)
        yield
        # Imported only now, so that the fits need not wait for it.
        if fits.under_way and isinstance(self.writer, InProcess):
            for _ in warm_up(self.project.style):
                if not fits.under_way:
                    break
        results, plots = fits.finish(job.group, self.cache, progress)
        if plugins := plugins_used(results, self.project.schemes, self.project.sources):
            results["provenance"]["plugins"] = plugins
        self._hand_over(job, plots)
        progress.say(f"Writing {', '.join(self.project.style.formats)}")
        each = self.helper.share if isinstance(self.writer, InProcess) else map
        writing = self.writer.submit(write_report, results, plots, self.project.style, each)
        yield
        files, synopsis = writing.result()
        self._publish(job, files)
        hashes = {job.prefix + name: self.publication.files[job.prefix + name] for name in files}
        self.built[job.prefix] = BuiltReport(key="" if fits.errors else key, files=hashes, synopsis=synopsis)
        job.errors, job.published = {name: error for (_, name), error in fits.errors.items()}, True
        progress.step("Wrote the report")

    def about(self, datasets: Datasets) -> str:
        """What a warning about the data ends with, to say which data it is."""
        which = self.pages.which_data(self.project.provenance(datasets))
        return f" ({which})" if which else ""

    def _hand_over(self, job: ReportJob, plots: dict[str, Plots]) -> None:
        if self.request.keeper:
            self.request.keeper(self.project, job.name, plots)

    def _is_up_to_date(self, prefix: str, key: str) -> bool:
        last = None if self.request.force else self.last.get(prefix)
        return (
            last is not None
            and last["key"] == key
            and last["files"].items() <= self.publication.recorded.items()
            and all(map(self.publication.intact, last["files"]))
        )

    def _publish(self, job: ReportJob, report: dict[str, bytes]) -> None:
        publication, prefix = self.publication, job.prefix
        named = {prefix + name: content for name, content in report.items()}
        publication.open(named)
        standings: Standings = {}
        if (manuscript := self.project.manuscript) and self.project.quotations:
            standings, reversals = check_reversals(
                manuscript, decode(report[RESULTS]), publication, prefix, self.request.accept_reversals
            )
            job.remarks += [Alert(words, topic=words) for words in reversals]
        publication.quoted[prefix] = standings
        news: dict[str, bytes] = {}
        changes = self._changes(prefix, report[RESULTS])
        if changes and self.project.config.privacy:  # an old mean beside the new gives the values that came or went
            job.private_alerts = self.pages.alerts(changes)
        elif changes:
            news = {
                CHANGES_DATA: encode(changes),
                CHANGES_PAGE: self.pages.fill(CHANGES_PAGE, changes=changes).encode(),
            }
            job.alerts = self.pages.alerts(changes)
            job.changes = {kind: len(found) for kind, found in changes.items() if isinstance(found, list)}
            job.changes["levels"] = len({entry["subject"] for entry in changes["levels"]})
        else:
            retire(publication, prefix, CHANGES)
        publication.add(named | {prefix + name: content for name, content in news.items()})
        keep_other_formats(publication, prefix)
        job.remarks += keep_replaced(publication, prefix, report)
        differs = any(publication.recorded.get(name) != publication.files[name] for name in named)
        if differs and self.project.config.output.history:
            add_dated_copy(publication, prefix, report | news)

    def _changes(self, prefix: str, content: bytes) -> Changes | None:
        """Against the last good build, if that was of other data."""
        if (old := last_results(self.publication, prefix)) is None:
            return None
        new = decode(content)
        before, after = (each["provenance"]["data_sha256"] for each in (old, new))
        revised = any(before.get(dataset, digest) != digest for dataset, digest in after.items())
        replaced = set(before.values()).isdisjoint(after.values())
        return compare_results(old, new) if revised or replaced else None

"""What becomes of the last build's files. Those that cannot be made again are kept where none can pass for current."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from catreport.errors import InputError, listing
from catreport.publish.alerts import Alert
from catreport.publish.folder_layout import (
    CHANGES,
    EARLIER,
    HISTORY,
    INDEX_DATA,
    INDEX_PAGE,
    REPORTS,
    RESULTS,
    current,
    is_in,
)
from catreport.publish.history import add_dated_copy
from catreport.publish.publication import Publication
from catreport.publish.results_file import decode, read_results
from catreport.results.file_format import Provenance, Results

SECTIONS = ("models", "comparisons", "descriptives", "correlations")


def last_results(publication: Publication, prefix: str) -> Results | None:
    """Those of a report's last good build, which may have been retired since."""
    for name in (RESULTS, f"{EARLIER}/{RESULTS}"):
        with suppress(InputError):
            return read_results(publication.folder / prefix / name)
    return None


def retire(publication: Publication, prefix: str, names: Iterable[str]) -> None:
    """Moves a report's files to its `earlier/`, or leaves them there."""
    for name in names:
        retired = f"{prefix}{EARLIER}/{name}"
        if (content := publication.read(prefix + name)) is not None:
            publication.add({retired: content})
        elif retired in publication.recorded and (publication.folder / retired).exists():
            publication.keep([retired])


def retire_unbuilt(publication: Publication, built: Iterable[str]) -> None:
    """A report with no successor, as when its group failed or vanished, stays in its `earlier/` until it has one."""
    for prefix in sorted(publication.prefixes - set(built)):
        # Beside an index, the changes are the index's own.
        retire(
            publication, prefix, [name for name in _last_report(publication, prefix) if prefix or name not in CHANGES]
        )


def keep_replaced(publication: Publication, prefix: str, report: Mapping[str, bytes]) -> list[Alert]:
    """Copies the last report to `history/`, if the new one, which is added already, would cost something of it."""
    last = _last_report(publication, prefix)
    if not last or _is_same_edition(publication, prefix):
        return []
    left_out = _formats_left_out(publication, prefix)
    if not left_out and _can_be_made_again(publication, prefix, last.get(RESULTS), report[RESULTS]):
        return []
    files = {name: content for name, path in last.items() if (content := publication.read(path)) is not None}
    if not files:
        return []
    copy = publication.folder / add_dated_copy(publication, prefix, files, built=last.get(RESULTS))
    moved = listing(name for name in left_out if name in files)
    words = f"This build did not write {moved}. The last build's would be out of date here, and is now in '{copy}'."
    return [Alert(words, topic=("formats", moved))] if moved else []


def keep_other_formats(publication: Publication, prefix: str) -> None:
    """A format that was not asked for this time stays, with its figures, for as long as it says the same."""
    if _is_same_edition(publication, prefix) and _formats_left_out(publication, prefix):
        names = (name for name in current(publication.under(prefix)) if name.removeprefix(prefix) not in CHANGES)
        publication.keep(
            [name for name in names if name not in publication.files and (publication.folder / name).exists()]
        )


def _last_report(publication: Publication, prefix: str) -> dict[str, str]:
    """Its files by their names within it, each with the place that it is in: current, or in `earlier/`."""
    paths = [path for path in publication.under(prefix) if not is_in(HISTORY, path)]
    paths.sort(key=lambda path: not is_in(EARLIER, path))
    found = {path.removeprefix(prefix).removeprefix(f"{EARLIER}/"): path for path in paths}
    found = {name: path for name, path in found.items() if name not in (INDEX_DATA, INDEX_PAGE)}
    return found if found.keys() - set(CHANGES) else {}


def _is_same_edition(publication: Publication, prefix: str) -> bool:
    name = prefix + RESULTS
    return publication.recorded.get(name) == publication.files[name] and publication.last.texts == publication.texts


def _formats_left_out(publication: Publication, prefix: str) -> list[str]:
    return [
        name
        for name, path in _last_report(publication, prefix).items()
        if name in REPORTS and prefix + name not in publication.files and (publication.folder / path).exists()
    ]


def _can_be_made_again(publication: Publication, prefix: str, path: str | None, results: bytes) -> bool:
    """Whether its data and software are still at hand, and its config has at most been edited."""
    if path is None:
        return False
    if publication.recorded[path] == publication.files[prefix + RESULTS]:
        return True
    try:
        old, new = read_results(publication.folder / path), decode(results)
    except InputError:
        return False
    before, now = old["provenance"], new["provenance"]
    if not _inputs(before) <= _inputs(now) or before["versions"] != now["versions"]:
        return False
    if before["config_sha256"] == now["config_sha256"]:
        # Other results from the same inputs are the work of other code, whatever its version says.
        return all(old.get(section, {}) == new.get(section, {}) for section in SECTIONS)
    return publication.last.owner == publication.owner


def _inputs(provenance: Provenance) -> set[object]:
    """Each dataset's hash, and each plugin with its version or hash."""
    plugins = ((each["name"], each.get("version"), each.get("sha256")) for each in provenance.get("plugins", []))
    return {*provenance["data_sha256"].values(), *plugins}

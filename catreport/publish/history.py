"""`history/`: dated copies of reports."""

import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain, count

from catreport.errors import InputError
from catreport.publish import digests
from catreport.publish.folder_layout import CHANGES, HISTORY, RESULTS, is_in, stem_of
from catreport.publish.publication import Publication
from catreport.publish.results_file import decode, read_results
from catreport.results.editions import editions

DATE_LENGTH = len("2031-01-31T031500Z")


def add_dated_copy(publication: Publication, prefix: str, files: Mapping[str, bytes], built: str | None = None) -> str:
    """The folder that now holds a copy of these files. It is dated as the file `built` is, or else by the clock."""
    copies = sorted({_copy_of(name) for name in _names(publication, prefix)})
    if copies and all(_holds(publication, f"{copies[-1]}/{name}", files[name]) for name in files.keys() - set(CHANGES)):
        return copies[-1]
    seconds = time.time()
    with suppress(OSError):
        seconds = (publication.folder / built).stat().st_mtime if built else seconds
    start, latest = f"{prefix}{HISTORY}/", max(copies, default="")
    # Names sort in the order of the builds, whatever the clock says. Those of one second are numbered.
    dated = max(f"{start}{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H%M%SZ}", latest[: len(start) + DATE_LENGTH])
    numbered, tag = chain([dated], (f"{dated}-{number:02}" for number in count(2))), _tag(files)
    folder = next(each + tag for each in numbered if each > latest and _is_free(publication, prefix, each + tag))
    publication.add({f"{folder}/{name}": content for name, content in files.items()})
    publication.copies[prefix] += [f"{folder}/{name}" for name in files]
    return folder


def _is_free(publication: Publication, prefix: str, copy: str) -> bool:
    """A copy that someone deleted is still on record, and a new one under its name would look edited."""
    on_record = any(name.startswith(f"{copy}/") for name in publication.under(prefix))
    return not on_record and not (publication.folder / copy).exists()


def _tag(files: Mapping[str, bytes]) -> str:
    """Which data a copy is of. Two hyphens sort before the number of a later copy of the same second."""
    with suppress(KeyError, ValueError, TypeError):
        told = editions(decode(files[RESULTS])["provenance"])
        if stem := stem_of(" ".join(each["label"] or each["date"] or "" for each in told)):
            return f"--{stem}"
    return ""


def keep_history(publication: Publication, most: int) -> None:
    """All copies or, under a limit, each report's latest. They outlive their group and the setting."""
    for prefix in publication.prefixes | publication.copies.keys():
        by_copy: dict[str, list[str]] = defaultdict(list)
        for name in _names(publication, prefix):
            by_copy[_copy_of(name)].append(name)
        kept = _latest(publication, sorted(by_copy, reverse=True), most)
        for copy, names in by_copy.items():
            # A copy that someone has worked in is theirs to delete.
            if copy in kept or any(map(publication.is_edited, names)):
                publication.keep(name for name in names if name in publication.recorded)


def _latest(publication: Publication, copies: list[str], most: int) -> set[str]:
    """Drafts on the same data go before any data's last build does, and that of the previous data never goes."""
    if not most or len(copies) <= most:
        return set(copies)
    last_of_data: dict[object, str] = {}
    for copy in copies:
        last_of_data.setdefault(_data_of(publication, copy), copy)
    finals = list(last_of_data.values())
    return {*[*finals, *(copy for copy in copies if copy not in finals)][:most], *finals[:2]}


def _data_of(publication: Publication, copy: str) -> object:
    with suppress(InputError):
        results = read_results(publication.path_of(f"{copy}/{RESULTS}"))
        return frozenset(results["provenance"]["data_sha256"].values())
    return copy


def _names(publication: Publication, prefix: str) -> list[str]:
    """The files of a report's history, but for those that someone has deleted."""
    recorded = (name for name in publication.under(prefix) if is_in(HISTORY, name))
    return [*(name for name in recorded if (publication.folder / name).exists()), *publication.copies.get(prefix, ())]


def _holds(publication: Publication, name: str, content: bytes) -> bool:
    return publication.files.get(name) == digests.of_bytes(content) or publication.read(name) == content


def _copy_of(name: str) -> str:
    """The dated folder that a file of the history is in."""
    parts = name.split("/")
    return "/".join(parts[: parts.index(HISTORY) + 2])

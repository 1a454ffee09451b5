"""What the last build read and wrote, by hash. It answers "has anything changed?" with no heavy import."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, cast

from catreport.errors import InputError
from catreport.publish import digests
from catreport.publish.cache import Cache
from catreport.publish.folder_layout import RECORD, STATE, current
from catreport.publish.folder_record import FolderRecord, Standings
from catreport.publish.request import BuildRequest
lazy from catreport.data.readers.sql import run_query

if TYPE_CHECKING:
    from catreport.publish.synopsis import Synopsis

NAME = "stamp"


class BuiltReport(TypedDict):
    """One report: the hash of all that went into it, and the files that came out."""

    key: str
    files: dict[str, str]  # with their hashes, as another build may have been published since
    synopsis: Synopsis


class Stamp(TypedDict):
    setting: str
    # Whether `sources` and `queries` are all of the inputs, and nothing failed that might work another time.
    complete: bool
    sources: dict[str, str | None]  # by path: the config, data, templates, sections and plugins
    queries: list[tuple[str, str, str]]  # the variable that holds the URL, the SQL, and the hash of its result
    folder: str
    outputs: dict[str, str]
    owner: str | None
    texts: str | None
    quoted: dict[str, Standings]
    record: str
    reports: dict[str, BuiltReport]  # by prefix


def remembered_record(stamp: Stamp | None) -> FolderRecord:
    return FolderRecord(stamp["outputs"], stamp["owner"], stamp["texts"], stamp["quoted"]) if stamp else FolderRecord()


def cache_of(request: BuildRequest) -> Cache:
    # A config's paths start from where it is named, and a link to it may be pointed elsewhere.
    source = request.config if isinstance(request.config, Path) else Path()
    places = (source.absolute(), source.resolve(), request.out and request.out.absolute())
    return Cache.of_build(request.cache, [str(place) for place in places])


def setting_of(request: BuildRequest) -> str:
    """All but files that can change an output. How and where the work is shared out cannot."""
    plugins = [str(plugin.absolute()) for plugin in request.plugins]
    plugins += [scheme.name for scheme in request.schemes]  # what they do is in the key of each fit
    data = [(name, str(file.absolute())) for name, file in request.data_files]
    # No other process takes a watcher's word, as its code may have grown older than the files. Nor does a watcher
    # take theirs, so its first build compiles the templates.
    watcher = request.watcher and os.getpid()
    options = (
        request.formats,
        plugins,
        data,
        request.labels,
        request.keep_going,
        request.strict,
        watcher,
        request.mentions,
    )
    return digests.of_value((digests.of_software(), options, os.environ.get("SOURCE_DATE_EPOCH", "")))


def read_stamp(cache: Cache) -> Stamp | None:
    content = cache.get(NAME)
    stamp = json.loads(content) if content else {}
    return cast(Stamp, stamp) if stamp.keys() == Stamp.__required_keys__ else None


def write_stamp(cache: Cache, stamp: Stamp) -> None:
    cache.put(NAME, json.dumps(stamp).encode())


def is_up_to_date(stamp: Stamp, setting: str) -> bool:
    """Whether a build would write just what is there. Content is hashed anew, as sizes and times can lie."""
    return (
        stamp["complete"]
        and stamp["setting"] == setting
        and _outputs_are_intact(stamp)
        and all(digests.of_path(Path(path)) == digest for path, digest in stamp["sources"].items())
        and all(_query_is_unchanged(*query) for query in stamp["queries"])
    )


def _outputs_are_intact(stamp: Stamp) -> bool:
    folder, outputs = stamp["folder"], stamp["outputs"]
    return (
        digests.of_file(f"{folder}/{RECORD}") == stamp["record"]  # another config may publish there too
        and not any(entry.is_dir() for entry in Path(folder, STATE).iterdir())  # left by a run that was killed
        and all(digests.of_file(f"{folder}/{name}") == outputs[name] for name in current(outputs))
    )


def _query_is_unchanged(variable: str, query: str, digest: str) -> bool:
    try:
        return run_query(variable, query).sha256 == digest
    except InputError:
        return False  # the build will meet it again, and say where in the config it is

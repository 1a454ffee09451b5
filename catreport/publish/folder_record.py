"""`.catreport/files.json`: which files of a folder are ours, and whose build they are."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from catreport.publish import digests
from catreport.publish.folder_layout import CHANGES, INDEX_DATA, INDEX_PAGE, RECORD, REPORTS, RESULTS, STATE
from catreport.publish.results_file import encode, is_ours

Standings = dict[str, dict[str, str]]  # by the hash of a sentence: how each result that it quotes stood


@dataclass(frozen=True)
class FolderRecord:
    files: dict[str, str] = field(default_factory=dict)  # with their hashes
    owner: str | None = None  # the config, as `ownership` names it; None where the record does not say
    texts: str | None = None  # a hash of the user's templates and sections, which results.json does not reflect
    quoted: dict[str, Standings] = field(default_factory=dict)  # by prefix
    # The `min_count` that all of the files meet. Only the folder's own record vouches for it.
    min_count: int | None = field(default=None, compare=False)

    def encoded(self) -> bytes:
        record: dict[str, object] = {
            "owner": self.owner,
            "texts": self.texts,
            "files": dict(sorted(self.files.items())),
        }
        record |= {"min_count": self.min_count} if self.min_count else {}
        return encode(record | {"quoted": dict(sorted(self.quoted.items()))} if self.quoted else record)


def read_record(folder: Path) -> FolderRecord | None:
    """None where it is lost or damaged."""
    try:
        stored = json.loads((folder / RECORD).read_bytes())
        files = {name: digest for name, digest in stored["files"].items() if _stays_inside(name)}
        quoted = {
            prefix: {sentence: dict(stood) for sentence, stood in standings.items()}
            for prefix, standings in stored.get("quoted", {}).items()
        }
    except OSError, ValueError, TypeError, KeyError, AttributeError:
        return None
    owner, least = stored.get("owner"), stored.get("min_count")
    owner, least = owner if isinstance(owner, str) else None, least if isinstance(least, int) else None
    return FolderRecord(files, owner, stored.get("texts"), quoted, least)


def guess_record(folder: Path) -> FolderRecord:
    """For a folder of ours without one: its reports, with no hash, so that each counts as edited and none is lost."""
    places = [""] if is_ours(folder / RESULTS) else []
    names = [INDEX_DATA, INDEX_PAGE, *CHANGES] if is_ours(folder / INDEX_DATA) else []
    with suppress(OSError, ValueError, TypeError, KeyError):
        places += [f"{entry['folder']}/" for entry in json.loads((folder / INDEX_DATA).read_bytes())["groups"] if names]
    names += [place + name for place in places for name in (RESULTS, *REPORTS, *CHANGES)]
    names += [place + page.name for place in places for page in (folder / place).glob("report.page-*.html")]
    return FolderRecord({name: "" for name in names if _stays_inside(name) and (folder / name).is_file()})


def as_recorded(content: bytes, digest: str | None) -> bytes | None:
    """The bytes that have this hash, if `content` differs from them by no more than git's change of line endings."""
    if digests.of_bytes(content) == digest:
        return content
    unix = content.replace(b"\r\n", b"\n")
    return next((each for each in (unix, unix.replace(b"\n", b"\r\n")) if digests.of_bytes(each) == digest), None)


def _stays_inside(name: str) -> bool:
    path = PureWindowsPath(name)  # which splits at both kinds of slash
    return bool(path.parts) and not path.anchor and ".." not in path.parts and path.parts[0] != STATE

"""The names in an output folder. Under `for_each`, a report's names follow its group's folder as a prefix."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from catreport.publish import digests

RESULTS = "results.json"
REPORTS = ("report.html", "report.pdf", "report.docx", "report.tex")
CHANGES_PAGE, CHANGES_DATA = CHANGES = ("changes.html", "changes.json")
INDEX_PAGE, INDEX_DATA = "index.html", "index.json"
EARLIER = "earlier"
HISTORY = "history"
STATE = ".catreport"
RECORD = f"{STATE}/files.json"

OWN_FOLDERS = (EARLIER, HISTORY, "figures", "tables")
# With the devices of Windows.
RESERVED = re.compile("|".join([*OWN_FOLDERS, "con|prn|aux|nul|(com|lpt)[0-9¹²³]"]))
LONGEST_STEM = 48  # characters, of up to four bytes each


def is_in(folder: str, name: str) -> bool:
    return f"/{folder}/" in f"/{name}"


def prefix_of(name: str) -> str:
    """That of the report which a file belongs to."""
    top, slash, _ = name.partition("/")
    return top + slash if slash and top not in OWN_FOLDERS else ""


def current(names: Iterable[str]) -> list[str]:
    """Leaves out what is kept of earlier builds."""
    return sorted(name for name in names if not is_in(HISTORY, name) and not is_in(EARLIER, name))


def group_folders(groups: Sequence[str]) -> dict[str, str]:
    """A folder for each group, safe and distinct on every disk.

    A name that had to be altered gains a hash of itself, so that no folder passes from one group to another as groups
    come and go. A plain name has no run of hyphens, so it cannot look like an altered one.
    """
    spellings = Counter(map(_folded, groups))

    def folder(group: str) -> str:
        stem = stem_of(group)
        if stem and stem == group and spellings[_folded(group)] == 1 and not RESERVED.fullmatch(_folded(group)):
            return group
        return f"{stem or 'group'}--{digests.of_bytes(group.encode())[:10]}"

    return {group: folder(group) for group in groups}


def stem_of(text: str) -> str:
    """As much of it as is safe in a file's name."""
    return "-".join(re.findall(r"\w+", unicodedata.normalize("NFC", text)))[:LONGEST_STEM].strip("-")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.upper().casefold())

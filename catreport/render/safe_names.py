"""Names for files and anchors, from keys that hold users' text."""

import re
import unicodedata

from catreport.document.blocks import Document, Figure, Table

LONGEST = 80
WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def safe_names(document: Document) -> dict[str, str]:
    """By key: lower-case ASCII that suits any file system, URL and TeX, and differs for every table and figure."""
    names: dict[str, str] = {}
    taken = set()
    for block in document.blocks:
        if isinstance(block, Table | Figure):
            unaccented = "".join(c for c in unicodedata.normalize("NFKD", block.key) if not unicodedata.combining(c))
            stem = re.sub(r"[^a-z0-9_]+", "-", unaccented.lower())[:LONGEST].strip("-") or type(block).__name__.lower()
            name, count = stem, 1
            while name in taken or WINDOWS_DEVICE.fullmatch(name):
                count += 1
                name = f"{stem}-{count}"
            taken.add(name)
            names[block.key] = name
    return names

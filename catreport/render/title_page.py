"""The lines of a title page."""

from catreport.document.blocks import Author, FrontMatter
from catreport.wording.text import Run, Text


def _numbered(front: FrontMatter) -> bool:
    """APA numbers affiliations only where the authors do not all share them."""
    return len({frozenset(author.affiliations) for author in front.authors}) > 1


def byline(of: FrontMatter | tuple[str, ...]) -> Text:
    """Of a paper's authors, or of a report's names."""
    front = of if isinstance(of, FrontMatter) else FrontMatter("", tuple(map(Author, of)))
    runs, count = [], len(front.authors)
    for position, author in enumerate(front.authors, 1):
        if position > 1:
            runs.append(Run(", " if position < count else " and " if count == 2 else ", and "))
        runs.append(Run(author.name))
        if _numbered(front) and author.affiliations:
            runs.append(Run(", ".join(map(str, author.affiliations)), superscript=True))
    return tuple(runs)


def affiliations(front: FrontMatter) -> list[Text]:
    return [
        (Run(f"{number} ", superscript=True), Run(name)) if _numbered(front) else (Run(name),)
        for number, name in enumerate(front.affiliations, 1)
    ]

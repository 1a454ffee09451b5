"""People's own lines, which stand in for the raw data where rows belong together."""

from catreport.document.drawing import Pen
from catreport.document.figures.layout.palette import Style, tint
from catreport.document.figures.subject import Subject
from catreport.results.plots import OwnLines


def own_lines_of(subject: Subject, term: str) -> OwnLines | None:
    return next((each for each in subject.plots["own_lines"] if each["term"] == term), None)


def heights(own: OwnLines) -> list[float]:
    return [y for line in own["lines"] for y in line["y"]]


def faint(style: Style) -> Pen:
    return Pen(tint(style.colour, 0.35), 0.5, faint=True)

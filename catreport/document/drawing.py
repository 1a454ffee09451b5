"""A figure once it is laid out. Sizes are in points, from the top left corner, and later marks cover earlier ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from catreport.wording.text import Text, plain

INK = "#1a1a1a"

Shape = Literal["circle", "square", "triangle", "diamond", "wedge", "cross"]
Anchor = Literal["start", "middle", "end"]
Trace = tuple[float, ...]  # x, y, x, y, …


@dataclass(frozen=True)
class Pen:
    colour: str = INK
    width: float = 0.75
    dash: tuple[float, ...] = ()
    faint: bool = False  # as of raw data, which lies behind the estimates


@dataclass(frozen=True)
class Lines:
    traces: tuple[Trace, ...]
    pen: Pen


@dataclass(frozen=True)
class Areas:
    traces: tuple[Trace, ...]
    fill: str
    outline: Pen | None = None
    opacity: float = 1


@dataclass(frozen=True)
class Markers:
    centres: Trace
    shape: Shape
    size: float  # a circle's diameter; other shapes look as large
    colour: str
    hollow: bool = False
    opacity: float = 1


@dataclass(frozen=True)
class Label:
    """One line of text, with its anchor on the baseline."""

    text: Text
    x: float
    y: float
    size: float
    anchor: Anchor = "start"
    turned: bool = False  # to read upwards
    colour: str = INK


Mark = Lines | Areas | Markers | Label


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    marks: tuple[Mark, ...] = ()

    @property
    def texts(self) -> Iterator[str]:
        return (plain(mark.text) for mark in self.marks if isinstance(mark, Label))

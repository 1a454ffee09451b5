"""Hand-built documents: an ordinary one, and one with all that is hard to draw. Their numbers are made up."""

import random
from dataclasses import replace

from needs import has

from catreport.document.blocks import (
    Author,
    Column,
    Document,
    Figure,
    FrontMatter,
    Heading,
    Listing,
    Paragraph,
    Row,
    Table,
)
from catreport.document.drawing import Drawing, Label, Lines, Markers, Pen
from catreport.wording.sentences import styled
from catreport.wording.text import Run

HOSTILE = [
    "<LOD & <script>alert(1)</script>",
    r"\input{secret} \end{document}",
    "$10-$20 (5%) #1 a_b x^2 ~y",
    "{{ 7*7 }} {% raw %}",
    "[bracket] first",
    "*star first",
    '=SUM(A1) "quoted" it\'s',
    "a--b ``c'' <<d>> !`e |f|",
    "two\nlines\x00\x0b\tand a tab",
    "^^5cinput ]]> &amp;",
    "Größe µg/m³ ≥ 5 °C ± ½ Łódź",
]
GREEK, RUSSIAN, JAPANESE = "Ελληνικά ά", "Контроль", "対照群ひらがな"
# Without a Japanese font, all else in the hard document is still worth testing.
SCRIPTS = [GREEK, RUSSIAN, *([JAPANESE] if has("cjk") else [])]
LONG_WORD = "Pneumonoultramicroscopicsilicovolcanoconiosis" * 3
LEVELS = [f"Community health centre of the {side} {place} district" for side in ("northern", "southern", "upper")
          for place in ("river", "coastal", "mountain", "lakeside")]  # fmt: skip

FRONT = FrontMatter(
    "Diet & lifetime",
    (Author("First Author", (1,)), Author("Second Author", (1, 2)), Author("Third Author", (2,))),
    ("Department of Psychology, First University", "Second Institute"),
    (styled("We have no conflict of interest to disclose."), styled("Write to First Author, First University.")),
    (styled("Lifetime differed among the diets, <i>F</i>(5, 343) = 57.10, in a made-up study. " * 4),),
    ("diet", "lifetime"),
)


def text(words):
    return (Run(words),)


def figure(key, label="Figure 1", words="Diet", height=200):
    marks = (
        Lines(((40, 10, 40, height - 30, 460, height - 30),), Pen()),
        Markers((100, 50, 200, 90, 300, 70), "circle", 6, "#0072b2"),
        Label(text(words), 250, height - 10, 10, "middle"),
    )
    notes = (styled("<i>Note.</i> Bars are 95% confidence intervals."),)
    return Figure(key, text("Mean Lifetime"), Drawing(468, height, marks), f"Means by {words}", notes, label)


def table(key, stubs, heads, label="Table 1", spanners=None):
    chance = random.Random(key)

    def number():
        return f"{chance.choice((1, 1, -1)) * chance.uniform(1, 10) ** 2.5:.2f}".replace("-", "−")

    def cell(head):
        return text(f"[{number()}, {number()}]" if "CI" in head else number())

    over = [text(words) for words in spanners] if spanners else [()] * len(heads)
    columns = (
        Column(text("Level"), "left"),
        *(Column(text(head), spanner=spanner) for head, spanner in zip(heads, over, strict=True)),
    )
    rows = tuple(Row((text(stub), *map(cell, heads))) for stub in stubs)
    notes = (styled("<i>Note.</i> CI = confidence interval."), styled("*<i>p</i> &lt; .05."))
    return Table(key, styled("Estimates and <i>p</i> Values"), columns, rows, notes, label)


def ordinary():
    estimates = Table(
        "main.coefficients",
        text("Coefficients"),
        (Column(text("Term"), "left"), *(Column(styled(head)) for head in ("<i>b</i>", "95% CI", "<i>p</i>"))),
        (
            Row(tuple(map(text, ("Intercept", "1,032.69", "[930.95, 1,134.43]", "< .001")))),
            Row((text("Diet"),), spanner=True),
            Row(tuple(map(text, ("Low", "−5.29*", "[−7.75, −2.82]", ".021"))), indent=True),
            Row(tuple(map(text, ("High", "12.43***", "[10.00, 14.85]", "> .999"))), indent=True),
            Row(tuple(map(text, ("None", "—", "—", ""))), indent=True),
        ),
        (styled("<i>Note.</i> A dash marks what cannot be estimated."),),
        "Table 1",
    )
    finding = styled("It differed, <i>F</i>(2, 48) = 4.19, <i>p</i> = .021, η<sup>2</sup><sub>p</sub> = .15. " * 3)
    pointer = (Run("See "), Run("Table 1", target="main.coefficients"), Run(" and "), Run("Figure 1", target="means"))
    address = "https://doi.org/10.1000/a_b%20c#d~e"
    blocks = (
        Heading(text("Results"), 1),
        Paragraph(finding + pointer),
        Paragraph(text("The variances differed."), "caution"),
        Heading(text("Lifetime"), 2),
        estimates,
        figure("means"),
        Heading(text("Checks"), 3),
        Listing((text("Normality"), styled("The file <code>a_b.csv</code>"))),
        Listing((text("Fit"), text("Look")), numbered=True),
        Listing((text("Again"),), numbered=True),
        Heading(text("Outliers"), 4),
        Paragraph(text("None stood out.")),
        Heading(text("Leverage"), 5),
        Paragraph(text("It was low.")),
        Paragraph(styled("<i>ŷ</i> = 32.69 − 5.29 × Low"), "equation"),
        Paragraph(text("A long quotation. " * 12), "quote"),
        Heading(text("References"), 1, new_page=True),
        Paragraph(
            (Run("Author, A. (2020). A made-up title that is long enough to wrap. "), Run(address, url=address)),
            "reference",
        ),
    )
    return Document("Diet and Lifetime", blocks, date="2024-03-05T06:07:08+00:00", provenance="data sha256 abc_123")


def hard():
    models = [f"Model {name}" for name in "ABCDE" for _ in range(2)]
    blocks = (
        Heading(text("Wide Tables"), 1),
        Paragraph(text(f"A word that cannot break: {LONG_WORD}.")),
        table("square", LEVELS, LEVELS[1:], "Table 1"),
        Heading(text("Five Models"), 2),
        table("models", LEVELS, ["b", "95% CI"] * 5, "Table 2", models),
        table("short", ["One", "Two", LONG_WORD], ["95% CI"] * 11, "Table 3"),
        Heading(text("A Long Table"), 1),
        table(
            "long",
            [f"Row {'abcdefghijk'[n // 11]}{'abcdefghijk'[n % 11]}" for n in range(120)],
            ["M", "95% CI"],
            "Table 4",
        ),
        Heading(text(HOSTILE[1] + HOSTILE[2]), 2),
        *(Paragraph(text(words)) for words in HOSTILE + SCRIPTS),
        Listing(tuple(map(text, HOSTILE[3:6]))),
        replace(table("../" + HOSTILE[0], HOSTILE + SCRIPTS, HOSTILE[4:7], "Table 5"), title=text(HOSTILE[2])),
        figure(HOSTILE[1], "Figure 1", " ".join([HOSTILE[0], *SCRIPTS])),
        Heading(text("A Tall Figure"), 2),
        figure("tall", "Figure 2", height=540),
    )
    return Document(f"{HOSTILE[0]} {HOSTILE[1]} {HOSTILE[2]} {RUSSIAN}", blocks)


def as_manuscript(document, paper="letter"):
    blocks = (Heading(text(document.title), 1, new_page=True), *document.blocks)
    return replace(document, front=FRONT, blocks=blocks, paper=paper)

"""An author's SVG quotes results. The numbers are R's, as in test_quoting.py."""

import re
from xml.etree.ElementTree import fromstring

import pytest
import yaml
from analysing import DATA
from building import simulate
from document.manuscript.material import paper, refusal, svg
from document.manuscript.papers import floats
from reporting import report_of

from catreport.document.blocks import Figure
from catreport.render.outputs import side_files

FIGURE = "![Flow](flow.svg)"


def drawn(folder, inside, text=FIGURE):
    picture = floats(paper(folder, text, {"flow.svg": svg(inside)}))[0].drawing
    return [list(each.itertext()) for each in fromstring(picture.content)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("(<tspan>n</tspan> = {{ warp.n }})", ["(", "n", " = 54)"]),
        ("<tspan>a {</tspan><tspan>{ warp.</tspan>n }} b", ["a 54", " b"]),
        ("{{ warp.fit.r2 }}, {{ warp.term(tension).p }}", ["R² = .38, p < .001"]),
        (r"*a* &lt;b&gt; &amp;amp; \{{ x }} {{warp.n}}", ["*a* <b> &amp; {{ x }} 54"]),
        ("{{ warp.term(wool).verdict(a, &lt;/text&gt; &amp;) }}", ["</text> &"]),
        ("See {{ warp.table.means }}", ["See Table 1"]),
        ("<style>a {{ }}</style>{{ warp.n }}", ["a {{ }}", "54"]),
    ],
)
def test_a_result_is_plain_text_in_the_place_of_its_name(tmp_path, typed, expected):
    assert drawn(tmp_path, f"<text>Before</text><text>{typed}</text>") == [["Before"], expected]


def test_the_alt_text_quotes_too(tmp_path):
    text = FIGURE + '{#flow alt="All {{ warp.n }}\nlooms" width=2in}'
    assert floats(paper(tmp_path, text, {"flow.svg": svg()}))[0].alt == "All 54 looms"


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("{{ wrap.n }}", "flow.svg, line 4: {{ wrap.n }}: A name starts"),
        ("{{ warp.n }", "flow.svg, line 4: This {{ has"),
    ],
)
def test_a_mistake_has_the_drawings_line(tmp_path, typed, words):
    assert words in refusal(tmp_path, FIGURE, {"flow.svg": svg(f"<text>One\n<tspan>two\n{typed}</tspan></text>")})


@pytest.mark.needs("font")
def test_print_shows_what_typing_the_number_would(tmp_path):
    quoted, typed, other = (
        paper(tmp_path, FIGURE, {"flow.svg": svg(f'<text y="20">{n}</text>')}) for n in ("{{ warp.n }}", "54", "55")
    )
    files = [side_files(each, ["png", "svg"], False) for each in (quoted, typed, other)]
    assert files[0] == files[1] != files[2]


def test_a_rebuild_updates_a_drawing_and_stops_at_a_reversal(study):
    (study.folder / "text.md").write_text(FIGURE)
    (study.folder / "flow.svg").write_text(svg("<text>Rose by {{ plain.pair(arm: c - b).size }}</text>"))
    study.configure(manuscript={"sections": ["text.md"]}, output={"formats": ["html"], "figures": ["svg"]})
    study.run()
    study.write(simulate({"b": 10, "c": 17, "d": 20}))
    study.run()
    assert any("Rose by 7.00" in file.read_text() for file in study.folder.glob("**/figures/*flow.svg"))
    study.write(simulate({"b": 17, "c": 10, "d": 20}))
    assert "flow.svg, line 2: the direction of plain.pair(arm: c - b) was positive" in study.run(code=2).err


def test_the_worked_trials_diagram_follows_its_data():
    # table(rx, lost) of survival::colon's records of death
    config = yaml.safe_load((DATA.parent / "trial.yaml").read_text())
    dataset = config["datasets"]["colon"]
    del dataset["path"]
    report = report_of(
        "colon_cancer",
        {"primary": config["models"]["primary"]},
        dataset.pop("variables"),
        dataset=dataset,
        folder=DATA.parent,
        manuscript={"sections": ["trial/participants.md"], "supplement": []},
        descriptives=config["descriptives"],
    )
    counts = re.findall(r"= (\d+)\)", report.of(Figure)[0].drawing.content.decode())
    assert counts == ["929", "315", "310", "304", "1", "0", "0", "314", "310", "304"]

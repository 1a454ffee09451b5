import random
from dataclasses import replace

import pytest
from render.documents import FRONT, LEVELS, LONG_WORD, figure, table, text

from catreport.document.blocks import Author, Column, Document, FrontMatter, Heading, Paragraph, Row, Table
from catreport.document.drawing import Drawing
from catreport.render.page_plan import figure_size, flow, sections, text_area
from catreport.render.table_cells import numbers_in
from catreport.render.table_sizing import fit
from catreport.render.title_page import affiliations, byline
from catreport.wording.text import plain

AREA = text_area(Document("", ()))


@pytest.mark.parametrize("seed", range(60))
def test_panels_hold_every_column_once_and_fit_the_page(seed):
    chance = random.Random(seed)
    words = ["b", "95% CI", LONG_WORD, "", *LEVELS[:2]]
    heads = chance.choices(words, k=chance.randrange(40))
    spanners = sorted(chance.choices(words, k=len(heads))) if seed % 2 else None
    whole = table("t", chance.choices(words, k=chance.randrange(12)), heads, spanners=spanners)
    fitted = fit(whole, AREA)
    assert tuple(column for panel in fitted.panels for column in panel.table.columns[1:]) == whole.columns[1:]
    for index, row in enumerate(whole.rows):
        assert {panel.table.rows[index].cells[0] for panel in fitted.panels} == {row.cells[0]}
        assert tuple(cell for panel in fitted.panels for cell in panel.table.rows[index].cells[1:]) == row.cells[1:]
    for panel in fitted.panels:
        assert sum(panel.widths) == pytest.approx(648 if fitted.landscape else 468)
        assert all(width >= numbers_in(panel.table, i).width * fitted.size for i, width in enumerate(panel.widths))


def test_a_table_shrinks_then_turns_then_splits():
    fits = [fit(table("t", ["Level"] * 10, ["b"] * count), AREA) for count in (5, 12, 15, 40)]
    assert [(f.size < 10, f.landscape, len(f.panels) > 1) for f in fits] == [
        (False, False, False),
        (True, False, False),
        (True, True, False),
        (True, False, True),
    ]


def test_long_labels_are_given_room_by_smaller_type():
    short, long = (fit(table("t", [stub], ["95% CI"] * 3), AREA) for stub in (LEVELS[0], " − ".join(LEVELS[:4])))
    assert long.size < short.size


def test_a_paper_shows_the_tallest_figure_at_full_size():
    tallest = replace(figure("f"), drawing=Drawing(450, 490))
    for paper in ("letter", "a4"):
        assert figure_size(tallest, text_area(Document("", (), FRONT, paper))) == (450, 490)


def test_columns_under_one_spanner_stay_in_one_panel():
    spanners = [f"Model {number}" for number in range(9) for _ in range(3)]
    panels = fit(table("t", ["Level"], ["b", "95% CI", "p"] * 9, spanners=spanners), AREA).panels
    assert len(panels) > 1 and all(len(panel.widths) % 3 == 1 for panel in panels)


def test_shifts_follow_the_width_of_digits():
    rows = tuple(Row(((), text(cell))) for cell in ("10.5", "1.5", ".25", "7", "not estimable"))
    numbers = numbers_in(Table("t", (), (Column(()),) * 2, rows), 1)
    # A digit is half an em and a point a quarter: the widest left part is 1, the widest right part 1.25.
    assert (numbers.shifts, numbers.width) == ({0: -0.5, 1: 0, 2: 1, 3: -0.75}, 2.25)


def test_a_minor_heading_ends_in_one_stop_and_runs_into_its_paragraph():
    first, second, third = flow([Heading(text("One"), 4), *[Paragraph(text("On"))] * 2, Heading(text("Why?"), 5)])
    assert (plain(first.text), plain(first.run_in), plain(second.text), plain(third.text)) == (
        "One.",
        "On",
        "On",
        "Why?",
    )


def test_a_heading_between_two_turned_tables_turns_too():
    wide = table("t", ["Level"] * 10, ["b"] * 15)
    parts = sections(Document("", (Paragraph(()), wide, Heading(text("More"), 2), wide, Paragraph(()))), AREA)
    assert [(part.landscape, len(part.items)) for part in parts] == [(False, 1), (True, 3), (False, 1)]


def test_affiliations_are_numbered_only_where_authors_differ():
    shared = FrontMatter("", (Author("A", (1,)), Author("B", (1,))), ("Place",))
    assert (plain(byline(shared)), list(map(plain, affiliations(shared)))) == ("A and B", ["Place"])
    apart = FrontMatter("", (Author("A", (1,)), Author("B", (2,))), ("Here", "There"))
    assert (plain(byline(apart)), list(map(plain, affiliations(apart)))) == ("A1 and B2", ["1 Here", "2 There"])

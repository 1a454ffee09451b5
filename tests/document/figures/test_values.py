"""Marks stand where the printed axes say that their values are. Expected values come from the data by algebra."""

import re

import numpy as np
import pandas as pd
import pytest
from document.figures.gallery import BIRTHS, CARS, DATA, HOUSING, case, figures_of, names, outlier, simulated
from document.figures.geometry import centres, corners, inside, marks, panels, reader
from scipy import stats

from catreport.document.drawing import INK, Areas, Label, Lines, Pen
from catreport.document.figures.layout.palette import BLUE, REFERENCE, SERIES, VERMILLION
from catreport.document.figures.residual_plots import CONTOUR
from catreport.wording.text import plain

SPRAYS = pd.read_csv(DATA / "insect_sprays.csv")
MEANS = SPRAYS.groupby("spray")["count"].mean().to_numpy()


def drawing_of(name, kind):
    return case(name)[2][kind].drawing


def note(name, kind):
    return plain(case(name)[2][kind].notes[0])


def heights(drawing, log=False, panel=0, **style):
    points = centres(drawing, panel, **style)
    return reader(drawing, "y", log=log)(points[points[:, 0].argsort(), 1])


def arrows(drawing, log=False):
    """Each arrow's start and end, by the short lines across them."""
    (ends,) = marks(drawing, Lines, pen=Pen(VERMILLION, 0.6))
    return reader(drawing, "y", log=log)([trace[1] for trace in ends.traces]).reshape(-1, 2)


def test_means_and_intervals_lie_over_the_observations():
    drawing = drawing_of("treatment", "means.spray")
    read = reader(drawing, "y")
    assert heights(drawing, shape="diamond") == pytest.approx(MEANS)
    margin = stats.t.ppf(0.975, 66) * np.sqrt(SPRAYS.groupby("spray")["count"].var().mean() / 12)
    bars = [trace for trace in marks(drawing, Lines, pen=Pen(INK, 1))[0].traces if trace[0] == trace[2]]
    assert read([trace[1::2] for trace in bars]) == pytest.approx(MEANS[:, None] + [-margin, margin])
    assert sorted(heights(drawing, colour=BLUE)) == pytest.approx(sorted(SPRAYS["count"]), abs=1e-9)


EARLIER = np.cumsum(MEANS)[:-1] / np.arange(1, 6)
LATER = np.array([MEANS[index + 1 :].mean() for index in range(5)])


@pytest.mark.parametrize(
    ("scheme", "intercept", "starts", "ends"),
    [
        ("treatment", MEANS[0], [MEANS[0]] * 5, MEANS[1:]),
        ("simple", MEANS.mean(), [MEANS[0]] * 5, MEANS[1:]),
        ("sum", MEANS.mean(), [MEANS.mean()] * 5, MEANS[:-1]),
        ("successive", MEANS.mean(), MEANS[:-1], MEANS[1:]),
        ("staircase", MEANS[0], MEANS[:-1], MEANS[1:]),
        ("helmert", MEANS.mean(), EARLIER, MEANS[1:]),
        ("helmert_forward", MEANS.mean(), LATER, MEANS[:-1]),
        ("helmert_r", MEANS.mean(), EARLIER, EARLIER + (MEANS[1:] - EARLIER) / np.arange(2, 7)),
        (
            {"scheme": "custom", "hypotheses": {"weak": {"A": "-1/2", "B": "-1/2", "C": "1/2", "D": "1/2"}}},
            MEANS.mean(),
            [MEANS[:2].mean()],
            [MEANS[2:4].mean()],
        ),
    ],
)
def test_arrows_show_what_each_coefficient_compares(scheme, intercept, starts, ends):
    levels = {"spray": {"levels": list("ABCDEF")}}
    figure = figures_of("insect_sprays.csv", "count ~ spray", levels, coding={"spray": scheme})["means.spray"]
    drawing = figure.drawing
    assert arrows(drawing) == pytest.approx(np.column_stack([starts, ends]))
    assert reader(drawing, "y")(marks(drawing, Lines, pen=REFERENCE)[0].traces[-1][1]) == pytest.approx(intercept)
    printed = [float(text[4:].replace("−", "-")) for text in drawing.texts if text.startswith("b = ")]
    assert printed == pytest.approx(np.subtract(ends, starts), abs=0.0051)
    assert ("not a plain difference" in plain(figure.notes[0])) == (scheme == "helmert_r")


@pytest.mark.parametrize(
    ("outcome", "forward", "back"),
    [
        ("log(mpg)", np.log, np.exp),
        ("log2(mpg)", np.log, np.exp),
        ("log10(mpg)", np.log, np.exp),
        ("sqrt(mpg)", np.sqrt, np.square),
        ("I(mpg^2)", np.square, np.sqrt),
    ],
)
def test_arrows_of_a_transformed_outcome_are_averaged_before_going_back(outcome, forward, back):
    cars = pd.read_csv(DATA / "cars.csv")
    means = forward(cars["mpg"]).groupby(cars["cyl"]).mean().to_numpy()
    drawing = figures_of("cars.csv", f"{outcome} ~ cyl", CARS, coding={"cyl": "sum"})["means.cyl"].drawing
    assert arrows(drawing, "log" in outcome) == pytest.approx(back([[means.mean(), mean] for mean in means[:2]]))


def test_a_logistic_model_is_drawn_as_probabilities_and_odds_ratios():
    shares = pd.read_csv(DATA / "birth_weight.csv").groupby("race")["low"].mean().to_numpy()
    means, forest = drawing_of("odds", "means.race"), drawing_of("odds", "coefficients")
    assert heights(means, shape="diamond") == pytest.approx(shares)
    assert heights(means, hollow=True) == pytest.approx(shares)
    assert arrows(means) == pytest.approx(np.array([shares[[0, 1]], shares[[0, 2]]]))
    odds, read = shares / (1 - shares), reader(forest, "x", log=True)
    assert read(centres(forest)[:, 0]) == pytest.approx(odds[1:] / odds[0])
    assert read(marks(forest, Lines, pen=REFERENCE)[0].traces[0][0]) == pytest.approx(1)
    assert "Odds ratio (log scale)" in forest.texts


def test_rates_are_per_unit_of_exposure():
    sums = pd.read_csv(DATA / "esophagus.csv").groupby("alcgp")[["ncases", "total"]].sum()
    drawing = drawing_of("rate", "means.alcgp")
    assert sorted(heights(drawing, shape="diamond")) == pytest.approx(sorted(sums["ncases"] / sums["total"]))
    assert "Ncases per unit of total" in drawing.texts


def test_a_model_with_other_predictors_has_no_arrows_and_says_what_is_adjusted():
    assert "arrow" not in note("slopes", "means.cyl")
    assert "hold weight and power at their means" in note("slopes", "means.cyl")
    assert "observations, unadjusted" in note("slopes", "means.cyl")
    assert "averaged over s and hold x0 and x1" in note("large", "means.a")
    assert "adjusted" not in note("treatment", "means.spray")


def test_each_panel_and_series_of_a_three_way_plot_has_its_own_cells():
    frame = simulated(600, a=["a1", "a2"], b=["b1", "b2", "b3"], c=["c1", "c2", "c3", "c4"])
    cells = frame.groupby(["a", "b", "c"])["y"].mean()
    drawing = figures_of(frame, "y ~ c * a * b")["means.c:a:b"].drawing
    assert [text for text in drawing.texts if text.startswith("B: ")] == ["B: b1", "B: b2", "B: b3"]
    for panel, b in enumerate(["b1", "b2", "b3"]):
        for style, a in zip(SERIES, ["a1", "a2"], strict=False):
            assert heights(drawing, panel=panel, shape=style.shape) == pytest.approx(cells[a, b].to_numpy())


def test_series_differ_in_grey():
    assert len({style.shape for style in SERIES}) == len({style.dash for style in SERIES}) == len(SERIES)


def test_no_line_crosses_an_empty_cell():
    drawing = drawing_of("empty_cell", "means.cyl:gear")
    assert len(centres(drawing, shape="square", opacity=1)) == 2
    assert len(inside(corners(marks(drawing, Lines, pen=SERIES[2].pen)[0]), panels(drawing)[0])) == 0
    assert re.search(r"No estimate is possible for cyl = 8 \w+ gear = 4\.", note("empty_cell", "means.cyl:gear"))
    assert list(drawing_of("empty_cell", "pairs.cyl:gear").texts).count("n.e.") == 4


def test_a_separated_group_shows_its_proportion_and_no_estimate():
    drawing = drawing_of("separated", "means.g")
    assert heights(drawing, hollow=True) == pytest.approx([3 / 6, 4 / 6, 1])
    assert heights(drawing, shape="diamond") == pytest.approx([3 / 6, 4 / 6])
    assert "n.e." in drawing.texts


def test_each_group_has_its_own_least_squares_line():
    drawing = figures_of("cats.csv", "Hwt ~ Sex * Bwt", scale={"Bwt": "sd"})["slopes.Sex:Bwt"].drawing
    for (_, cats), style in zip(pd.read_csv(DATA / "cats.csv").groupby("Sex"), SERIES, strict=False):
        line = inside(corners(marks(drawing, Lines, pen=style.pen)[0]), panels(drawing)[0])
        x, y = reader(drawing, "x")(line[:, 0]), reader(drawing, "y")(line[:, 1])
        assert [x[0], x[-1]] == pytest.approx([cats["Bwt"].min(), cats["Bwt"].max()])
        assert y == pytest.approx(np.polyval(np.polyfit(cats["Bwt"], cats["Hwt"], 1), x))


def test_category_probabilities_sum_to_one():
    drawing = figures_of("housing.csv", "Sat ~ Infl", HOUSING, family="ordinal")["means.Infl"].drawing
    low, medium, high = (heights(drawing, shape=style.shape) for style in SERIES[:3])
    assert low + medium + high == pytest.approx(1)
    observed = pd.read_csv(DATA / "housing.csv").groupby("Infl")["Sat"].apply(lambda sat: (sat == "High").mean())
    assert high == pytest.approx(observed[["Low", "Medium", "High"]].to_numpy(), abs=0.02)
    stacked = drawing_of("grades", "means.g")
    last = marks(stacked, Areas, outline=Pen("#ffffff", 0.4))[-1]
    assert reader(stacked, "x")([trace[4] for trace in last.traces]) == pytest.approx(1)


def test_pairs_are_filled_where_they_are_significant():
    drawing = drawing_of("treatment", "pairs.spray")
    tukey = stats.tukey_hsd(*(counts for _, counts in SPRAYS.groupby("spray")["count"]))
    for hollow in (False, True):
        for x, y in centres(drawing, hollow=hollow):
            label = min(marks(drawing, Label, anchor="end"), key=lambda label: abs(label.y - 3 - y))
            later, earlier = ("ABCDEF".index(level) for level in plain(label.text).split(" − "))
            assert reader(drawing, "x")(x) == pytest.approx(MEANS[later] - MEANS[earlier])
            assert (tukey.pvalue[later, earlier] >= 0.05) == hollow
    assert len(centres(drawing)) == 15


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"adjust": "tukey"}, "CIs, adjusted by Tukey’s method."),
        ({"adjust": "holm"}, "adjusted by Bonferroni’s method. A marker is filled where p < .05 by Holm’s method."),
        ({"adjust": "none"}, "not adjusted for multiple comparisons"),
        ({"se": "HC3"}, "from HC3 standard errors"),
    ],
)
def test_the_note_says_how_pairs_were_adjusted(options, words):
    figures = figures_of("birth_weight.csv", "bwt ~ race", BIRTHS, **options)
    assert words in plain(figures["pairs.race"].notes[0])


def test_coefficients_in_different_units_have_their_own_axes():
    drawing = drawing_of("slopes", "coefficients")
    assert [len(centres(drawing, panel)) for panel in range(3)] == [2, 3, 1]
    assert len({panel[0] for panel in panels(drawing)}) == 1
    assert "cannot be compared" in note("covariates", "coefficients")


def test_bars_are_as_long_as_their_counts():
    drawing = drawing_of("odds", "counts")
    assert reader(drawing, "x")([bar[4] for bar in marks(drawing, Areas)[0].traces]) == pytest.approx(
        [130, 59, 96, 26, 67]
    )
    assert "59 (31.2%)" in drawing.texts


def test_correlations_fill_the_lower_triangle():
    r = simulated(300, 7).filter(like="x").corr().to_numpy()
    printed = [text for text in drawing_of("several", "correlations").texts if text.lstrip("−").startswith(".")]
    assert [float(text.replace("−", "-")) for text in printed] == pytest.approx(r[np.tril_indices(7, -1)], abs=0.005)


def test_the_contour_is_where_cooks_distance_is_a_half_and_the_row_past_it_is_named():
    drawing = figures_of(outlier(), "y ~ g + x0")["diagnostics"].drawing
    contour = corners(marks(drawing, Lines, pen=CONTOUR)[0])
    leverage, residual = reader(drawing, "x", 3)(contour[:, 0]), reader(drawing, "y", 3)(contour[:, 1])
    assert residual**2 * leverage / (1 - leverage) / 3 == pytest.approx(0.5)
    assert [plain(label.text) for label in marks(drawing, Label, size=8)] == ["9"]  # the header is row 1


def test_boxes_show_each_groups_quartiles():
    drawing = drawing_of("treatment", "diagnostics")
    quartiles = SPRAYS.groupby("spray")["count"].quantile([0.25, 0.75]).unstack().to_numpy() - MEANS[:, None]
    boxes = marks(drawing, Areas)[0].traces
    assert reader(drawing, "y", 4)([[box[1], box[5]] for box in boxes]) == pytest.approx(quartiles)


@pytest.mark.parametrize(("name", "count"), [("treatment", 5), ("logistic", 5), ("ordinal", 4), ("curved", 4)])
def test_diagnostics_have_the_panels_that_apply(name, count):
    assert len(panels(drawing_of(name, "diagnostics"))) == count


def test_a_large_sample_is_thinned_but_keeps_its_extremes():
    y = simulated(5000, 2, a=names("arm", 4), s=["f", "m"])["y"]
    drawing = drawing_of("large", "means.a")
    drawn = reader(drawing, "y")(corners(marks(drawing, Areas)[0])[:, 1])
    assert [drawn.min(), drawn.max()] == pytest.approx([y.min(), y.max()])
    for kind in ("means.a", "slopes.x0", "correlations", "diagnostics"):
        assert "is drawn, extremes included" in note("large", kind)
    assert "A sample of" not in note("large", "means.a:s") + note("treatment", "diagnostics")


def test_a_hundred_levels_all_have_their_label_and_the_note_tells_what_more_would_lose():
    for kind in ("counts", "means.site"):
        assert set(names("Site", 100)) <= set(drawing_of("hundred", kind).texts)
    assert "Of 4,950 pairs, the 40 with the largest test statistics are shown." in note("hundred", "pairs.site")
    assert "Only some groups are labeled." in note("crowd", "means.site")


def test_pairs_of_long_levels_keep_what_tells_them_apart():
    labels = [text for text in drawing_of("long", "pairs.g").texts if " − " in text]
    assert len(set(labels)) == 66
    assert "…" in labels[0]
    assert [
        side.strip("…").split().count(letter) for side, letter in zip(labels[0].split(" − "), "ba", strict=True)
    ] == [1, 1]
    assert "shortened" in note("long", "pairs.g")
    assert "shortened" not in note("long", "means.g")

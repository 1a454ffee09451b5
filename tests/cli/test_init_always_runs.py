"""For any table, `init` writes a config that runs, or writes nothing and says why."""

import csv
import os
import random

import pytest
from building import command

EFFORT = int(os.environ.get("CATREPORT_TEST_EFFORT", "1"))
NAMES = [
    *("y", "Y", "score", "arm", "dose", "subject", "id", "rat", "site", "week", "age", "baseline", "Freq", "n"),
    *("job_a", "job_b", "Q1", "Q2", "Q3", "pw", "Status", "visit_complete", "name", "item_no"),
    *("a: b", "#x", "it's", 'say "x"', "a,b", "-x", "1", "no", "<<", "a`b", "x\ny", "größe", "[x]", "log", "*a", "\\"),
]
POOLS = [
    [0, 1],
    [0, 0, 0, 0, 0, 1],
    [1, 2, 3],
    [1, 2, 3, 4, 5],
    [0, 0, 0, 1, 1, 2, 3, 9, 30],
    [0.5, 1, 2],
    range(8),
    range(18, 90),
    ["a", "b"],
    ["yes", "no", "Don't know"],
    ["low", "Low", "medium", "high."],
    ["placebo", "a: b", "#1", "~", "{x}", "'"],
    ["EU", "NA", "APAC"],
    ["1,200", "3,400", "5,100"],
    ["$5", "$7", "$20"],
    ["2026-01-01", "2026-01-02"],
    [1e49, -1e49, 1e-300],
    ["same"],
]
SLIPS = ["", "", "", "NA", ".", 999, -99, "4o", "90 or over", "<5", "inf", "1e300", "A", "01", "1.0"]


def column(draw, rows, earlier):
    pool = draw.choice(POOLS)
    match draw.choice(["measured"] * 3 + ["drawn"] * 4 + ["in turn"] * 2 + ["in runs", "copied"]):
        case "drawn":
            cells = draw.choices(pool, k=rows)
        case "in turn":
            cells = [pool[row % len(pool)] for row in range(rows)]
        case "in runs":
            length = draw.randint(1, 6)
            cells = [row // length + 1 for row in range(rows)]
        case "copied" if earlier:
            cells = list(draw.choice(earlier))
        case _:
            cells = [round(draw.gauss(10, 3), 2) for _ in range(rows)]
    for _ in range(draw.choice([0, 0, 0, 1, 2, rows // 2])):
        cells[draw.randrange(rows)] = draw.choice(SLIPS)
    return cells


def writes_a_config(folder, seed):
    draw = random.Random(seed)
    rows, names, columns = draw.choice([2, 5, 12, 24, 24, 60, 60]), draw.sample(NAMES, draw.randint(2, 7)), []
    for _ in names:
        columns.append(column(draw, rows, columns))
    folder.mkdir()
    data, config = folder / "data.csv", folder / "study.yaml"
    with data.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([names, *zip(*columns, strict=True)])
    assert command("init", data, "--out", config).code == 2
    focus = [f"--focus={name}" for name in names[1 : draw.choice([1, 1, 2, 3])]]
    started = command("init", data, f"--outcome={names[0]}", *focus, "--out", config)
    assert (started.code, config.exists(), bool(started.err)) in [(0, True, False), (2, False, True)], seed
    if config.exists():
        ran = command("run", config, "--format", "html", "--jobs", "1")
        assert ran.code == 0, (seed, ran.err)
    return config.exists()


@pytest.mark.quick
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("batch", range(2 * EFFORT))
def test_whatever_is_written_runs(tmp_path, batch):
    written = [writes_a_config(tmp_path / str(seed), seed) for seed in range(30 * batch, 30 * batch + 30)]
    assert sum(written) >= 8  # else refusing everything would pass

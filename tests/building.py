"""A small simulated study to build, and ways to look at what a build leaves."""

import io
import json
import random
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

from catreport import cli

ROOT = Path(__file__).parent.parent
PROGRAM = [sys.executable, "-m", "catreport"]
MODELS = {"plain": {"formula": "score ~ arm"}, "adjusted": {"formula": "score ~ arm + age"}}
ONE_MODEL = {"plain": MODELS["plain"]}
PLUGIN = """
from catreport.coding.scheme import Hypotheses, Scheme, hookimpl


def against_last(levels):
    last = len(levels) - 1
    return Hypotheses([[1 * (i == row) - 1 * (i == last) for i in range(last + 1)] for row in range(last)])


@hookimpl
def catreport_schemes():
    return [Scheme("against_last", "Level − the last level.", against_last)]
"""


def simulate(means=None, sites=("north",), each=12, seed=0):
    """Rows whose arms have exactly these means at every site."""
    rows = []
    for site in sites:
        draw = random.Random(f"{site} {seed}")
        for arm, mean in (means or {"b": 10, "c": 12, "d": 20}).items():
            noise = [round(draw.gauss(0, 1), 3) for _ in range(each // 2)]
            for error in [*noise, *(-value for value in noise)]:
                age = round(draw.uniform(20, 60), 1)
                rows.append({"site": site, "arm": arm, "age": age, "score": round(mean + error, 3)})
    return rows


class Study:
    def __init__(self, folder):
        self.folder, self.config, self.data = folder, folder / "study.yaml", folder / "data.csv"
        self.out = folder / "reports" / "study"
        folder.mkdir(exist_ok=True)
        self.write(simulate())
        self.configure()

    def write(self, rows):
        lines = [rows[0], *(row.values() for row in rows)]
        quoted = (",".join('"' + str(cell).replace('"', '""') + '"' for cell in line) for line in lines)
        self.data.write_text("\n".join(quoted) + "\n", encoding="utf-8")

    def configure(self, **keys):
        config = {"datasets": {"trial": {"path": "data.csv"}}, "models": MODELS, "output": {"formats": ["html"]}}
        self.config.write_text(json.dumps(config | keys, indent=1))

    def run(self, *options, code=0):
        """In this process, which is quick."""
        ran = command("run", self.config, "--jobs", "1", *options)
        assert ran.code == code, ran.err
        return ran

    def start(self, *options, **popen):
        """As a program of its own."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([*PROGRAM, "run", self.config, *options], **pipes | popen)

    def launch(self, *options, code=0, **popen):
        process = self.start(*options, **popen)
        out, err = process.communicate(timeout=600)
        assert process.returncode == code, err
        return SimpleNamespace(out=out, err=err)

    def json(self, name="results.json"):
        return json.loads(self.text(name))

    def text(self, name="report.html"):
        return (self.out / name).read_text(encoding="utf-8")

    def files(self):
        return visible(self.out)


def command(*words):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        try:
            code = cli.main([str(word) for word in words])
        except SystemExit as stop:  # argparse's way
            code = stop.code
    return SimpleNamespace(code=code, out=out.getvalue(), err=err.getvalue())


def visible(folder):
    """What a reader can open."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    named = {path.relative_to(folder).as_posix(): path for path in paths}
    return {name: path.read_bytes() for name, path in named.items() if not name.startswith(".catreport/")}


def without_history(files):
    return {name: content for name, content in files.items() if "history" not in name.split("/")}


def copies(folder):
    """The files of each dated copy, from the oldest."""
    return [visible(copy) for copy in sorted(folder.glob("history/*"))]


def assert_tidy(folder):
    """Ordinary files only, no empty folder and no scratch."""
    assert {path.name for path in (folder / ".catreport").iterdir()} - {"lock"} == {"files.json"}
    for path in folder.rglob("*"):
        assert not path.is_symlink()
        assert any(path.iterdir()) if path.is_dir() else path.stat().st_nlink == 1


def wait_until(condition, pause=0.01):
    deadline = time.monotonic() + 180
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(pause)
    return found

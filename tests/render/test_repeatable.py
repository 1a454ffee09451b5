import os
import subprocess
import sys

import pytest

SCRIPT = """
import hashlib, sys, time
now = float(sys.argv[1])
time.time = lambda: now
from render.documents import *
from catreport.render.outputs import render, side_files
import weasyprint.pdf.fonts

def show(files):
    for name, content in files.items():
        print(name, hashlib.sha256(content).hexdigest())

documents = [as_manuscript(ordinary()), replace(ordinary(), date=None, title=RUSSIAN)]
for document in sorted(documents, key=documents.index, reverse=now > 1.6e9):
    for format in ("html", "pdf", "docx", "tex"):
        show(render(document, format, None))
show(side_files(documents[0], ["svg", "pdf", "png"], True))
weasyprint.pdf.fonts.harfbuzz_subset = None  # as on a machine without that library
show(render(documents[0], "pdf", None))
"""


@pytest.mark.needs("pdf")
@pytest.mark.quick
def test_the_same_document_gives_the_same_bytes_at_any_time_and_in_any_order():
    def hashes(now, zone, seed):
        settings = {"PYTHONPATH": os.pathsep.join(sys.path), "TZ": zone, "PYTHONHASHSEED": seed}
        environment = {name: value for name, value in os.environ.items() if name != "SOURCE_DATE_EPOCH"} | settings
        run = subprocess.run([sys.executable, "-c", SCRIPT, now], env=environment, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
        return sorted(run.stdout.splitlines())

    first = hashes("1.5e9", "UTC", "1")
    assert len(first) == 16
    assert first == hashes("1.7e9", "Asia/Tokyo", "2")

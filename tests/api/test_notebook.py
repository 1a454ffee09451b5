"""The API in a real kernel, which is started once."""

import sys

import nbformat
import pytest
from building import simulate
from nbclient import NotebookClient

CELLS = {
    "start": f"""
import catreport, numpy as np, polars as pl
data, dropped = pl.DataFrame({simulate()!r}), 2
mine = catreport.Scheme("mine", "", lambda levels: catreport.Codes(np.delete(np.eye(3), dropped, 1)))
config = {{"models": {{"m": {{"formula": "score ~ arm", "coding": {{"arm": mine}}}}}}}}
report = catreport.run(config, data, out="out", formats="html", jobs=2)
report""",
    "intercept": 'report.quotations["m.coefficient(Intercept).estimate"]',
    "table": 'report.tables["m.table.means"]',
    "figure": 'report.figures["m.figure.means.arm"]',
    "paragraph": 'report.paragraphs["summary"]',
    "keys": "report.tables",
    "redefined": """
dropped = 1
catreport.run(config, data, out="out", formats="html").quotations["m.coefficient(Intercept).estimate"]""",
}


@pytest.mark.skipif(sys.platform == "win32", reason="the kernel is reached through Unix sockets")
def test_a_notebook_shows_each_piece(tmp_path, monkeypatch):
    for name in ("JUPYTER_DATA_DIR", "IPYTHONDIR"):  # so that the kernel is this Python, with no one's start-up files
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.chdir(tmp_path)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in CELLS.values()])
    client = NotebookClient(notebook, kernel_name="python3", timeout=300, startup_timeout=300)
    client.km = client.create_kernel_manager()
    client.km.transport = "ipc"
    client.execute(cleanup_kc=True)
    assert [[each.output_type for each in cell.outputs] for cell in notebook.cells] == [["execute_result"]] * len(CELLS)
    shown = {name: cell.outputs[0].data for name, cell in zip(CELLS, notebook.cells, strict=True)}
    assert shown["start"]["text/html"].startswith("<iframe") and "'m.table.means'" in shown["keys"]["text/plain"]
    assert [shown[name]["text/plain"] for name in ("intercept", "redefined")] == ["20.00", "12.00"]
    for name, html, markdown in [
        ("table", "<table", "+:=="),
        ("figure", "<img", "](data:"),
        ("paragraph", "<i>", "*F*"),
    ]:
        assert html in shown[name]["text/html"] and markdown in shown[name]["text/markdown"]

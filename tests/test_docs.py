"""The manual's examples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    return [
        pytest.param(code, id=f"{page.stem}-{place}")
        for page in PAGES
        for place, code in enumerate(re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S))
    ]


@pytest.mark.parametrize("code", examples("python"))
def test_a_python_example_prints_what_it_says(code, capsys):
    exec(code, {})
    printed = capsys.readouterr().out.split()
    promised = " ".join(re.findall(r"^# (.*)", code, re.M)).split()
    assert printed[: len(promised)] == promised


@pytest.mark.parametrize("code", examples("sh"))
def test_a_shell_example_succeeds(code, tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    run = subprocess.run(["sh", "-ec", code], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True)
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_files_and_headings(page):
    for name, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if heading:
            assert f"# {heading.replace('-', ' ')}\n" in target.read_text("utf-8").lower().replace(",", "")


def test_every_cell_of_the_notebook_shows_something_rich():
    notebook = NotebookClient(nbformat.read(ROOT / "examples" / "tour.ipynb", 4), timeout=300).execute()
    for cell in notebook.cells:
        if cell.cell_type == "code":
            assert cell.outputs[-1].data.keys() - {"text/plain"}, cell.source

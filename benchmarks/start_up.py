"""How long the command takes to answer, beside bare imports."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import robust_core as rc
from benchmarks.measure import duration, seconds, table


def _time(*command: str | Path, repeats: int = 11) -> float:
    return seconds(partial(subprocess.run, command, check=True, capture_output=True), repeats)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder, "."]
        subprocess.run(install, check=True, capture_output=True)
        votes = Path(folder, "votes.csv")
        rc.simulate().data.to_frame().to_csv(votes, index=False)
        command = "env", f"PYTHONPATH={folder}", Path(folder, "bin", "robust-rank")
        rows = []
        for name, arguments, imports in ("--help", ["--help"], "numpy"), ("rank", ["rank", votes], "pandas, scipy"):
            first, usual = _time(*command, *arguments, repeats=1), _time(*command, *arguments)
            bare = _time(sys.executable, "-c", f"import {imports}")
            rows.append(
                [f"`{name}`", duration(first), duration(usual), f"`{imports}`: {duration(bare)}", f"{usual / bare:.2f}"]
            )
    table(["Command", "First run after installing", "Later runs", "Bare import", "Ratio"], rows)

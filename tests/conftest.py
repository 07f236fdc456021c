import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from robust_core import cli

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

PUBLIC_DATA = Path(os.environ.get("ROBUST_RANK_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, which are not distributed with the project."""
    if not PUBLIC_DATA.is_dir():
        pytest.skip("needs the public data sets: name their folder in ROBUST_RANK_DATA")
    return PUBLIC_DATA


@pytest.fixture
def run_command(monkeypatch, capsys):
    """Runs `robust-rank` in this process, for its exit code, its output and its errors."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["robust-rank", *map(str, arguments)])
        try:
            cli.main()
        except SystemExit as stop:
            return stop.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return run

import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

PUBLIC_DATA = Path(os.environ.get("ROBUST_RANK_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, which are not distributed with the project."""
    if not PUBLIC_DATA.is_dir():
        pytest.skip("needs the public data sets: name their folder in ROBUST_RANK_DATA")
    return PUBLIC_DATA

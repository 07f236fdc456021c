import pandas as pd
import pytest

import robust_core as rc


@pytest.fixture
def votes():
    """Read results written as 'A>B x3, A=B', each optionally after a voter's name: 'ann: A>B'."""

    def read(text):
        rows = []
        for entry in text.split(", "):
            voter, _, result = entry.rpartition(": ")
            (left, sign, right), _, times = result.partition(" x")
            row = {"left": left, "right": right, "winner": {">": "left", "<": "right", "=": "tie"}[sign]}
            rows += [row | ({"voter": voter} if voter else {})] * int(times or 1)
        return rc.load(pd.DataFrame(rows))

    return read

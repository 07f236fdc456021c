import io

import pytest

from robust_core.reading import load


@pytest.fixture(scope="session")
def read():
    """Load text or bytes as a nameless upload."""

    def read(content, **options):
        return load(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)

    return read


@pytest.fixture(scope="session")
def wins():
    """Comparisons as {(winner, loser): wins}, leaving out zeros."""

    def wins(data):
        rows = list(data.to_frame().itertuples(index=False))
        forward = {(row[0], row[1]): row[2] for row in rows}
        backward = {(row[1], row[0]): 1 - row[2] if data.exact else row[3] for row in rows}
        return {pair: count for pair, count in (forward | backward).items() if count}

    return wins

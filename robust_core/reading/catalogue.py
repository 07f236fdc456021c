"""Public data sets, fetched from their authors' repositories on request. None ships with the project."""

import gzip
import hashlib
import os
import zlib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from robust_core._common.errors import InputError, choose
from robust_core._common.progress import report

HOST = "https://raw.githubusercontent.com"
FOLDER_VARIABLE = "ROBUST_RANK_DATA"
PATIENCE = 20  # seconds of silence from the server


@dataclass(frozen=True)
class DataSet:
    title: str
    description: str
    credit: str
    licence: str
    file_name: str
    origin: str  # repository/commit/path
    sha256: str

    @property
    def url(self) -> str:
        return f"{HOST}/{quote(self.origin)}"


_IRISH = "fleverest/PrefLib-Data/e70f12c3f1ee0dfa6f7974618522df0aa4ce9d91/datasets/00001 - irish"
_PREFLIB = "PrefLib (Mattei and Walsh, ADT 2013); J. O’Neill, OpenSTV"

CATALOGUE = {
    "llmfao": DataSet(
        "Language-model battles (LLMFAO)",
        "8,931 votes by 124 crowd workers on the answers of 59 language models.",
        "Dmitry Ustalov; responses from llmonitor.com",
        "CC BY 4.0",
        "llmfao_crowd.csv",
        "dustalov/llmfao/9e224e94a40129fd6e1e1529b962307e84af40da/crowd-comparisons.csv",
        "106564a4bf06f047a4662979384313c22d9b4ca901e780f9e8419f8e5581adb1",
    ),
    "football": DataSet(
        "International football",
        "49,520 men’s international matches between 337 teams, from 1872 to July 2026.",
        "martj42/international_results",
        "CC0 1.0",
        "international_football.csv",
        "martj42/international_results/65d212aac5deec5157071dcf6e9b05fce0223c84/results.csv",
        "100afa17b2258ffcc0e9ef9612e374c5349e2b9390ec450b72147d4643c42070",
    ),
    "tone_mapping": DataSet(
        "Video tone mapping",
        "1,213 choices by 18 observers between 7 tone-mapping methods, pooled over 5 scenes.",
        "pwcmp; study doi:10.1111/cgf.12235",
        "MIT (the repository’s licence)",
        "tone_mapping.csv",
        "mantiuk/pwcmp/07876b296a22b8e5fc25bef320f8cb26dc752b11/examples/ex3_tmo_cmp_data.csv",
        "8fdd56efc71e5bbe85bc21c88089b9c9c4ee33c63c635eca25323db300260996",
    ),
    "dublin_north": DataSet(
        "Dublin North election, 2002",
        "43,942 ranked ballots on 12 candidates in the Irish general election.",
        _PREFLIB,
        "GPL-3.0 (the repository’s licence)",
        "irish_dublin_north.soi",
        f"{_IRISH}/00001-00000001.soi",
        "2893eaa73ef003d245d7b62a6b521690b8e33e3a35fce61e6d2218c5b24236e3",
    ),
    "meath": DataSet(
        "Meath election, 2002",
        "64,081 ranked ballots on 14 candidates in the Irish general election.",
        _PREFLIB,
        "GPL-3.0 (the repository’s licence)",
        "irish_meath.soi",
        f"{_IRISH}/00001-00000003.soi",
        "4c07ec8222fc749a9d18930d87a66528fb0eca06815b594c833cc7cf36729245",
    ),
}


def fetch(name: str) -> Path:
    """A data set's file, hash checked: from the folder in ROBUST_RANK_DATA, the cache, or its source."""
    entry = choose("data set", name, CATALOGUE)
    return _find_local(entry) or _download(entry)


def _find_local(entry: DataSet) -> Path | None:
    folder = os.environ.get(FOLDER_VARIABLE)
    for suffix in ("", ".gz") if folder else ():
        path = Path(folder or "", entry.file_name + suffix).expanduser()
        if path.is_file():
            try:
                with gzip.open(path) if suffix else path.open("rb") as stream:
                    intact = hashlib.file_digest(stream, "sha256").hexdigest() == entry.sha256
            except OSError, EOFError, zlib.error:
                intact = False
            if not intact:
                raise InputError(f"{path.name} in {FOLDER_VARIABLE} is not the published file. Replace it.", "hash")
            return path
    return None


def _download(entry: DataSet) -> Path:
    import pooch
    import requests

    report(f"Fetching {entry.title}")
    store = pooch.create(
        pooch.os_cache("robust-rank"),
        base_url="",
        registry={entry.file_name: entry.sha256},
        urls={entry.file_name: entry.url},
    )
    by_hand = f"save {entry.url} as {entry.file_name} in a folder named by {FOLDER_VARIABLE}"
    try:
        return Path(store.fetch(entry.file_name, downloader=pooch.HTTPDownloader(timeout=PATIENCE)))
    except requests.RequestException as error:
        refused = isinstance(error, requests.HTTPError)
        cause = "the server refused" if refused else "this computer is offline, or the connection stalled or broke"
        raise InputError(
            f"Could not download {entry.title}: {cause}. Try later, or {by_hand}.", "download", refused=refused
        ) from error
    except ValueError as error:
        raise InputError(
            f"The download of {entry.title} failed its hash check and was discarded. Try again.", "hash"
        ) from error
    except OSError as error:
        raise InputError(f"Could not write to the cache: {error.strerror}. Instead, {by_hand}.", "cache") from error

import gzip
import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from robust_core._common.errors import InputError
from robust_core.reading import catalogue
from robust_core.reading.catalogue import CATALOGUE, fetch

CONTENT = b"winner,loser\nX,Y\n"
PUBLISHED = list(CATALOGUE)


class Host(SimpleHTTPRequestHandler):
    """Serves its folder, once it has shown each of the server's `faults`."""

    def do_GET(self):
        fault = self.server.faults.pop() if self.server.faults else None
        if not fault:
            super().do_GET()
        elif fault == "fails":
            self.send_error(500)
        elif fault != "is silent":
            self.send_response(200)
            if fault != "sends half, of no stated length":
                self.send_header("Content-Length", len(CONTENT))
            self.end_headers()
            self.wfile.write(CONTENT[:9])
        if fault in ("is silent", "stalls"):
            self.rfile.read(1)  # until the client hangs up


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """A local stand-in for the host, with one data set named "small", and an empty cache."""
    (tmp_path / "a b.csv").write_bytes(CONTENT)
    digest = hashlib.sha256(CONTENT).hexdigest()
    entry = replace(CATALOGUE["llmfao"], file_name="small.csv", origin="a b.csv", sha256=digest)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=tmp_path)) as server:
        server.faults = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(catalogue, "HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
        monkeypatch.setitem(CATALOGUE, "small", entry)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("ROBUST_RANK_DATA", raising=False)
        yield server
        server.shutdown()


def test_a_download_is_cached(tmp_path):
    assert fetch("small").read_bytes() == CONTENT
    (tmp_path / "a b.csv").unlink()
    assert fetch("small").read_bytes() == CONTENT


def test_an_altered_download_is_not_kept(tmp_path):
    (tmp_path / "a b.csv").write_bytes(CONTENT + b"Y,X\n")
    with pytest.raises(InputError, match="hash check"):
        fetch("small")
    assert not list((tmp_path / "cache").iterdir())


def test_a_missing_file_is_not_called_offline(tmp_path):
    (tmp_path / "a b.csv").unlink()
    with pytest.raises(InputError, match="server refused"):
        fetch("small")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("fails", "server refused"),
        ("is silent", "stalled or broke"),
        ("stalls", "stalled or broke"),
        ("sends half", "stalled or broke"),
        ("sends half, of no stated length", "hash check"),
    ],
)
def test_a_failed_download_leaves_nothing_and_can_be_tried_again(server, tmp_path, monkeypatch, fault, message):
    server.faults.append(fault)
    with monkeypatch.context() as patch, pytest.raises(InputError, match=message):
        patch.setattr(catalogue, "PATIENCE", 0.2 if fault in ("is silent", "stalls") else 60)
        fetch("small")
    assert not list((tmp_path / "cache").iterdir())
    assert fetch("small").read_bytes() == CONTENT


def test_offline_says_so_and_what_to_do(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(InputError, match=r"offline.*ROBUST_RANK_DATA"):
        fetch("small")


def test_the_named_folder_comes_first_and_is_checked(tmp_path, monkeypatch):
    monkeypatch.setenv("ROBUST_RANK_DATA", str(tmp_path))
    local = tmp_path / "small.csv.gz"
    local.write_bytes(gzip.compress(CONTENT))
    assert fetch("small") == local
    local.write_bytes(gzip.compress(CONTENT[:-2]))
    with pytest.raises(InputError, match="not the published file"):
        fetch("small")


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_hashes_are_those_of_the_public_files(public_data, monkeypatch, name):
    monkeypatch.setenv("ROBUST_RANK_DATA", str(public_data))
    assert fetch(name).parent == public_data

"""The command as a process: redirections, failing writes and signals."""

import os
import shlex
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from robust_core import InputError
from robust_core.cli import files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a POSIX shell and Linux's devices")

COMMAND = [sys.executable, "-c", "from robust_core.cli import main; main()"]
VOTES = "winner,loser\nŁukasz,B\nŁukasz,B\nB,Łukasz\n"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    Path("v.csv").write_text(VOTES)


def shell(line):
    done = subprocess.run(line.replace("RR", shlex.join(COMMAND)), shell=True, capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize(
    "line",
    [
        "RR rank - --report v.csv < v.csv",
        "RR rank '~/v.csv' --report v.csv",
        "RR rank v.csv --report '~/v.csv'",
        "ln -s v.csv link.html; RR rank v.csv --report link.html",
        "ln v.csv link.html; RR rank v.csv --report link.html",
        "cat v.csv | RR rank - --report v.csv",
        "RR rank v.csv >> v.csv",
        "RR rank v.csv --report out > out",
        "RR simulate --data '~/v.csv' --truth v.csv",
        "RR sweep --data v.csv >> v.csv",
        "RR rank v.csv > /dev/full",
        "RR --help > /dev/full",
        "RR rank v.csv >&-",
        "RR rank - <&-",
    ],
)
def test_it_is_refused_in_one_line_and_the_votes_stay(line):
    code, out, err = shell(line)
    assert (code, out, len(err.splitlines())) == (2, "", 1)
    assert Path("v.csv").read_text() == VOTES


def test_a_write_that_fails_half_way_leaves_the_old_file_whole():
    Path("old.html").write_text("the old report")
    code, _, err = shell("ulimit -f 16; RR rank v.csv --report old.html")
    assert (code, err) == (2, "robust-rank: Could not write old.html: File too large.\n")
    assert Path("old.html").read_text() == "the old report"
    assert not list(Path().glob(".robust-rank*"))


def test_an_old_report_is_replaced_even_when_the_votes_are_piped():
    Path("old.html").write_text("the old report")
    assert shell("cat v.csv | RR rank - --report old.html")[0] == 0
    assert "Łukasz" in Path("old.html").read_text()


def test_writing_keeps_a_link_and_its_files_permissions():
    Path("private").touch(0o600)
    Path("link").symlink_to("private")
    files.write(Path("link"), "new")
    assert Path("link").is_symlink() and Path("private").read_text() == "new"
    assert Path("private").stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        files.write(Path("pipe"), "new")
        assert pipe.read() == "new"


def test_a_missing_folder_is_refused_before_any_work():
    with pytest.raises(InputError, match="No such file"):
        files.protect(["v.csv"], Path("no/such/folder.html"))


@pytest.mark.parametrize("line", ["rank v.csv --format csv --method level", "sweep --n 6 --trials 2 --methods level"])
def test_a_plugin_may_import_its_neighbours_and_print(line):
    Path("mine").mkdir()
    Path("mine/beside.py").write_text("def zeros(data):\n    print('noise')\n    return [0] * data.n_items")
    Path("mine/plugin.py").write_text("import beside\nprint('noise')\ndef level(data):\n    return beside.zeros(data)")
    code, out, err = shell(f"RR {line} --plugin mine/plugin.py")
    assert (code, len(out.splitlines())) == (0, 3) and err.count("noise") >= 2


def test_a_plugin_with_unimported_annotations_reaches_the_workers():
    Path("typed.py").write_text("def level(data: Unimported):\n    return [0] * data.n_items")
    code, out, err = shell("RR sweep --n 6 --trials 2 --methods level --plugin typed.py")
    assert (code, len(out.splitlines())) == (0, 3) and "Crashed" not in out + err


def test_names_print_whatever_the_encoding_of_the_output():
    code, out, err = shell("PYTHONIOENCODING=cp1252 RR rank v.csv --audit")
    assert code == 0 and "Łukasz" in out and "Łukasz" in err


@pytest.mark.parametrize(
    ("send", "number", "code"),
    [("killpg", "SIGINT", 130), ("kill", "SIGINT", 130), ("kill", "SIGTERM", -15), ("kill", "SIGKILL", -9)],
)
def test_one_signal_ends_a_sweep_and_its_workers_in_silence(send, number, code):
    Path("slow.py").write_text("import time\ndef forever(data):\n    open('started', 'w').close()\n    time.sleep(900)")
    arguments = [*COMMAND, "sweep", "--plugin", "slow.py", "--methods", "forever"]
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits it ignored
    with subprocess.Popen(
        arguments, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=as_in_a_terminal
    ) as sweep:
        while not Path("started").exists() and sweep.poll() is None:
            time.sleep(0.05)
        getattr(os, send)(sweep.pid, getattr(signal, number))
        err = sweep.communicate(timeout=120)[1]  # the pipe closes only when every worker has ended too
    assert sweep.returncode == code
    assert "Traceback" not in err and "Warning" not in err

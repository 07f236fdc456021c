"""The wheel holds the whole app, and its defaults are safe away from the checkout."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil
from playwright.sync_api import expect

from tests.browser.driver import serve, visit


def test_the_wheel_runs_both_commands_from_another_folder(page, tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", tmp_path / "site"]
    subprocess.run([*install, Path(__file__).parents[2]], check=True)
    command = [sys.executable, tmp_path / "site" / "bin" / "robust-rank"]
    away = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    ranked = subprocess.check_output(
        [*command, "rank", "-", "--report", "a.html"], input=b"winner,loser\nA,B\n", **away
    )
    assert ranked.split(b"\n")[1].split()[:2] == [b"1", b"A"]
    with serve([*command, "app"], **away) as (url, process):
        visit(page, url)
        expect(page.locator(".rr-legend")).to_contain_text("Honest")
        listening = [link for link in psutil.Process(process.pid).net_connections() if link.status == "LISTEN"]
        assert {(link.family, link.laddr.ip) for link in listening} == {(socket.AF_INET, "127.0.0.1")}
        page.goto("about:blank")

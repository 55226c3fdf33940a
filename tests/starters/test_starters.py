"""What the starters do about installing, with a pip that only notes what it is asked."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.starters.helpers import LINUX, MACOS, NEEDED, ROOT, WINDOWS, environment

PYTHON = """#!/bin/sh
case "$*" in
    *"pip install"*) echo "$*" >>"$XDG_DATA_HOME/asked.txt"; sleep "${PIP_SECONDS:-0}"; exit "${PIP_STATUS:-0}" ;;
    *"-m glueckhaus_cam"*) echo "$*" ;;
esac
"""


@pytest.fixture
def download(tmp_path):
    folder = tmp_path / "Glückhaus Cam (1)"
    (folder / ".venv/bin").mkdir(parents=True)
    for name in NEEDED:
        shutil.copy(ROOT / name, folder)
    (folder / ".venv/bin/python").write_text(PYTHON)
    (folder / ".venv/bin/python").chmod(0o755)
    return folder


def start(starter, home, **more):
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])  # noqa: PTH120
    env = environment(home, **{"PATH": path} | more)
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([starter], env=env, cwd="/", encoding="utf-8", **pipes)


def installs(home):
    return (home / "asked.txt").read_text().splitlines()


@pytest.mark.parametrize("name", [LINUX, MACOS])
def test_a_starter_installs_once_without_compiling_and_again_when_its_folder_has_moved(download, tmp_path, name):
    for _ in range(2):
        assert start(download / name, tmp_path).communicate()[0] == "-P -m glueckhaus_cam start\n"
    (install,) = installs(tmp_path)
    assert "--prefer-binary" in install and install.endswith(str(download))
    moved = download.rename(tmp_path / "Documents")
    start(moved / name, tmp_path).communicate()
    assert installs(tmp_path)[1].endswith(str(moved))


def test_a_second_double_click_waits_for_the_first_install(download, tmp_path):
    both = [start(download / LINUX, tmp_path, PIP_SECONDS="1") for _ in range(2)]
    assert ["start" in each.communicate()[0] for each in both] == [True, True]
    assert len(installs(tmp_path)) == 1


def test_an_install_that_failed_names_the_cure_and_is_tried_again(download, tmp_path):
    failed = start(download / LINUX, tmp_path, PIP_STATUS="1")
    assert "Check the internet" in failed.communicate()[1] and failed.returncode == 2
    assert "start" in start(download / LINUX, tmp_path).communicate()[0]
    assert len(installs(tmp_path)) == 2


def test_with_no_python_it_says_where_to_get_one(download, tmp_path):
    for tool in ("sh", "dirname", "uname"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    missing = start(download / LINUX, tmp_path, PATH=str(tmp_path))
    assert "python.org" in missing.communicate()[1] and missing.returncode == 2


def test_a_file_manager_s_start_opens_a_window_to_show_the_progress(download, tmp_path):
    (tmp_path / "ptyxis").write_text('#!/bin/sh\necho "window $*"\n')
    (tmp_path / "ptyxis").chmod(0o755)
    started = start(download / LINUX, tmp_path, DISPLAY=":9", PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert started.communicate()[0] == f"window -- sh {download / LINUX}\n"


def test_the_windows_starter_is_written_as_cmd_reads_it():
    text = (ROOT / WINDOWS).read_bytes()
    assert text.isascii() and text.count(b"\n") == text.count(b"\r\n")

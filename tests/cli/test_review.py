import json
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest

from glueckhaus_cam.logbook import Logbook
from tests.logbook.helpers import contents, roll, run

SAMPLE = Path(__file__).parents[1] / "samples" / "backup-1.zip"


@pytest.fixture
def backup(tmp_path):
    (tmp_path / "fair.zip").write_bytes(SAMPLE.read_bytes())
    return tmp_path / "fair.zip"


@contextmanager
def reviewing(*arguments):
    """Yields a function that asks the log's pages, signed in by the printed address alone."""
    command = [sys.executable, "-m", "glueckhaus_cam", "review", *arguments, "--port", "0", "--no-browser", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            address = json.loads(process.stdout.readline())["address"]
            assert address.startswith("http://127.0.0.1:")
            browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
            with browser.open(address) as first_page:
                log = first_page.url

            def ask(path, form=None):
                with browser.open(log + path, form) as answer:
                    return answer.read().decode()

            yield ask
        finally:
            process.terminate()
    assert process.returncode == 0


def test_a_backup_is_marked_at_home_and_the_marks_are_found_again(backup):
    with reviewing(backup) as ask:
        ask("rolls/2", b"verdict=misread&die1=6&die2=6")
    with reviewing(backup) as ask:
        assert "misread,6+6" in ask("events/1.csv")
    assert backup.read_bytes() == SAMPLE.read_bytes()
    assert sorted(path.name for path in backup.parent.iterdir()) == ["fair-review", "fair.zip"]


def test_another_log_is_never_overwritten(backup, tmp_path):
    with Logbook(tmp_path / "table") as log:
        roll(log)
    before = contents(tmp_path / "table")
    result = run("review", backup, "--data", tmp_path / "table", "--no-browser")
    assert (result.returncode, "another log" in result.stderr, contents(tmp_path / "table")) == (2, True, before)


def test_a_file_that_is_no_backup_leaves_no_folder(backup):
    backup.write_text("a letter")
    result = run("review", backup, "--no-browser")
    assert (result.returncode, result.stderr.count("\n"), list(backup.parent.iterdir())) == (2, 1, [backup])


def test_no_restore_runs_in_a_folder_that_is_open_for_review(backup, tmp_path):
    with Logbook(table := tmp_path / "table") as log:
        roll(log)
    with reviewing(table):
        result = run("restore", backup, "--data", table)
    assert (result.returncode, "open for review" in result.stderr) == (2, True)
    assert sorted(contents(table)) == [".lock", "log.sqlite"]

"""The real `play` on a card that is full, damaged or from the future."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from glueckhaus_cam.logbook import LOW_DISK_BYTES, Archive, Selection
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table.commands import StartGame
from tests.app.helpers import COMMAND, PATIENCE_SECONDS, events, run
from tests.table.helpers import open_table

ROLLS = 30
PICTURE = bytes(200_000)
PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]
ON_A_SMALL_CARD = """
    size=$1 data=$2; shift 2
    mkdir card && mount -t tmpfs -o size="$size" card card && cp -a "$data/." card || exit 99
    "$@" --data card; status=$?
    cp -a card after; exit $status
"""
CLOCK_THAT_FALLS = """
import itertools, time
time.time = itertools.count(1_000_000_000, -3600).__next__
from glueckhaus_cam.cli.main import main
main()
"""
PLAY = ["play", "--rolls", "-", "--simulate", "--no-web", "--json"]


@pytest.fixture
def played(tmp_path):
    with open_table(tmp_path / "data", StartGame(["Lions", "Dragons"], changes={"coins": 500})) as bench:
        for number in range(ROLLS):
            bench.throw(number % 5 + 1, 4, picture=PICTURE)
        return bench


def play(data, rolls="2 2"):
    return run(*PLAY, "--data", data, typed=rolls)


def play_on_card(data, size, rolls):
    """On a real file system of that many bytes, which only this one command sees."""
    probe = [*PRIVATE_MOUNTS, "mount", "-t", "tmpfs", "card", data]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs a private mount, as Linux allows")
    command = [*PRIVATE_MOUNTS, "sh", "-c", ON_A_SMALL_CARD, "sh", str(size), data, *COMMAND, *PLAY]
    done = subprocess.run(
        command, input=rolls, cwd=data.parent, capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS
    )
    return done, data.with_name("after")


def ids(data):
    return [roll.id for roll in Archive(data).rolls(Selection())]


def pictures(data):
    return sorted(int(path.stem) for path in data.glob("pictures/*/*.jpg"))


def problems(output):
    return {line["part"]: line["problem"] for line in events(output, "health") if line["problem"]}


def test_a_filling_card_keeps_every_picture_and_warns(played):
    done, card = play_on_card(played.data, LOW_DISK_BYTES + (ROLLS - 3) * len(PICTURE), "2 2")
    assert (done.returncode, len(ids(card))) == (0, ROLLS + 1) and "without pictures" in problems(done.stdout)["log"]
    assert pictures(card) == pictures(played.data)


def test_a_full_card_announces_no_roll_that_it_cannot_store_and_names_the_cause(played):
    shutil.rmtree(played.data / "pictures")
    done, card = play_on_card(played.data, 600_000, "2 2\n" * 2000)
    announced = [roll["id"] for roll in events(done.stdout, "roll")]
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "disk is full" in done.stderr
    assert announced and ids(card) == ids(played.data) + announced
    assert play(card).returncode == 0


def test_a_damaged_log_and_empty_files_are_set_aside_and_the_game_goes_on(played):
    log = played.data / "log.sqlite"
    log.write_bytes(damaged := b"\xa5" * 4096 + log.read_bytes()[4096:])
    for name in ("settings.toml", "calibration.json"):
        (played.data / name).write_bytes(b"")
    done = play(played.data)
    [resumed], [roll], told = events(done.stdout, "resume"), events(done.stdout, "roll"), problems(done.stdout)
    assert (done.returncode, len(ids(played.data)), roll["player"]) == (0, ROLLS + 1, played.state["turn"])
    assert (resumed["board"], resumed["purses"]) == (played.state["board"], played.state["purses"])
    for part, name, content in (
        ("log", "log.sqlite", damaged),
        ("settings", "settings.toml", b""),
        ("calibration", "calibration.json", b""),
    ):
        assert f"{name}.damaged-1" in told[part] and (played.data / f"{name}.damaged-1").read_bytes() == content


def test_what_was_mended_at_the_start_is_said_aloud(tmp_path):
    (tmp_path / "log.sqlite").write_bytes(b"not a database")
    with open_table(tmp_path) as bench:
        bench.wait(5)
    assert Line.LOG_WARNING in bench.said


@pytest.mark.parametrize("name", ["log.sqlite", "settings.toml", "calibration.json"])
def test_data_from_a_newer_version_is_refused_untouched(played, name):
    path, before = played.data / name, ids(played.data)
    sound = path.read_bytes() if path.exists() else b""
    if name == "log.sqlite":
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA user_version = 99")
    else:
        path.write_text("version = 99\n" if name == "settings.toml" else '{"version": 99}')
    newer = path.read_bytes()
    done = play(played.data)
    assert (done.returncode, done.stderr.count("\n"), path.read_bytes()) == (2, 1, newer) and "newer" in done.stderr
    path.write_bytes(sound)
    assert ids(played.data) == before


@pytest.mark.skipif(os.name != "posix", reason="only a machine with a boot clock can lack a real one")
def test_a_clock_that_jumps_back_does_not_reorder_the_log(played):
    command = [sys.executable, "-c", CLOCK_THAT_FALLS, *PLAY, "--data", played.data]
    subprocess.run(command, input=b"1 2\n1 3\n1 4\n", capture_output=True, check=True, timeout=PATIENCE_SECONDS)
    rolls = list(map(json.loads, run("log", "--data", played.data, "--format", "json").stdout.splitlines()))
    assert [roll["faces"] for roll in rolls[ROLLS:]] == [[1, 2], [1, 3], [1, 4]]
    assert [roll["id"] for roll in rolls] == sorted(roll["id"] for roll in rolls)
    assert rolls[-1]["time"] < rolls[0]["time"]

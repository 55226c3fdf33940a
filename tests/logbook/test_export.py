import csv
import io
import json
import shutil
from pathlib import Path

import pytest

from glueckhaus_cam.logbook import GivenDice, Logbook, export
from tests.logbook.helpers import correct, roll, rolls_in, run, throw

SAMPLE = Path(__file__).parents[1] / "samples" / "log-1.sqlite"


@pytest.fixture
def played(data, log):
    log.record_start({}, "classroom")
    player = log.player_id("Löwen")
    correct(log, throw(log, (1, 2), player=player), (1, 5), player)
    log.record_undo(roll(log, (6, 6), player=player), {})
    log.record_ignored(GivenDice((2, 2), "camera"))
    log.record_unsure(GivenDice((3,), "camera"), "missing")
    roll(log, (3, 4), player=player)
    return data


def test_log_prints_the_rolls_that_stand_while_the_table_holds_the_log(played):
    lines = [json.loads(line) for line in run("log", "--data", played, "--format", "json").stdout.splitlines()]
    assert [(line["player"], line["faces"], line["total"], line["action"]) for line in lines] == [
        ("Löwen", [1, 5], 6, "pay"),
        ("Löwen", [3, 4], 7, "pay"),
    ]


def test_all_adds_undone_and_ignored_rolls(played):
    output = run("log", "--data", played, "--format", "CSV", "--all").stdout
    assert output.startswith("\ufeffid,")
    assert [row["status"] for row in csv.DictReader(io.StringIO(output))] == ["stands", "undone", "ignored", "stands"]


def test_the_table_shows_corrections_and_uncertain_times(played):
    heading, first, _, footnote = "".join(export.table_lines(rolls_in(played))).splitlines()
    assert first.index("Löwen") == heading.index("Player")
    assert first.endswith("corrected from 1+2")
    assert footnote.startswith("? marks")


def test_an_unused_folder_has_no_rolls_and_stays_empty(tmp_path):
    assert run("log", "--data", tmp_path).stdout == "No rolls yet.\n"
    assert list(tmp_path.iterdir()) == []


def test_a_missing_folder_is_named(tmp_path):
    result = run("log", "--data", tmp_path / "typo")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "typo" in result.stderr


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("\t@SUM(A1)", "' @SUM(A1)"),
        ("-2", "'-2"),
        ("a;=1+1", "a;'=1+1"),
        ('Ann "the Red", of York', 'Ann "the Red", of York'),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(data, log, name, cell):
    roll(log, player=log.player_id(name), say=name)
    [row] = csv.DictReader(export.csv_lines(rolls_in(data)))
    assert (row["player"], row["say"], row["die1"], row["die2"]) == (cell, cell, "3", "4")


@pytest.mark.parametrize("count", [0, 2])
def test_the_json_download_is_one_array(played, count):
    assert len(json.loads("".join(export.json_array(rolls_in(played)[:count])))) == count


def test_a_log_of_version_1_opens_and_plays_on(tmp_path):
    shutil.copy(SAMPLE, tmp_path / "log.sqlite")
    with Logbook(tmp_path) as log:
        assert (log.warnings(), log.state()["board"]) == ([], {"7": 3})
        roll(log, (5, 5))
    assert [(found.player, found.faces) for found in rolls_in(tmp_path)] == [
        ("Lions", (4, 5)),
        ("Dragons", (3, 4)),
        ("Lions", (3, 6)),
        (None, (5, 5)),
    ]

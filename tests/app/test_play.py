import json
import os
import socket
import subprocess
import sys
import tempfile
import urllib.request

import pytest

from glueckhaus_cam.app.lock import data_lock
from glueckhaus_cam.cli.main import main
from glueckhaus_cam.logbook import Logbook
from glueckhaus_cam.table.commands import Correct, Pause, StartGame, Undo
from tests.app.helpers import COMMAND, PATIENCE_SECONDS, events, run, started
from tests.table.helpers import open_table

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs terminals, signals and sockets of POSIX")


@pytest.fixture
def play(tmp_path, monkeypatch, capsys):
    """Runs `play` in this process, and returns its exit status, output and complaint."""

    def play(*arguments, rolls="", data=tmp_path / "data"):
        (tmp_path / "rolls.txt").write_text(rolls)
        typed = [] if {"--rolls", "--source"} & set(arguments) else ["--rolls", tmp_path / "rolls.txt"]
        no_web = [] if "--port" in arguments else ["--no-web"]
        words = ["play", "--data", data, "--simulate", *no_web, *typed, *arguments]
        monkeypatch.setattr(sys, "argv", ["glueckhaus-cam", *map(str, words)])
        with pytest.raises(SystemExit) as ending:
            main()
        return (ending.value.code or 0, *capsys.readouterr())

    return play


def stored(data):
    with Logbook(data) as logbook:
        return logbook.state()


def local_pages(data):
    (data / "settings.toml").write_text('[web]\nhost = "127.0.0.1"\n')


def test_each_typed_roll_gives_one_line_with_the_documented_fields(play):
    status, output, _ = play("--players", "A,B", "--json", rolls="4,5\n3+4\n")
    _, roll = events(output, "roll")
    assert status == 0 and roll.pop("say").startswith("Seven, the wedding!") and isinstance(roll.pop("id"), int)
    assert roll == {
        "event": "roll",
        "player": "B",
        "faces": [3, 4],
        "total": 7,
        "action": "pay",
        "coins": 1,
        "lit": [7],
        "board": {"7": 3, "9": 1},
        "purses": {"A": 8, "B": 8},
    }


def test_with_nothing_set_it_is_walk_up_play_and_says_that_it_is_simulated(play):
    _, output, _ = play("--json", rolls="3 4")
    [roll] = events(output, "roll")
    assert (roll["player"], roll["purses"], roll["board"]) == (None, None, {"7": 1})
    assert "Simulated" in events(output, "note")[0]["text"]


def test_a_game_ends_and_the_next_run_plays_on_with_the_same_players_and_coins(play):
    _, output, _ = play("--players", "A,B", "--rules", "handout", "--coins", 1, "--json", rolls="2 2\n3 4")
    assert json.loads(output.splitlines()[-1]) == {"event": "end", "winners": ["A"]}
    [roll] = events(play("--json", rolls="2 2")[1], "roll")
    assert (roll["player"], roll["purses"]) == ("A", {"A": 1, "B": 1})


def test_typed_rolls_do_not_wait_for_a_pause_left_from_the_last_run(play, tmp_path):
    with open_table(tmp_path / "data") as bench:
        bench.do(Pause(True))
    assert len(events(play("--json", rolls="3 4")[1], "roll")) == 1


def test_the_journal_gets_no_names(play, tmp_path, monkeypatch):
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "nobody-listens"))
    _, output, _ = play("--players", "Emma,Noah", "--coins", 2, rolls="4 5")
    assert "roll: 4 + 5. Board: 2 on 7, 1 on 9." in output and "Emma" not in output and "Noah" not in output


def test_a_person_reads_the_cue_the_board_and_the_purses(play):
    _, output, _ = play("--players", "A,B", rolls="4 5")
    assert output.endswith(
        "A threw 4 + 5. Nine. Put a coin on nine. Next to throw: B.\n    Board: 2 on 7, 1 on 9. Purses: A 8, B 9.\n"
    )


def test_the_logs_own_export_plays_again(play, tmp_path):
    with open_table(tmp_path / "old", StartGame(["=1+1", 'B, "the 2nd"'])) as bench:
        bench.enter((3, 4), (6, 6))
        bench.do(Undo())
        bench.throw(1, 2)
        bench.throw(5, 5, after=1)
        bench.do(Correct((1, 5)))
    (tmp_path / "log.csv").write_text(run("log", "--data", bench.data, "--format", "csv", "--all").stdout, "utf-8")
    _, output, _ = play("--rolls", tmp_path / "log.csv", "--json")
    assert [roll["faces"] for roll in events(output, "roll")] == [[3, 4], [1, 5]]


@pytest.mark.parametrize(
    ("arguments", "rolls", "cause"),
    [
        (("--players", "C,D"), "3 4\n9 1", "Line 2 of"),
        (("--players", "C,D", "--rules", "poker"), "", "classroom, open-table, handout"),
        (("--players", "C"), "", "One player"),
        (("--players", "C,c"), "", "twice"),
        (("--players", "C,,D"), "", "empty"),
        (("--players", "C,D", "--coins", 1), "", "at least 2 coins"),
        (("--players", "C,D", "--coins", 0), "", "1<=x<=999"),
        (("--rules", "handout"), "", "needs players"),
        (("--players", "C,D", "--rolls", "nowhere.txt"), "", "Cannot read nowhere.txt"),
        (("--players", "C,D", "--source", "nowhere.mp4"), "", "no video file"),
        (("--players", "C,D", "--source", __file__), "", "video"),
        (("--source", "demo", "--rolls", "-"), "", "Leave out"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(play, tmp_path, arguments, rolls, cause):
    with open_table(tmp_path / "data", StartGame(["A", "B"])) as bench:
        bench.enter((3, 4))
    before = stored(bench.data)
    status, _, complaint = play(*arguments, rolls=rolls)
    assert (status, complaint.count("\n"), stored(bench.data)) == (2, 1, before)
    assert cause in complaint


def test_a_data_folder_that_cannot_be_written_is_named(play, tmp_path):
    status, _, complaint = play(data=tmp_path / "rolls.txt" / "data")
    assert status == 2 and "Cannot write to the data folder" in complaint and "--data" in complaint


def test_a_second_play_on_the_same_data_is_refused(play, tmp_path):
    with data_lock(tmp_path / "data"):
        status, _, complaint = play(rolls="3 4")
    assert status == 2 and "already using" in complaint
    assert play(rolls="3 4")[0] == 0


def test_a_busy_port_is_named_before_the_open_game_is_given_up(play, tmp_path):
    local_pages(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as busy:
        status, _, complaint = play("--players", "A,B", "--port", busy.getsockname()[1], data=tmp_path)
    assert (status, stored(tmp_path)) == (2, None) and "another program uses it" in complaint


def test_an_empty_settings_file_is_set_aside_and_the_table_plays(play, tmp_path):
    (tmp_path / "settings.toml").touch()
    status, output, _ = play(rolls="3 4", data=tmp_path)
    assert status == 0 and "settings.toml.damaged-1" in output and "Put a coin on seven" in output


def test_a_roll_that_was_announced_survives_a_kill(play, tmp_path):
    with started("play", "--rolls", "-", "--players", "A,B", "--data", tmp_path, "--simulate", "--no-web") as table:
        table.type("4 5\n")
        table.wait_for("roll")
    [roll] = events(play("--json", rolls="4 5", data=tmp_path)[1], "roll")
    assert (roll["player"], roll["action"], roll["purses"]) == ("B", "take", {"A": 8, "B": 10})


@posix_only
def test_at_a_terminal_a_bad_line_is_asked_for_again_and_the_board_is_drawn(tmp_path):
    keyboard, terminal = os.openpty()
    command = [*COMMAND, "play", "--rolls", "-", "--players", "A,B", "--data", tmp_path, "--simulate", "--no-web"]
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        os.write(keyboard, b"9 1\n6 6\nundo\n4 5\nquit\n")
        screen = read_to_the_end(keyboard)
    assert process.returncode == 0
    assert screen.index("no face 9") < screen.index("That roll is undone") < screen.index("> 9 o")
    assert "B                        9  throws next" in screen


def read_to_the_end(keyboard):
    chunks = []
    with os.fdopen(keyboard, "rb", buffering=0) as screen:
        try:
            while chunk := screen.read(4096):
                chunks.append(chunk)
        except OSError:  # How Linux says that the other side has closed.
            pass
    return b"".join(chunks).decode()


@posix_only
def test_a_service_with_no_camera_is_ready_feeds_the_watchdog_serves_pages_and_stops_cleanly(tmp_path):
    local_pages(tmp_path)
    with tempfile.TemporaryDirectory() as short, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"{short}/notify")
        systemd.settimeout(PATIENCE_SECONDS)
        service = os.environ | {"NOTIFY_SOCKET": f"{short}/notify", "WATCHDOG_USEC": "30000000"}
        with started("play", "--source", "usb:99", "--data", tmp_path, "--port", 0, "--simulate", env=service) as table:
            pages = table.wait_for("pages")
            assert [systemd.recv(100).split()[0] for _ in range(2)] == [b"READY=1", b"WATCHDOG=1"]
            while table.wait_for("health")["part"] != "camera":
                pass
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with opener.open(f"http://127.0.0.1:{pages['port']}/api/state", timeout=PATIENCE_SECONDS) as answer:
                state = json.load(answer)
            assert (state["board"], state["purses"], pages["pin"]) == ({}, None, None) and state["needs_staff"]
            table.process.terminate()
            assert (table.process.wait(PATIENCE_SECONDS), table.process.stderr.read()) == (0, "")

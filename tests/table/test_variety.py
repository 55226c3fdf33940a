"""The table's words in play: varied, in the group's own wording, and in German."""

import itertools
import random

from glueckhaus_cam.settings import Settings, VoiceSettings
from glueckhaus_cam.speech import editing
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.recorded import Recordings
from glueckhaus_cam.speech.wording import Wording
from glueckhaus_cam.table.commands import StartGame
from tests.speech.helpers import shipped
from tests.table.helpers import open_table

GERMAN = Settings(voice=VoiceSettings(language="de"))


def test_no_call_is_shown_or_heard_twice_running_at_any_pace(tmp_path):
    editing.reword(tmp_path, Wording(), "play.wedding", ["Seven, one!", "Seven, two!", "Seven, three!"])
    chance = random.Random(0)
    with open_table(tmp_path) as bench:
        for _ in range(40):
            bench.throw(3, 4, after=chance.choice([4, 4, 20]))
    shown = [line["say"].split("!")[0] for line in bench.lines if line["event"] == "roll"]
    heard = [words.split("!")[0] for words in bench.said if words.startswith("Seven,")]
    for calls in (shown, heard):
        assert len(set(calls)) == 3 and all(one != other for one, other in itertools.pairwise(calls))


def test_in_a_busy_queue_a_story_is_heard_now_and_then_after_the_instruction(tmp_path):
    with open_table(tmp_path) as bench:
        for _ in range(60):
            bench.throw(3, 4, after=5)
    assert bench.said.count("Put a coin on seven. It is a gift for the wedding.") == 2


def test_with_purses_the_king_and_the_pig_say_how_much_was_won(tmp_path):
    with open_table(tmp_path, StartGame(["Lions", "Dragons"])) as bench:
        assert "except on seven. That makes one coin." in bench.enter((4, 5), (1, 1))["say"]
        assert "Take every coin. That makes two coins." in bench.enter((6, 6))["say"]


def test_a_german_table_says_german_and_keeps_the_other_fields(tmp_path):
    with open_table(tmp_path, settings=GERMAN) as bench:
        roll = bench.enter((4, 5))
        assert (roll["say"], roll["action"]) == ("Neun. Leg eine Münze auf die Neun.", "pay")
        bench.choose("Kurzes Spiel.", "Zwei Teams.")
        assert (list(bench.state["purses"]), bench.said[-1].endswith("Jetzt dran: Löwen.")) == (
            ["Löwen", "Drachen"],
            True,
        )
    with open_table(tmp_path) as bench:
        assert "Next to throw: Löwen." in bench.said[-1]


def test_a_throw_waits_for_a_slow_herald_and_staff_hear_of_a_damaged_recording(tmp_path):
    Recordings(tmp_path, "en").save("Put a coin on nine.", shipped("Put a coin on nine.").repeat(4))
    with open_table(tmp_path) as bench:
        bench.throw(4, 5)
        bench.devices.speaker.speaking = True
        bench.throw(4, 5, after=5)
        assert len(bench.logged()) == 1
        bench.wait(3)
        bench.devices.speaker.speaking = False
        next(tmp_path.rglob("*.flac")).write_bytes(b"")
        bench.throw(4, 5)
        bench.wait(5)
        assert (len(bench.logged()), bench.said[-1]) == (3, Line.VOICE_DAMAGED)
        assert "recording is damaged" in bench.state["health"]["voice"]

import itertools

import pytest

from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.rules.house import house_rules
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.script import script
from glueckhaus_cam.speech.wording import Wording
from glueckhaus_cam.table import cues
from glueckhaus_cam.table.commands import NewGame
from tests.rules.helpers import A, B, C, faces_of, game_of, walk_up
from tests.table.helpers import open_table

NAMES = {A: "Lions", B: "Dragons", C: "Owls"}


def said(game, total, teaching=False):
    game, ruling = game.roll(faces_of(total))
    return cues.for_roll(ruling, game, NAMES, cues.call_for(ruling), story=False, teaching=teaching).text(Wording())


@pytest.mark.parametrize(
    ("game", "total", "text"),
    [
        (walk_up(), 7, "Seven, the wedding! Put a coin on seven."),
        (walk_up(), 4, "Four. Pass the dice."),
        (walk_up(), 12, "Twelve, the King! Take every coin."),
        (walk_up(), 2, "Two, the Lucky Pig! Take every coin, except on seven."),
        (game_of(5, 5), 12, "Twelve, the King! But there is nothing to take. Next to throw: Dragons."),
        (game_of(5, 5, four="again"), 4, "Four. Throw again."),
        (game_of(1, 5, 5), 3, "Three. Put a coin on three. Out of coins: Lions. Next to throw: Dragons."),
        (game_of(1, 5), 3, "Three. Put a coin on three. Out of coins: Lions. The game is over. The winner: Dragons."),
    ],
)
def test_a_ruling_is_said_in_few_words(game, total, text):
    assert said(game, total) == text


def test_the_teaching_voice_is_true_whatever_lies_on_the_board():
    text = "Nine. Take the coin on nine, or leave one if it is empty."
    assert said(walk_up(), 9, teaching=True) == said(walk_up({9: 1}), 9, teaching=True) == text


def test_a_story_is_told_once_a_game(tmp_path):
    with open_table(tmp_path) as bench:
        told = [Line.KING_STORY in bench.enter((6, 6))["say"] for _ in range(2)]
        bench.do(NewGame())
        assert [*told, Line.KING_STORY in bench.enter((6, 6))["say"]] == [True, False, True]


@pytest.mark.parametrize("four", ["nothing", "again", "house", "square"])
def test_with_team_names_every_phrase_has_a_clip(four):
    start = Game.start(
        house_rules("classroom", {"four": four, "coins": 3, "ante": 2, "ante_after_king": True}), [A, B, C]
    )
    spoken = set(cues.for_start(start, NAMES).phrases)
    for first, second, teaching in itertools.product(range(2, 13), range(2, 13), (False, True)):
        before, _ = start.roll(faces_of(first))
        if not before.over:
            game, ruling = before.roll(faces_of(second))
            call = cues.call_for(ruling)
            spoken |= {*cues.for_roll(ruling, game, NAMES, call, True, teaching).phrases}
            spoken |= {*cues.for_roll(ruling, game, NAMES, call, True, teaching, before, brief=True).phrases}
            spoken |= {*cues.for_return(game, NAMES, has_buttons=True).phrases}
            spoken |= {*cues.for_undo("roll", game, before, NAMES, paused=False).phrases}
    assert set(Wording().parts(spoken)) <= set(script(Wording()))


def test_no_phrase_speaks_of_betting():
    words = {word.strip(".,!?:") for phrase in script(Wording()) for word in phrase.lower().split()}
    assert not words & {"bet", "bets", "wager", "stake", "gamble", "ante", "jackpot", "money"}

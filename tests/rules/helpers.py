from dataclasses import replace

from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.rules.house import house_rules

A, B, C, D = 1, 2, 3, 4


def walk_up(board=None, **changes):
    return Game.start(house_rules("walk-up", changes)).with_squares(board or {})


def game_of(*purses, rules="classroom", board=None, **changes):
    """A game in which players A, B, C... hold these purses, and A throws."""
    players = range(1, len(purses) + 1)
    game = Game.start(house_rules(rules, changes), players)
    return replace(game.with_purses(dict(zip(players, purses, strict=True))), board=board or {})


def after(game, *totals):
    for total in totals:
        game, _ = game.roll(faces_of(total))
    return game


def faces_of(total):
    return total // 2, total - total // 2

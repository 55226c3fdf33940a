from random import Random

from glueckhaus_cam.boardgames import start
from glueckhaus_cam.boardgames.position import Position

ALL_PLACED = 18  # An even turn after Morris's placing, so it serves every game.
VARIANTS = [
    ("morris", {}),
    ("morris", {"flying": True}),
    ("alquerque", {}),
    ("alquerque", {"compulsory_captures": True}),
    ("fox-and-geese", {}),
    ("fox-and-geese", {"diagonals": False, "free_start": True}),
]


def set_up(name, first, second, turn=ALL_PLACED, **options):
    """A position from the points of the first and the second side. The first moves on even turns."""
    game = start(name, **options).game
    men = [game.board.named(first), game.board.named(second)]
    return Position(game, men[turn % 2], men[1 - turn % 2], turn)


def names(moves):
    return {move.name for move in moves}


def random_game(name, options, seed):
    """Each position of a game of random moves and huffs, with the step that follows it."""
    position, chance = start(name, **options), Random(seed)
    while not position.outcome():
        move = chance.choice(position.moves() + position.huffs())
        yield position, move
        position = position.after(move)

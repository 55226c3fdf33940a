"""Nine Men's Morris, Alquerque and Fox and Geese: rules and a computer player, with no I/O."""

from glueckhaus_cam.boardgames.alquerque import Alquerque
from glueckhaus_cam.boardgames.fox_and_geese import FoxAndGeese
from glueckhaus_cam.boardgames.game import BoardGame
from glueckhaus_cam.boardgames.morris import Morris
from glueckhaus_cam.boardgames.position import Position
from glueckhaus_cam.errors import BadInputError

__all__ = ["GAMES", "start"]

GAMES: dict[str, type[BoardGame]] = {game.name: game for game in (Morris, Alquerque, FoxAndGeese)}


def start(name: str, /, **options: bool) -> Position:
    """The first position of a game, under the handout's rules unless `options` change them."""
    if name not in GAMES:
        raise BadInputError(f"There is no board game {name!r}. Choose one of: {', '.join(GAMES)}.")
    known = GAMES[name].options
    for option, value in options.items():
        if option not in known:
            raise BadInputError(f"{GAMES[name].title} has no option {option!r}. Choose from: {', '.join(known)}.")
        if not isinstance(value, bool):
            raise BadInputError(f"The option {option} is a yes or no. Give true or false.")
    game = GAMES[name](**options)
    return Position(game, *game.opening())

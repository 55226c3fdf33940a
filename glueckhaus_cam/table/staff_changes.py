"""What staff change between rolls: each command as the game after it, the name of the step, and its words."""

from typing import NamedTuple

from glueckhaus_cam.rules import changes
from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.speech.phrase import Phrase
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.table import commands, cues
from glueckhaus_cam.table.stored_game import StoredGame


class Change(NamedTuple):
    what: str
    game: Game
    words: tuple[Phrase, ...] = ()


def change_for(command: commands.Command, stored: StoredGame) -> Change:
    game, player = stored.game, stored.player
    match command:
        case commands.EndGame():
            return Change("end", game.end())
        case commands.Join(name):
            game = changes.join(game, newcomer := stored.newcomer(name))
            return Change("join", game, tuple(cues.welcome(game, newcomer, stored.logbook.names([newcomer]))))
        case commands.Leave(name):
            return Change("leave", changes.leave(game, player(name)), (Line.FAREWELL(name=stored.names[player(name)]),))
        case commands.Reseat(names):
            return Change("reseat", changes.reseat(game, [player(name) for name in names]))
        case commands.GiveTurn(name):
            return Change("turn", changes.give_turn(game, player(name)))
        case commands.Lend(lender, borrower, coins, gift):
            game = changes.lend(game, player(lender), player(borrower), coins, gift)
            return Change("gift" if gift else "loan", game, (Line.COINS_GO_TO(name=stored.names[player(borrower)]),))
        case commands.SetCoins(board, purses, house):
            by_player = {player(name): purse for name, purse in purses.items()}
            return Change("set-board", changes.set_coins(game, board, by_player, house), (Line.COINS_SET,))
    raise TypeError(f"not a command: {command!r}")

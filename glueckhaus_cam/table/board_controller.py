"""Acts on the coins that the camera sees: reminds, and makes the game agree with the wooden board."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from glueckhaus_cam.camera.messages import BoardSighting
from glueckhaus_cam.rules.board import Action
from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.rules.slips import Slip
from glueckhaus_cam.speech.board_phrases import BoardLine
from glueckhaus_cam.speech.phrase import Phrase
from glueckhaus_cam.table import events
from glueckhaus_cam.table.announcer import Announcer, Topic
from glueckhaus_cam.table.cues import Cue, CueKind, Glow, Names, should_have
from glueckhaus_cam.table.stored_game import StoredGame
from glueckhaus_cam.table.wooden_board import WoodenBoard

TYPING_SECONDS = 10.0  # A roll may be entered by hand this long after the throw, and its coin may have moved already.
MOST_NAMED = 3  # Squares in one reminder. All are lit.
OUT_OF_SIGHT = "The camera cannot see the board, so the table keeps count itself. Uncover it, or run setup again."


@dataclass(frozen=True)
class BoardState:
    """What the pages and lights show of the wooden board."""

    seen: Mapping[int, int | None]  # None: that square cannot be seen now.
    done: bool  # The coins have moved as they should.
    slip: Slip | None  # The one that staff can undo.

    def as_json(self, names: Names) -> events.Json:
        slip = self.slip and {
            "squares": {str(square): {"counted": had, "seen": has} for square, (had, has) in self.slip.squares.items()},
            "player": None if self.slip.player is None else names[self.slip.player],
            "coins": self.slip.coins,
        }
        return {"seen": {str(square): coins for square, coins in self.seen.items()}, "done": self.done, "slip": slip}


class BoardController:
    """Until the camera reports a board, it does nothing."""

    def __init__(self, stored: StoredGame, announcer: Announcer, report: Callable[[events.TableEvent], None]) -> None:
        self._stored, self._announcer, self._report = stored, announcer, report
        self._wood = WoodenBoard()
        self._tidying = False  # After an undo or a new game, the wood was seen wrong.
        self._rolled = False  # The latest change was a roll.

    @property
    def state(self) -> BoardState | None:
        wood, slip = self._wood, self._stored.last_slip
        seen = {square: wood.seen.get(square) for square in wood.squares}
        return BoardState(seen, wood.moves_made, slip) if seen or slip else None

    @property
    def problem(self) -> str | None:
        return OUT_OF_SIGHT if self._wood.out_of_sight else None

    def see(self, seen: BoardSighting, live: bool) -> None:
        """A video file runs ahead of the voice, so there a remark waits only for a question or the menu."""
        wood, game, topic = self._wood, self._stored.game, self._announcer.topic
        wood.see(game, seen.squares, seen.coins, seen.seconds)
        self._tidying = not self._rolled and (self._tidying or wood.is_wrong)
        may_speak = topic is Topic.NOTHING or (not live and topic is not Topic.MENU and not self._announcer.question)
        if not may_speak or game.over or game.throw_off:
            return
        if self._tidying and wood.moves_made and not wood.is_wrong:
            self._tidying = False
            self._announcer.announce(self._reported(Cue.of(CueKind.INFO, BoardLine.RIGHT)))
        elif not game.rules.walk_up and (wrong := wood.reminders()):
            self._announcer.announce(self._reported(_reminder(game, wrong)))

    def look_away(self) -> None:
        self._wood.look_away(self._stored.game)

    def forget_board(self) -> None:
        """After setup the camera may have another board or none, and a game's coins have yet to be put back."""
        rules = self._stored.game.rules
        self._wood = WoodenBoard(cleared=() if rules.walk_up else rules.coin_squares)
        self.expect_board()

    def expect_roll(self, was: Game, player: int | None) -> None:
        self._rolled = True
        self._wood.expect_roll(was, self._stored.game, player)

    def expect_board(self, overruled: Collection[int] = ()) -> None:
        self._rolled = False
        self._wood.expect_board(self._stored.game, overruled)

    def adopt_seen_coins(self, thrown_at: float | None) -> None:
        """Before a roll, make the game agree with the wood. `thrown_at` is None if the camera saw no throw."""
        game = self._stored.game
        if game.over or game.waiting or game.throw_off:
            return
        found = self._wood.slips(game, self._wood.seconds - TYPING_SECONDS if thrown_at is None else thrown_at)
        for number, slip in enumerate(found):
            self._stored.adopt(slip, along_with=found[:number])
            self._wood.adopted(found[: number + 1])
            cue = self._reported(Cue.of(CueKind.BOARD, BoardLine.FOLLOWED, *_unclaimed(game, slip)))
            if not game.rules.walk_up:  # There nobody gains or loses, so the call says all.
                self._announcer.mention(cue)

    def _reported(self, cue: Cue) -> Cue:
        counts = events.CoinCounts.of(self._stored.game, self._stored.names)
        self._report(events.BoardEvent(say=self._announcer.text(cue), counts=counts))
        return cue


def _reminder(game: Game, wood: Mapping[int, int]) -> Cue:
    lacking = [square for square, coins in wood.items() if coins < game.board.get(square, 0)]
    words: list[Phrase] = []
    for square in sorted(wood, key=lambda square: square not in lacking)[:MOST_NAMED]:
        one_short = game.board.get(square, 0) - wood[square] == 1
        words += [BoardLine.STILL_NEEDS(square=square)] if one_short else should_have([square], game)
    return Cue.of(CueKind.ASK, *words, glow=Glow(tuple(wood), Action.PAY if lacking else Action.TAKE))


def _unclaimed(game: Game, slip: Slip) -> list[Phrase]:
    """Coins are never made or lost in silence."""
    if game.rules.walk_up or slip.player is not None or not slip.coins:
        return []
    return [BoardLine.COINS_GONE if slip.coins > 0 else BoardLine.COINS_COME]

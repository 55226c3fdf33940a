"""Acts on the coins that the camera sees: reminds, lets the wood win, and takes that back when staff say so."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from glueckhaus_cam.camera.messages import BoardSighting
from glueckhaus_cam.rules import slips
from glueckhaus_cam.rules.board import Action
from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.rules.slips import Slip
from glueckhaus_cam.speech.board_phrases import BoardLine
from glueckhaus_cam.speech.phrase import Phrase
from glueckhaus_cam.table import events
from glueckhaus_cam.table.announcer import Announcer
from glueckhaus_cam.table.commands import StaleCommandError
from glueckhaus_cam.table.cues import Cue, CueKind, Glow, Names, should_have
from glueckhaus_cam.table.stored_game import StoredGame
from glueckhaus_cam.table.wooden_board import WoodenBoard

TYPING_SECONDS = 10.0  # A roll may be entered by hand this long after the throw, and its coin may have moved already.
MOST_NAMED = 3  # Squares in one reminder. All are lit.
OUT_OF_SIGHT = (
    "The camera cannot see the board, so the table keeps count itself. Uncover the board, or run setup again."
)


@dataclass(frozen=True)
class StoredSlip:
    id: int
    slip: Slip
    after_roll: int  # If that roll is undone, the slip goes with it.

    def as_json(self, names: Names) -> events.Json:
        slip = self.slip
        squares = {str(square): {"counted": had, "seen": has} for square, (had, has) in slip.squares.items()}
        player = None if slip.player is None else names.get(slip.player)
        return {"id": self.id, "squares": squares, "player": player, "coins": slip.coins}


@dataclass(frozen=True)
class BoardState:
    """What the pages and lights show of the wooden board."""

    seen: Mapping[int, int | None]  # None: that square cannot be seen now.
    done: bool  # The coins have moved as they should.
    slip: StoredSlip | None  # The one that staff can undo.

    def as_json(self, names: Names) -> events.Json:
        seen = {str(square): coins for square, coins in self.seen.items()}
        return {"seen": seen, "done": self.done, "slip": self.slip and self.slip.as_json(names)}


class BoardController:
    """Until the camera reports a board, it does nothing."""

    def __init__(self, stored: StoredGame, announcer: Announcer, report: Callable[[events.TableEvent], None]) -> None:
        self._stored, self._announcer, self._report = stored, announcer, report
        self._wood = WoodenBoard(stored.game)
        self._slips: list[StoredSlip] = []
        self._tidying = False  # After an undo or a new game, the wood was seen wrong.
        self._rolled = False  # The latest change was a roll.

    @property
    def state(self) -> BoardState | None:
        wood = self._wood
        if not wood.squares:
            return None
        seen = {square: wood.seen.get(square) for square in wood.squares}
        return BoardState(seen, wood.moves_made, self._undoable)

    @property
    def problem(self) -> str | None:
        return OUT_OF_SIGHT if self._wood.out_of_sight else None

    def see(self, seen: BoardSighting, may_speak: bool) -> None:
        wood, game = self._wood, self._stored.game
        wood.see(seen.squares, seen.coins, seen.seconds)
        self._tidying = not self._rolled and (self._tidying or wood.is_wrong)
        if not may_speak or game.over:
            return
        if self._tidying and wood.moves_made and not wood.is_wrong:
            self._tidying = False
            self._remark(Cue.of(CueKind.INFO, BoardLine.RIGHT))
        elif not game.rules.walk_up and (wrong := wood.reminders()):
            self._remark(_reminder(game, wrong))

    def look_away(self, for_good: bool) -> None:
        """The camera is paused or lost; or it is being set up, and may then have another board or none."""
        self._wood.look_away()
        if for_good:
            self._wood.squares = ()

    def follow(self, event: events.TableEvent) -> None:
        """Learn from an event which coins must move now."""
        game, latest = self._stored.game, self._stored.latest
        if type(event) is events.RollEvent and latest:
            self._rolled = True
            self._wood.expect_roll(game, latest.announcement.player)
        elif isinstance(event, events.StartEvent | events.UndoEvent | events.CorrectionEvent) or (
            isinstance(event, events.ChangeEvent) and (game.board != self._wood.game.board or event.what == "set-board")
        ):
            self._rolled = False
            self._wood.expect_board(game)
            if not isinstance(event, events.UndoEvent):
                self._slips.clear()

    def let_wood_win(self, thrown_at: float | None) -> None:
        """Before a roll, make the game agree with the wood. `thrown_at` is None for a roll that a person enters."""
        if self._stored.game.over:
            return
        when = self._wood.seconds - TYPING_SECONDS if thrown_at is None else thrown_at
        found = self._wood.slips(self._stored.game, when)
        if found:
            self._slips.clear()
        for slip in found:
            row = self._stored.slip(slips.adopt(self._stored.game, slip), slip)
            self._slips.append(StoredSlip(row, slip, self._stored.latest.id if self._stored.latest else 0))
            self._wood.adopted(self._stored.game, [each.slip for each in self._slips])
            cue = Cue.of(CueKind.INFO, BoardLine.FOLLOWED, *_unclaimed(self._stored.game, slip))
            if not self._stored.game.rules.walk_up:  # There nobody gains or loses, so the call says all.
                self._announcer.mention(cue)
            self._report_remark(cue)

    def undo(self, row: int) -> None:
        if (stored := self._undoable) is None or stored.id != row:
            raise StaleCommandError("That is no longer the latest slip, so nothing was changed. Look again.")
        game = slips.take_back(self._stored.game, stored.slip)
        self._stored.change("slip-undone", game)
        self._slips.pop()
        self._wood.expect_board(game)
        self._wood.overrule(stored.slip.squares)
        words = should_have(stored.slip.squares, game)
        self._remark(Cue.of(CueKind.UNDO, *words, glow=Glow(tuple(stored.slip.squares))))

    @property
    def _undoable(self) -> StoredSlip | None:
        latest = self._stored.latest.id if self._stored.latest else 0
        stands = self._slips and latest >= self._slips[-1].after_roll
        return self._slips[-1] if stands and not self._stored.game.rules.walk_up else None

    def _remark(self, cue: Cue) -> None:
        self._announcer.announce(cue)
        self._report_remark(cue)

    def _report_remark(self, cue: Cue) -> None:
        self._report(
            events.BoardEvent(
                say=self._announcer.text(cue), counts=events.CoinCounts.of(self._stored.game, self._stored.names)
            )
        )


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

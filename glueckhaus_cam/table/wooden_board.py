"""The coins that the camera sees, set against those that the game expects. Time is the camera's."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from glueckhaus_cam.rules.board import WEDDING
from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.rules.slips import Slip, differences, differing, find_slips

MOVE_SECONDS = 3.0  # A throw that comes sooner after a call has only overtaken the move.
FAIR_WAIT_SECONDS = 6.0  # From a call to its reminder.
TIDYING_SECONDS = 20.0  # The same after an undo or a new game, when many coins may have to move.
WRONG_SECONDS = 2.0  # A square must be seen wrong for this long before a reminder.
UNSEEN_SECONDS = 30.0  # With half the board out of sight for this long, staff are told.


@dataclass
class _Move:
    """A change that the game has made on one square, and that has not been seen on the wood yet."""

    player: int | None
    before: int
    heap: int | None = None  # The coins seen on the Wedding, for as long as no hand has come near it.


class WoodenBoard:
    """Knows which moves are still to be made and by whom, which squares are wrong, and since when."""

    def __init__(self, cleared: Collection[int] = ()) -> None:
        self.squares: Collection[int] = ()  # Those that the camera watches.
        self.seen: Mapping[int, int] = {}  # The coins on those that it can see now.
        self.seconds = 0.0
        self._cleared = set(cleared)  # For setup. Until one has been seen right again, what it lacks is no slip.
        self._moves: dict[int, _Move] = {}
        self._late: dict[int, _Move] = {}  # Moves that were given up at the last throw, and may yet be made.
        self._late_is_new = False  # The roll of that throw has yet to be called.
        self._wrong: dict[int, tuple[int, float]] = {}  # The coins at the last clear look, and since when.
        self._seen_since: dict[int, float] = {}
        self._overruled: dict[int, int] = {}  # What staff have said is not so, until it looks different.
        self._reminded: set[int] = set()
        self._called_at = self._moved_at = 0.0  # The latter is when a move was last seen to be made.
        self._in_sight_at = math.inf  # When half the board was last seen; infinite while the camera looks away.
        self._wait = TIDYING_SECONDS

    @property
    def moves_made(self) -> bool:
        return bool(self.seen) and not any(square in self.squares for square in self._moves)

    @property
    def is_wrong(self) -> bool:
        return bool(self._wrong)

    @property
    def out_of_sight(self) -> bool:
        return self.seconds - self._in_sight_at >= UNSEEN_SECONDS

    def see(self, game: Game, squares: Collection[int], coins: Mapping[int, int], seconds: float) -> None:
        if self._in_sight_at == math.inf or seconds < self.seconds:  # The first look, or the first after a break.
            self._called_at = self._moved_at = self._in_sight_at = seconds
            self._wrong.clear()
            self.seen = {}
        if 2 * len(coins) > len(squares):
            self._in_sight_at = seconds
        self._seen_since |= {square: seconds for square in coins if coins[square] != self.seen.get(square)}
        self.squares, self.seen, self.seconds = squares, coins, seconds
        self._compare(game)

    def look_away(self, game: Game) -> None:
        """The camera has stopped watching, so anything may happen to the wood."""
        self.seen, self._in_sight_at = {}, math.inf
        self._wrong.clear()
        self._compare(game)

    def expect_roll(self, was: Game, game: Game, player: int | None) -> None:
        self._late, self._late_is_new = self._late if self._late_is_new else {}, False
        for square in differing(was, game):
            before = was.board.get(square, 0)
            self._wrong.pop(square, None)
            self._late.pop(square, None)
            is_gift = square == WEDDING and game.board.get(square) == before + 1
            mover = player if square != WEDDING or is_gift or square not in game.board else None
            self._moves[square] = _Move(mover, before, self.seen.get(square) if is_gift else None)
        self._note_call(game, FAIR_WAIT_SECONDS)

    def expect_board(self, game: Game, overruled: Collection[int]) -> None:
        """After an undo or a new game, every square is to be checked, but for those where staff undid a slip."""
        self._overruled |= {square: self.seen[square] for square in overruled if square in self.seen}
        self._moves = {square: _Move(None, game.board.get(square, 0)) for square in game.rules.coin_squares}
        self._late.clear()
        self._wrong.clear()
        self._note_call(game, TIDYING_SECONDS)

    def reminders(self) -> dict[int, int]:
        """The coins on each wrong square whose reminder is due. Each is returned once."""
        still_at_it = self.seconds - self._moved_at < MOVE_SECONDS  # A King clears one square after another.
        if self.seconds - self._called_at < self._wait or still_at_it:
            return {}
        due = {
            square: coins
            for square, (coins, _) in sorted(self._wrong.items())
            if square in self.seen
            and square not in self._reminded
            and not self._is_late(square, coins)
            and self.seconds - self._seen_since[square] >= WRONG_SECONDS
        }
        self._reminded |= set(due)
        return due

    def slips(self, game: Game, thrown_at: float) -> list[Slip]:
        """What was wrong when the dice came to rest. On a hidden square, a move that was called counts as made."""
        overtaken = thrown_at - self._called_at < MOVE_SECONDS
        wood = {
            square: coins
            for square, (coins, since) in sorted(self._wrong.items())
            if since <= thrown_at and square not in self._cleared and not (overtaken and square in self._moves)
        }
        movers = {square: player for square in wood if (player := self._mover(game, square, wood[square])) is not None}
        return find_slips(game, wood, movers)

    def adopted(self, slips: Collection[Slip]) -> None:
        self._late = {square: _Move(slip.player, had) for slip in slips for square, (had, _) in slip.squares.items()}
        self._late_is_new = True
        for square in self._late:
            self._moves.pop(square, None)
            self._wrong.pop(square, None)

    def _note_call(self, game: Game, wait: float) -> None:
        self._called_at, self._wait = self.seconds, wait
        self._reminded.clear()
        self._compare(game)

    def _compare(self, game: Game) -> None:
        self._overruled = {square: n for square, n in self._overruled.items() if self.seen.get(square, n) == n}
        clear = {square: coins for square, coins in self.seen.items() if square not in self._overruled}
        wrong = differences(game, clear)
        self._cleared -= clear.keys() - wrong.keys()
        if gift := self._moves.get(WEDDING):
            # A heap cannot be counted. But if nothing has touched it, it is still what it was.
            gift.heap = gift.heap if gift.heap == self.seen.get(WEDDING) else None
            if gift.heap or (wrong.get(WEDDING) and gift.before):
                wrong[WEDDING] = gift.before
        for square in {*self._moves, *self._wrong, *wrong}:
            if square in wrong:
                if square not in self._wrong or self._wrong[square][0] != wrong[square]:
                    self._wrong[square] = (wrong[square], self.seconds)
            elif square in self.seen:
                if self._moves.pop(square, None):
                    self._moved_at = self.seconds
                self._wrong.pop(square, None)
            elif square in self._moves or square in self._reminded:  # The hand over it is putting it right.
                self._wrong.pop(square, None)

    def _is_late(self, square: int, coins: int) -> bool:
        return square in self._late and self._late[square].before == coins

    def _mover(self, game: Game, square: int, coins: int) -> int | None:
        if move := self._moves.get(square):
            least, most = sorted((move.before, game.board.get(square, 0)))
            return move.player if least <= coins <= most else None
        return self._late[square].player if self._is_late(square, coins) else None

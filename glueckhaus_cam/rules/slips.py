"""Visitors slip: they forget a coin, use the wrong square or pocket one. The game then follows the wooden board."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from glueckhaus_cam.rules.board import WEDDING
from glueckhaus_cam.rules.game import Game


@dataclass(frozen=True)
class Slip:
    squares: Mapping[int, tuple[int, int]]  # The coins that the game had on each, and those on the wood.
    player: int | None = None  # Whose purse follows. None in walk-up play, or if that is not clear.

    @property
    def coins(self) -> int:
        """How many have left the board; negative if more have come."""
        return sum(had - has for had, has in self.squares.values())


def differences(game: Game, wood: Mapping[int, int]) -> dict[int, int]:
    """The coins on those squares that contradict the game. A heap on the Wedding counts only as some or none."""
    return {
        square: coins
        for square, coins in sorted(wood.items())
        if square in game.rules.coin_squares
        and (bool(coins) != (square in game.board) if square == WEDDING else coins != game.board.get(square, 0))
    }


def find_slips(game: Game, wood: Mapping[int, int], movers: Mapping[int, int]) -> list[Slip]:
    """One slip for each player who is clearly behind one, and one for the rest.

    `movers` holds the player who has yet to make a move on each square.
    """
    by_player: dict[int | None, dict[int, tuple[int, int]]] = {}
    for square, coins in wood.items():
        player = movers.get(square) if movers.get(square) in game.players else None
        by_player.setdefault(player, {})[square] = (game.board.get(square, 0), coins)
    rest = Slip(by_player.pop(None, {}))
    slips = []
    for player, squares in by_player.items():
        slip = Slip(squares, player)
        if rest.squares and slip.coins + rest.coins == 0:  # The right move, on the wrong square.
            slip, rest = Slip({**squares, **rest.squares}, player), Slip({})
        slips.append(slip if player is not None and game.purses[player] + slip.coins >= 0 else Slip(slip.squares))
    return [*slips, rest] if rest.squares else slips


def adopt(game: Game, slip: Slip) -> Game:
    """Nobody drops out here: the next roll judges the purses."""
    game = game.with_squares({square: has for square, (_, has) in slip.squares.items()})
    if slip.player is None:
        return game
    seats = (
        replace(seat, purse=seat.purse + slip.coins) if seat.player == slip.player else seat for seat in game.seats
    )
    return replace(game, seats=tuple(seats))


def take_back(game: Game, slip: Slip) -> Game:
    return adopt(game, Slip({square: (has, had) for square, (had, has) in slip.squares.items()}, slip.player))


def still_standing(game: Game, slips: Sequence[Slip]) -> tuple[Slip, ...]:
    """Those that can be taken back, the last first, because their coins still lie where the slip put them."""
    if not slips or game.over:
        return ()
    *earlier, slip = slips
    moved = any(game.board.get(square, 0) != has for square, (_, has) in slip.squares.items())
    spent = slip.player is not None and game.purses.get(slip.player, -1) < max(slip.coins, 0)
    return () if moved or spent else (*still_standing(take_back(game, slip), earlier), slip)


def differing(*games: Game) -> tuple[int, ...]:
    """The squares on which these games do not all have the same coins."""
    squares = sorted({square for game in games for square in game.board})
    return tuple(square for square in squares if len({game.board.get(square) for game in games}) > 1)

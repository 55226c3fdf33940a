"""What happens between rolls: players come and go, coins are lent, and the game is set to match the wooden board."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_COINS, MAX_PLAYERS
from glueckhaus_cam.rules.board import WEDDING
from glueckhaus_cam.rules.game import Game, Loan, Seat
from glueckhaus_cam.rules.options import either


def join(game: Game, player: int) -> Game:
    """At an open table the newcomer antes and throws last. Elsewhere they wait for the next game."""
    if game.rules.walk_up:
        raise BadInputError("Walk-up play has no players. Start a game with players instead.")
    if player in game.roster:
        raise BadInputError("That name is already at the table. Choose another.")
    if len(game.roster) >= MAX_PLAYERS:
        raise BadInputError(f"The table seats {MAX_PLAYERS} at most. Remove a player, or play in teams.")
    if game.over or not game.rules.join_any_time:
        return replace(game, next_players=(*game.next_players, player))
    game = replace(game, seats=(*game.seats, Seat(player, game.stake - game.rules.ante)))
    return game.with_squares({WEDDING: game.board.get(WEDDING, 0) + game.rules.ante}).with_thrower()


def leave(game: Game, player: int) -> Game:
    """A leaver takes their purse, and their loans are forgotten."""
    if player in game.next_players:
        return replace(game, next_players=tuple(other for other in game.next_players if other != player))
    _check_seated(game, player)
    left = replace(
        game.pass_turn() if game.turn == player else game,
        seats=tuple(seat for seat in game.seats if seat.player != player),
        loans=tuple(loan for loan in game.loans if player not in (loan.lender, loan.borrower)),
        thrown=tuple(other for other in game.thrown if other != player),
    )
    if left.over:
        return left
    if left.waiting and not left.rules.join_any_time:
        return replace(left, throw_off={}).end()
    return _judged(left, game, left.playing)


def reseat(game: Game, order: Sequence[int]) -> Game:
    """Change the throwing order. Once the dice have been thrown, they stay with whoever holds them."""
    if sorted(order) not in (sorted(game.players), sorted(game.roster)):
        raise BadInputError("A new seating must name every player once. Reload the page and try again.")
    seats = tuple(sorted(game.seats, key=lambda seat: order.index(seat.player)))
    game = replace(game, seats=seats)
    return game if game.rolls or game.over else replace(game, turn=None).pass_turn()


def give_turn(game: Game, player: int) -> Game:
    game.check_open()
    _check_seated(game, player)
    return game.with_turn(player)


def lend(game: Game, lender: int, borrower: int, coins: int, gift: bool = False) -> Game:
    """Move coins between purses. Lending to one's own lender pays the debt back."""
    game.check_open()
    _check_seated(game, lender, borrower)
    if not (game.rules.loans or gift):
        raise BadInputError("These rules have no loans. Allow loans for the next game, or give the coins.")
    if lender == borrower:
        raise BadInputError("Nobody can lend to themselves. Choose two different players.")
    if borrower not in game.playing and game.rules.when_broke != "sits-out":
        raise BadInputError("That player is out until the next game. To bring them back, set their purse.")
    spare = game.purses[lender] - (game.rules.out_when == "zero")  # Kindness must not put the lender out.
    if not 1 <= _checked_coins(coins) <= spare:
        cure = f"Choose from 1 to {spare} coins." if spare > 0 else "Choose another lender."
        raise BadInputError(f"The lender cannot spare {coins} and keep playing. {cure}")
    lent = game.with_purses({lender: game.purses[lender] - coins, borrower: game.purses[borrower] + coins})
    loans = game.loans if gift else _with_loan(game.loans, Loan(lender, borrower, coins))
    return _judged(replace(lent, loans=loans), game, game.playing)


def set_coins(game: Game, board: Mapping[int, int], purses: Mapping[int, int], house: int | None = None) -> Game:
    """The wooden board is the truth: set the named squares and purses to match it."""
    game.check_open()
    _check_seated(game, *purses)
    for square, coins in board.items():
        if _checked_coins(coins) and square not in game.rules.coin_squares:
            squares = either(map(str, game.rules.coin_squares))
            raise BadInputError(f"No coin can lie on {square}. Use square {squares}.")
    changed = game.with_squares(board).with_purses({player: _checked_coins(purse) for player, purse in purses.items()})
    if house is not None:
        changed = replace(changed, house=_checked_coins(house))
    return _judged(changed.without_broke(), game, game.playing)


def _judged(game: Game, was: Game, contenders: Sequence[int]) -> Game:
    """Who is tied is decided afresh if the purses change during a throw-off."""
    if game.throw_off and game.purses != was.purses:
        return replace(game, throw_off={}).end()
    return game.judged(contenders)


def _with_loan(loans: tuple[Loan, ...], new: Loan) -> tuple[Loan, ...]:
    """One entry for each pair of players: what is owed on balance."""
    pair = {new.lender, new.borrower}
    others = tuple(loan for loan in loans if {loan.lender, loan.borrower} != pair)
    owed = new.coins + sum(
        loan.coins if loan.lender == new.lender else -loan.coins for loan in loans if loan not in others
    )
    if owed == 0:
        return others
    return (*others, replace(new, coins=owed) if owed > 0 else Loan(new.borrower, new.lender, -owed))


def _check_seated(game: Game, *players: int) -> None:
    if any(player not in game.players for player in players):
        raise BadInputError("That player is not in this game. Choose one who is seated.")


def _checked_coins(coins: int) -> int:
    if type(coins) is not int or not 0 <= coins <= MAX_COINS:
        raise BadInputError(f"That is not a number of coins. Use a whole number from 0 to {MAX_COINS}.")
    return coins

"""A game of Glückshaus, and what each roll does to it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_PLAYERS
from glueckhaus_cam.rules.board import FOUR, KING, PIG, WEDDING, Action, Faces, checked_faces
from glueckhaus_cam.rules.house import HouseRules
from glueckhaus_cam.rules.school_class import team_sizes

ACTION_ON_FOUR = {"nothing": Action.PASS, "again": Action.AGAIN, "house": Action.HOUSE}


@dataclass(frozen=True)
class Seat:
    player: int  # An id. Names lie apart, so that they can be erased.
    purse: int
    playing: bool = True


@dataclass(frozen=True)
class Loan:
    lender: int
    borrower: int
    coins: int


@dataclass(frozen=True)
class Ruling:
    """What the rules require for one roll."""

    player: int | None
    faces: Faces
    action: Action
    coins: int  # How many moved.
    lit: tuple[int, ...]
    broke: tuple[int, ...] = ()  # Players who stopped playing with this roll.
    anted: int = 0  # Coins put on the Wedding afresh, after the King.

    @property
    def total(self) -> int:
        return sum(self.faces)


@dataclass(frozen=True)
class Game:
    rules: HouseRules
    board: Mapping[int, int] = field(default_factory=dict)  # Only squares that hold coins.
    seats: tuple[Seat, ...] = ()
    turn: int | None = None
    stake: int = 0  # What each player started with; a latecomer gets the same.
    house: int = 0
    loans: tuple[Loan, ...] = ()
    next_players: tuple[int, ...] = ()  # They join when this game is over.
    rolls: int = 0
    kings: int = 0
    seconds: float = 0.0  # Played, from the first roll to the latest.
    last_round: bool = False
    rounds: int = 0  # Completed. Only a game with equal turns counts them.
    thrown: tuple[int, ...] = ()  # Who has thrown beyond those rounds, once for each throw.
    throw_off: Mapping[int, int] = field(default_factory=dict)  # Each tied team's total; 0 until it has thrown.
    totals: Mapping[int, int] = field(default_factory=dict)  # How often a class has thrown each.
    over: bool = False
    winners: tuple[int, ...] = ()

    @classmethod
    def start(cls, rules: HouseRules, players: Sequence[int] = ()) -> "Game":
        if len(set(players)) < len(players):
            raise BadInputError("A player is listed twice. Give each player a different name.")
        stake = stake_for(rules, len(players))
        seats = tuple(Seat(player, stake - rules.ante) for player in players)
        game = cls(rules, seats=seats, turn=players[0] if players else None, stake=stake)
        game = replace(game, last_round=rules.equal_turns and game._one_round_left())
        return game.with_squares({WEDDING: rules.ante * len(players)})

    @property
    def players(self) -> tuple[int, ...]:
        return tuple(seat.player for seat in self.seats)

    @property
    def playing(self) -> tuple[int, ...]:
        return tuple(seat.player for seat in self.seats if seat.playing)

    @property
    def roster(self) -> tuple[int, ...]:
        """Who plays the next game, in order."""
        return self.players + self.next_players

    @property
    def purses(self) -> dict[int, int]:
        return {seat.player: seat.purse for seat in self.seats}

    @property
    def waiting(self) -> bool:
        """The others have left an open table."""
        return not self.rules.walk_up and not self.over and len(self.playing) < 2

    @property
    def next_child(self) -> int | None:
        """In a class, which child of the team throws now, counted from 1. The first teams are the larger ones."""
        if not self.rules.children or self.turn is None:
            return None
        size = team_sizes(self.rules.children, len(self.seats))[self.players.index(self.turn)]
        return (self.rounds + self.thrown.count(self.turn)) % max(size, 1) + 1

    def roll(self, faces: Sequence[int], seconds: float = 0.0, thrower: int | None = None) -> tuple["Game", Ruling]:
        """Play one roll, made `seconds` of play after the last. A `thrower` out of turn leaves the turn as it is."""
        self.check_open()
        if self.waiting:
            raise BadInputError("A lone player cannot throw. Add a player, or start a new game.")
        game = self if thrower is None else self.with_turn(thrower)
        ruling = game._ruling(checked_faces(faces))
        game = game._move_coins(ruling)
        if ruling.action is Action.KING and self.rules.ante_after_king:
            game = game._ante()
            ruling = replace(ruling, anted=game.board.get(WEDDING, 0))
        unpaid = ruling.action in (Action.PAY, Action.HOUSE) and not ruling.coins
        game = replace(game.without_broke(unpaid=ruling.player if unpaid else None)._count(ruling), turn=self.turn)
        game = replace(game, seconds=self.seconds + seconds if self.rolls else 0.0)
        if ruling.player == self.turn and ruling.action is not Action.AGAIN:
            game = game.pass_turn()
        broke = tuple(player for player in self.playing if player not in game.playing)
        return game.judged(self.playing), replace(ruling, broke=broke)

    def end(self, contenders: Sequence[int] | None = None) -> "Game":
        """The richest wins. Those still playing go before those who are out. Ties share, but a class throws off."""
        self.check_open()
        if self.throw_off:
            return self._won_by(tuple(self.throw_off))
        richest = _highest({player: self.purses[player] for player in self.playing or contenders or ()})
        return self._throw_off_between(richest) if self.rules.children and self.rolls else self._won_by(richest)

    def check_open(self) -> None:
        if self.over:
            raise BadInputError("This game is over. Start a new game first.")

    def with_squares(self, squares: Mapping[int, int]) -> "Game":
        board = {**self.board, **squares}
        return replace(self, board={square: coins for square, coins in sorted(board.items()) if coins})

    def with_purses(self, purses: Mapping[int, int]) -> "Game":
        """Whoever has coins plays."""
        seats = tuple(
            Seat(seat.player, purses[seat.player], seat.playing or purses[seat.player] > 0)
            if seat.player in purses
            else seat
            for seat in self.seats
        )
        return replace(self, seats=seats)

    def with_turn(self, player: int) -> "Game":
        if player not in self.playing:
            raise BadInputError("That player has no coins and cannot throw. Give them coins first.")
        if self.throw_off and player not in self._due:
            raise BadInputError("That team has no throw in the throw-off. Choose a tied team that has yet to throw.")
        return replace(self, turn=player)

    def without_broke(self, unpaid: int | None = None) -> "Game":
        """No team of a class is ever out."""
        if self.rules.children:
            return self
        out_at_zero = self.rules.out_when == "zero"
        seats = tuple(
            replace(seat, playing=False) if seat.player == unpaid or (out_at_zero and not seat.purse) else seat
            for seat in self.seats
        )
        return replace(self, seats=seats)

    def pass_turn(self) -> "Game":
        """Hand the dice to the next player who is due to throw."""
        after = self.players.index(self.turn) + 1 if self.turn in self.players else 0
        following = self.players[after:] + self.players[:after]
        due = self._due or self.playing
        return replace(self, turn=next((player for player in following if player in due), None))

    def with_thrower(self) -> "Game":
        return self if self.turn in self.playing else self.pass_turn()

    def judged(self, contenders: Sequence[int]) -> "Game":
        """Begin the next round, or end the game, if its rules say so. `contenders` were playing a moment ago."""
        if self.rules.walk_up:
            return self
        if self.throw_off:
            return self if self._due else self._throw_off_between(_highest(self.throw_off))
        round_over = self.rules.equal_turns and bool(self.playing) and not self._due
        game = self._next_round() if round_over else self.with_thrower()
        someone_broke = any(player not in self.playing for player in contenders)
        decided = someone_broke and (self.rules.when_broke == "game-ends" or len(self.playing) < 2)
        at_its_limit = self.last_round and round_over if self.rules.equal_turns else self._limit_reached()
        if decided or at_its_limit:
            return game.end(contenders)
        if self.rules.equal_turns and (self._limit_reached() or (round_over and game._one_round_left())):
            game = replace(game, last_round=True)
        return game.judged(game.playing) if round_over else game  # All may have thrown ahead for the new round.

    @property
    def _due(self) -> tuple[int, ...]:
        """Who has yet to throw in this round, or in the throw-off."""
        if self.throw_off:
            return tuple(player for player, total in self.throw_off.items() if not total)
        return tuple(player for player in self.playing if player not in self.thrown)

    def _count(self, ruling: Ruling) -> "Game":
        game = replace(self, rolls=self.rolls + 1, kings=self.kings + (ruling.action is Action.KING))
        if self.rules.children:
            game = replace(game, totals={**self.totals, ruling.total: self.totals.get(ruling.total, 0) + 1})
        if ruling.player is None or ruling.action is Action.AGAIN or not self.rules.equal_turns:
            return game
        if self.throw_off:
            return replace(game, throw_off={**self.throw_off, ruling.player: ruling.total})
        return replace(game, thrown=(*self.thrown, ruling.player))

    def _next_round(self) -> "Game":
        """Whoever threw twice in the round before has had their throw in this one."""
        ahead = tuple((Counter(self.thrown) - Counter(set(self.thrown))).elements())
        return replace(self, rounds=self.rounds + 1, thrown=ahead, turn=None).pass_turn()

    def _throw_off_between(self, tied: tuple[int, ...]) -> "Game":
        if len(tied) < 2:
            return self._won_by(tied)
        return replace(self, throw_off=dict.fromkeys(tied, 0), turn=tied[0], last_round=False)

    def _won_by(self, winners: tuple[int, ...]) -> "Game":
        return replace(self, over=True, winners=winners, turn=None, last_round=False, throw_off={})

    def _one_round_left(self) -> bool:
        return 0 < self.rules.end_after_rolls <= self.rolls + len(self._due)

    def _limit_reached(self) -> bool:
        limits = (
            (self.rules.end_after_rolls, self.rolls),
            (self.rules.end_after_kings, self.kings),
            (self.rules.end_after_minutes * 60, self.seconds),
        )
        return any(0 < limit <= reached for limit, reached in limits)

    def _ruling(self, faces: Faces) -> Ruling:
        total = sum(faces)
        if self.throw_off:
            return Ruling(self.turn, faces, Action.THROW_OFF, 0, ())
        payable = 1 if self.turn is None else min(1, self.purses[self.turn])
        if total == FOUR and self.rules.four != "square":
            action = ACTION_ON_FOUR[self.rules.four]
            return Ruling(self.turn, faces, action, payable if action is Action.HOUSE else 0, ())
        if total in (PIG, KING):
            emptied = [square for square in self.board if total == KING or square != WEDDING]
            coins = sum(self.board[square] for square in emptied)
            action = Action.KING if total == KING else Action.PIG
            return Ruling(self.turn, faces, action, coins, tuple(sorted([total, *emptied])))
        if total != WEDDING and total in self.board:
            return Ruling(self.turn, faces, Action.TAKE, self.board[total], (total,))
        return Ruling(self.turn, faces, Action.PAY, payable, (total,))

    def _move_coins(self, ruling: Ruling) -> "Game":
        if ruling.action is Action.PAY:
            pile = self.board.get(ruling.total, 0) + ruling.coins
            game, gain = self.with_squares({ruling.total: pile}), -ruling.coins
        elif ruling.action is Action.HOUSE:
            game, gain = replace(self, house=self.house + ruling.coins), -ruling.coins
        else:
            game, gain = self.with_squares(dict.fromkeys(ruling.lit, 0)), ruling.coins
        return game if self.turn is None else game.with_purses({self.turn: self.purses[self.turn] + gain})

    def _ante(self) -> "Game":
        antes = {seat.player: min(self.rules.ante, seat.purse) for seat in self.seats}
        game = self.with_purses({player: self.purses[player] - ante for player, ante in antes.items()})
        return game.with_squares({WEDDING: sum(antes.values())})


def _highest(scores: Mapping[int, int]) -> tuple[int, ...]:
    return tuple(player for player, score in scores.items() if score == max(scores.values()))


def stake_for(rules: HouseRules, players: int) -> int:
    """What each of so many players starts with. Refuses a game that cannot be played."""
    if rules.walk_up:
        if players:
            raise BadInputError("Walk-up play has no players. Leave them out, or choose another rule set.")
        return 0
    if not 2 <= players <= MAX_PLAYERS:
        raise BadInputError(
            f"These rules need 2 to {MAX_PLAYERS} players, not {players}. "
            "List that many names, or none for walk-up play."
        )
    stake = rules.pot // players if rules.pot else rules.coins
    if stake <= rules.ante:
        raise BadInputError(
            f"Each player would start with {stake} and put {rules.ante} on 7, leaving nothing to play with. "
            f"Give each at least {rules.ante + 1} {'coins' if rules.ante else 'coin'}."
        )
    return stake

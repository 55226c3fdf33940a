"""Alpha-beta search, deepened one move at a time until its budget is spent."""

from collections.abc import Callable
from operator import attrgetter

from glueckhaus_cam.boardgames.game import Move
from glueckhaus_cam.boardgames.judgement import judge_for
from glueckhaus_cam.boardgames.position import Layout, Position, layout

Budget = Callable[[int], bool]  # Given the number of positions seen so far: may the search go on?

WIN = 100_000
DECIDED = WIN - 1000  # Scores past this are wins, less one for each move until then.
EXCHANGE_DEPTH = 4  # Moves past the search's depth for which captures are still followed.
POSITIONS_BETWEEN_CHECKS = 64  # Under a hundredth of a second, even at a tenth of a desktop's speed.
REMEMBERED_MOVES = 20_000  # About 4 MB.


class BudgetSpentError(Exception):
    """Unwinds the search."""


class Search:
    """Looks ahead from one position. It works on bare sets of points, several times faster than on positions."""

    def __init__(self, position: Position, budget: Budget) -> None:
        self.position = position
        self.game = position.game
        self.budget = budget
        self.judge = judge_for(position.game)
        self.positions = 0
        self.seen = {*position.history, position.layout}
        self.best_moves: dict[Layout, Move] = {}
        self.refutations: dict[int, Move] = {}  # By turn: a move that refuted one line often refutes the next.

    def best(self, moves: list[Move], deepest: int) -> Move:
        """The best of these moves and huffs; of equals, the earliest."""
        moves = sorted(moves, key=lambda move: -move.captured.bit_count())
        try:
            for depth in range(1, deepest + 1):
                best_score = -WIN
                for move in list(moves):
                    score = self.score(move, depth, best_score)
                    if score > best_score:
                        best_score = score
                        moves.remove(move)
                        moves.insert(0, move)
                if abs(best_score) > DECIDED:
                    break
        except BudgetSpentError:
            pass  # The last depth's best move was searched first, so whatever leads now is at least as good.
        return moves[0]

    def score(self, move: Move, depth: int, to_beat: int = -WIN) -> int:
        """What a move or huff is worth, looking `depth` moves ahead; only a bound, if no better than `to_beat`."""
        mine, theirs, turn = self.position.mine, self.position.theirs, self.position.turn
        if move.is_huff:
            return self._huffed(mine, theirs ^ move.captured, turn, depth, to_beat, WIN)
        return self._after(move, mine, theirs, turn, depth, to_beat, WIN)

    def _after(self, move: Move, mine: int, theirs: int, turn: int, depth: int, alpha: int, beta: int) -> int:
        """The worth of a move to the side that makes it."""
        huffable = self.game.huffable(mine, theirs, move)
        mine ^= move.moved
        theirs ^= move.captured
        # One repeat is scored as the draw that it leads to.
        if not move.captured and layout(theirs, mine, turn + 1, huffable) in self.seen:
            return 0
        if huffable:  # Which man is huffed matters little beside the loss of one, so only the first is tried.
            return -self._huffed(theirs, mine ^ (huffable & -huffable), turn + 1, depth - 1, -beta, -alpha)
        return -self._value(theirs, mine, turn + 1, depth - 1, -beta, -alpha)

    def _huffed(self, mine: int, theirs: int, turn: int, depth: int, alpha: int, beta: int) -> int:
        if self.game.too_few(theirs, turn + 1):
            return -self._loss(turn)
        return self._value(mine, theirs, turn, depth, alpha, beta)

    def _value(self, mine: int, theirs: int, turn: int, depth: int, alpha: int, beta: int) -> int:
        """The worth of a position to the side to move."""
        self.positions += 1
        if self.positions % POSITIONS_BETWEEN_CHECKS == 0 and not self.budget(self.positions):
            raise BudgetSpentError
        if self.game.too_few(mine, turn):
            return self._loss(turn)
        if depth <= 0:
            return self._settled_value(mine, theirs, turn, depth, alpha, beta)

        key = layout(mine, theirs, turn, 0)
        best_score = self._loss(turn)
        for move in self._likeliest_first(self.game.moves(mine, theirs, turn), key, turn):
            score = self._after(move, mine, theirs, turn, depth, max(alpha, best_score), beta)
            if score > best_score:
                best_score = score
                if len(self.best_moves) < REMEMBERED_MOVES or key in self.best_moves:
                    self.best_moves[key] = move
                if score >= beta:
                    self.refutations[turn] = move
                    break
        return best_score

    def _settled_value(self, mine: int, theirs: int, turn: int, depth: int, alpha: int, beta: int) -> int:
        """A position's worth once its captures are played out, since a count in mid-exchange misleads."""
        best_score = self.judge(mine, theirs, turn)
        if best_score >= beta or depth <= -EXCHANGE_DEPTH:
            return best_score
        moves = self.game.moves(mine, theirs, turn)
        if not moves:
            return self._loss(turn)
        for move in filter(attrgetter("captured"), moves):
            best_score = max(best_score, self._after(move, mine, theirs, turn, depth, max(alpha, best_score), beta))
            if best_score >= beta:
                break
        return best_score

    def _likeliest_first(self, moves: list[Move], key: Layout, turn: int) -> list[Move]:
        moves.sort(key=lambda move: -move.captured.bit_count())
        for favourite in (self.refutations.get(turn), self.best_moves.get(key)):
            if favourite is not None and favourite in moves:
                moves.remove(favourite)
                moves.insert(0, favourite)
        return moves

    def _loss(self, turn: int) -> int:
        return turn - self.position.turn - WIN

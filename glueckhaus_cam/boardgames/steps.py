"""The ways in which men move: placed, stepped along a line, or jumped over an enemy."""

from glueckhaus_cam.boardgames.board import Board, each
from glueckhaus_cam.boardgames.game import Move


class Steps:
    """Lists moves on one board. Plain moves are made once, since a search asks for millions."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self._placings = [Move(name, point) for point, name in board.names.items()]
        self._slides = {
            point: [(end, self.between(point, end)) for end in each(neighbours)]
            for point, neighbours in board.neighbours.items()
        }

    def between(self, origin: int, end: int) -> Move:
        return Move(f"{self.board.names[origin]}-{self.board.names[end]}", origin | end)

    def placings(self, taken: int) -> list[Move]:
        return [move for move in self._placings if not move.moved & taken]

    def slides(self, men: int, taken: int) -> list[Move]:
        return [move for man in each(men) for end, move in self._slides[man] if not end & taken]

    def jumpers(self, mine: int, theirs: int) -> int:
        """Those of my men that can jump."""
        taken = mine | theirs
        found = 0
        for man in each(mine & self.board.around(theirs)):
            for middle, end in self.board.threes[man]:
                if middle & theirs and not end & taken:
                    found |= man
        return found

    def jumps(self, mine: int, theirs: int, may_stop: bool = True) -> list[Move]:
        """Every chain of jumps: to each landing if the man `may_stop`, and otherwise to the last."""
        names, threes = self.board.names, self.board.threes
        moves = []
        # A chain is its name so far, the man's origin, where it now stands, and the enemies that are left.
        chains = [(names[man], man, man, theirs) for man in each(mine & self.board.around(theirs))]
        while chains:
            name, origin, point, enemies = chains.pop()
            taken = mine ^ origin | enemies
            goes_on = False
            for middle, end in threes[point]:
                if middle & enemies and not end & taken:
                    chains.append((f"{name}-{names[end]}", origin, end, enemies ^ middle))
                    goes_on = True
            if enemies != theirs and (may_stop or not goes_on):
                moves.append(Move(name, origin ^ point, theirs ^ enemies))
        return moves

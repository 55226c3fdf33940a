"""A move made one touched point at a time."""

from dataclasses import dataclass, replace
from itertools import pairwise

from glueckhaus_cam.boardgames.game import Move
from glueckhaus_cam.boardgames.morris import Morris
from glueckhaus_cam.boardgames.position import Position


@dataclass(frozen=True)
class Draft:
    """The points touched so far in this turn. They begin at least one of the position's moves."""

    position: Position
    points: tuple[str, ...] = ()

    @property
    def held(self) -> str | None:
        """Where the man that is being moved now stands."""
        return self.points[-1] if self.points else None

    @property
    def only_picked(self) -> bool:
        """Whether a man is chosen but has not left its point, so that the player may still choose another."""
        return len(self.points) == 1 and not self.position.unplaced(self.position.side)

    @property
    def under_way(self) -> bool:
        return bool(self.points) and not self.only_picked

    @property
    def removing(self) -> bool:
        """Whether a mill is closed, and the enemy's man is still to be chosen."""
        return self.under_way and isinstance(self.position.game, Morris)

    def next_points(self) -> set[str]:
        """The points that lead on to a move."""
        touched = len(self.points)
        paths = (move.points for move in self.position.moves())
        return {path[touched] for path in paths if len(path) > touched and path[:touched] == self.points}

    def huffs(self) -> dict[str, Move]:
        return {} if self.under_way else {huff.points[0]: huff for huff in self.position.huffs()}

    def whole_move(self) -> Move | None:
        """The move that these points make if the player stops here."""
        return next((move for move in self.position.moves() if move.points == self.points), None)

    def men(self) -> tuple[int, int]:
        """The mover's men and the enemy's, as they stand in mid-move."""
        board, mine, theirs = self.position.game.board, self.position.mine, self.position.theirs
        path = [board.points[name] for name in self.points]
        if path:
            mine = mine & ~path[0] | path[-1]
        if not self.removing:
            theirs &= ~sum(board.between(*jump) for jump in pairwise(path))
        return mine, theirs

    def touch(self, point: str) -> "Draft | Move | None":
        """The draft after one more touch, or the move or huff that it completes, or None if it is not allowed."""
        if point in self.next_points():
            longer = replace(self, points=(*self.points, point))
            return longer if longer.next_points() else longer.whole_move()
        if point in self.huffs():
            return self.huffs()[point]
        if self.only_picked:
            afresh = Draft(self.position)
            return afresh if point == self.held else afresh.touch(point)
        return self.whole_move() if point == self.held else None

"""Follows one data folder from run to run, with a game of its own that no cut can touch."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.power_cuts.process import Line, TableProcess, require
from glueckhaus_cam.logbook import Archive, Selection, check_log
from glueckhaus_cam.rules.game import Game
from glueckhaus_cam.rules.house import house_rules

PLAYERS = ("Lions", "Dragons", "Bears")

Faces = tuple[int, ...]


def logged(data: Path) -> list[tuple[int, str | None, Faces]]:
    return [(roll.id, roll.player, tuple(sorted(roll.faces))) for roll in Archive(data).rolls(Selection())]


def _new_game() -> Game:
    return Game.start(house_rules("classroom"), range(len(PLAYERS)))


class Replay:
    def __init__(self, data: Path) -> None:
        self.data = data
        self.log: list[tuple[int, str | None, Faces]] = []
        self.announced = self.unannounced = self.resumes = 0
        self._game = _new_game()

    def check(self, run: TableProcess, thrown: Sequence[Faces]) -> list[Faces]:
        """Compare what a run of `play` said and stored with what it was given. Returns the rolls that it stored."""
        require(not [line for line in run.lines("health") if line["problem"]], f"It complains: {run.lines('health')}")
        for opening in run.lines("start", "resume")[:1]:
            self._check_coins(opening, self._game if opening["event"] == "resume" else self._open_game())
            self.resumes += opening["event"] == "resume"
        check_log(self.data)
        log, said = logged(self.data), run.lines("roll")
        require(log[: len(self.log)] == self.log, "Earlier rolls have changed.")
        new, self.log = log[len(self.log) :], log
        heard = [(line["id"], line["player"], tuple(sorted(line["faces"]))) for line in said]
        require(new[: len(heard)] == heard, f"Announced {heard}, but stored {new}.")
        require(len(new) <= len(heard) + 1, "More than one roll was stored and never announced.")
        rest = iter(tuple(sorted(faces)) for faces in thrown)
        require(all(faces in rest for _, _, faces in new), f"Stored {new}, but {thrown} was thrown.")
        for number, (_, player, faces) in enumerate(new):
            self._game, ruling = self._open_game().roll(faces)
            require(player == PLAYERS[ruling.player], f"{player} threw out of turn.")
            for line in said[number : number + 1]:
                self._check_coins(line, self._game)
        self.announced += len(heard)
        self.unannounced += len(new) - len(heard)
        return [faces for _, _, faces in new]

    def _open_game(self) -> Game:
        return _new_game() if self._game.over else self._game

    @staticmethod
    def _check_coins(line: Line, game: Game) -> None:
        board = {str(square): coins for square, coins in game.board.items()}
        purses = {PLAYERS[seat.player]: seat.purse for seat in game.seats}
        require((line["board"], line["purses"]) == (board, purses), f"Expected {board} and {purses}, not {line}.")

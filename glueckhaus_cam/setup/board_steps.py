"""Setup's step for the wooden board. A table plays without it, so no problem here is fatal."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from glueckhaus_cam.camera.messages import AwaitCoins, BoardFinding, BoardTask, FindLight, OutlineSquares, SeeBoard
from glueckhaus_cam.camera.supervisor import CameraSupervisor
from glueckhaus_cam.devices.lights import DEFAULT_MAP, Lights
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules.board import SQUARES
from glueckhaus_cam.setup import problems
from glueckhaus_cam.setup.dialogue import Dialogue, Mark, Status, StoppedError
from glueckhaus_cam.setup.square_names import marks_for, match_lights, tap_squares
from glueckhaus_cam.speech.setup_phrases import SetupLine
from glueckhaus_cam.vision.coins.layout import BoardLayout
from glueckhaus_cam.vision.tray.calibration import Calibration, is_usable
from glueckhaus_cam.vision.tray.region import Point

CLEAR_SECONDS = 8.0  # To clear the board, when nobody can say that it is done.
FIRST_COIN_SECONDS = 45.0
NEXT_COIN_SECONDS = 15.0
MOST_CHANGES = 40  # In the number of coins. Laying them one by one takes a dozen.
COIN_DIE_WIDTHS = 1.35  # A first guess at a coin: 22 mm beside a 16 mm die.
LEAST_LIGHTS = 5  # With fewer in view, the board is not meant to be watched.
RETRIES = {"again": "Try again", "clear": "Clear the board and start over", "skip": "Skip the board"}


class BoardSteps:
    """A coin in the middle of each square shows where the squares are; the LEDs, or taps, say which is which.

    The calibration's board is given up only for a new one that is whole, or when staff say so.
    """

    def __init__(
        self, camera: CameraSupervisor, lights: Lights, dialogue: Dialogue, calibration: Calibration, guided: bool
    ) -> None:
        self._camera = camera
        self._lights = lights
        self._dialogue = dialogue
        self._calibration = calibration
        self._known = calibration.board
        self._die_px = calibration.die_px or problems.GOOD_DIE_PX
        self._guided = guided

    def run(self) -> BoardLayout | None:
        """As the last step of a whole setup. Returns the board to watch from now on."""
        self._dialogue.step("board", "Looking for the board.")
        with self._unlit():
            in_view = self._perform(SeeBoard(known=self._known)).layout is not None
        if not self._guided:  # A game may be under way, with its coins on the board.
            return self._known if in_view else self.learn()
        text = "Shall the camera watch the coins? It must see the whole board."
        choices = {"no": "No", "learn": "Yes, learn the board"}
        if self._known:
            text = f"The board from before is {'in view' if in_view else 'not in view now'}. Keep it?"
            choices = {"keep": "Keep it", "learn": "Learn the board again"}
        if self._dialogue.ask(text, choices).choice == "learn":
            return self.learn()
        if not in_view:
            self._dialogue.judge(Status.SKIPPED)
        return self._known

    def learn(self) -> BoardLayout | None:
        self._dialogue.step("board", "Looking for the board.")
        with self._unlit():
            self._perform(SeeBoard())
            lights = self._find_lights()
            if self._guided or set(SQUARES) <= set(lights):
                if layout := self._learn_with(lights):
                    self._dialogue.say_in_full(SetupLine.BOARD_LEARNED)
                    return layout
            elif len(lights) >= LEAST_LIGHTS:
                self._dialogue.report([problems.BOARD_CUT_OFF])
            elif not self._known:
                self._dialogue.judge(Status.SKIPPED)
                return None
        self._dialogue.report([problems.BOARD_KEPT if self._known else problems.NO_BOARD])
        self._dialogue.judge(Status.FAILED)
        return self._known

    def _learn_with(self, lights: Mapping[int, Point]) -> BoardLayout | None:
        squares = sorted({*SQUARES, *lights, *self._calibration.lights})
        size = self._calibration.frame_size
        coins, middles = self._see_bare_board(), None
        while middles is None:
            coins = self._await_coins(squares, lights, coins)
            if len(coins.places) < len(squares):
                missing = problems.coins_missing(_count_in_words(squares, lights, coins.places))
                self._dialogue.say_in_full(SetupLine.COIN_MISSING)
                self._show_coins(lights, coins.places, missing.text)
                choice = self._dialogue.ask(missing.text, RETRIES, frame_size=size).choice if self._guided else "skip"
                if choice == "skip":
                    self._dialogue.report([missing])
                    return None
                coins = self._see_bare_board() if choice == "clear" else coins
                continue
            if coins.coin_px < problems.GOOD_COIN_PX:
                self._dialogue.report([problems.small_coins(coins.coin_px)])
            if coins.coin_px < problems.SMALLEST_COIN_PX:
                return None
            middles = match_lights(lights, coins.places)
            if len(middles) < len(squares):
                if not self._guided:
                    self._dialogue.report([problems.LIGHTS_ELSEWHERE])
                    return None
                middles = {}
                self._dialogue.say(SetupLine.TAP_SQUARES)
            if self._guided:
                middles = tap_squares(self._dialogue, squares, coins.places, middles, size)
        layout = self._perform(OutlineSquares(middles, coins.coin_px)).layout
        if layout and is_usable(layout, size):
            return layout
        self._dialogue.report([problems.BOARD_CUT_OFF])
        return None

    @contextmanager
    def _unlit(self) -> Iterator[None]:
        self._lights.light_led(self._lights.led_count)  # There is no such LED, so all are dark.
        try:
            yield
        finally:
            self._lights.light_led(None)

    def _find_lights(self) -> dict[int, Point]:
        """Where each square's LED shines, of those that are in view."""
        leds = self._calibration.lights or DEFAULT_MAP
        places: dict[int, Point] = {}
        for square, led in sorted(leds.items()):
            if led < self._lights.led_count:
                self._lights.light_led(led)
                for place in self._perform(FindLight()).places:
                    # A bright thing that came into view is seen again for each LED.
                    if all(math.dist(place, other) > self._die_px / 2 for other in places.values()):
                        places[square] = place
        self._lights.light_led(self._lights.led_count)
        return places

    def _see_bare_board(self) -> BoardFinding:
        self._dialogue.step("board", SetupLine.CLEAR_BOARD.value, done=0.3)
        self._dialogue.say_in_full(SetupLine.CLEAR_BOARD)
        if self._guided:
            self._dialogue.ask(SetupLine.CLEAR_BOARD.value, {"done": "It is clear"})
        self._perform(SeeBoard(0.0 if self._guided else CLEAR_SECONDS))
        self._dialogue.say(SetupLine.LAY_COINS)
        return BoardFinding(coin_px=COIN_DIE_WIDTHS * self._die_px)

    def _await_coins(self, squares: Sequence[int], lights: Mapping[int, Point], coins: BoardFinding) -> BoardFinding:
        """Show each coin as it is seen, until there is one for every square or no more come."""
        for _ in range(MOST_CHANGES):
            text = f"{SetupLine.LAY_COINS.value} {_count_in_words(squares, lights, coins.places)}"
            self._show_coins(lights, coins.places, text)
            seconds = NEXT_COIN_SECONDS if coins.places else FIRST_COIN_SECONDS
            last, coins = coins, self._perform(AwaitCoins(len(squares), coins, seconds))
            if len(coins.places) >= len(squares) or len(coins.places) == len(last.places):
                break
        return coins

    def _show_coins(self, lights: Mapping[int, Point], coins: Sequence[Point], text: str) -> None:
        size = width, height = self._calibration.frame_size
        empty = [(square, *lights[square]) for square in _empty_squares(lights, coins)]
        marks = marks_for(coins, {}, size) + [Mark(x / width, y / height, str(n), missing=True) for n, x, y in empty]
        self._dialogue.step("board", text, 0.6, marks)

    def _perform(self, task: BoardTask) -> BoardFinding:
        view = self._camera.perform(task, self._dialogue.stopped)
        if view is None:
            raise StoppedError
        if view.frame_size != self._calibration.frame_size:
            raise BadInputError("The tray was set up with another camera. Set up the whole table.")
        return view.board


def _empty_squares(lights: Mapping[int, Point], coins: Sequence[Point]) -> list[int]:
    """As far as the LEDs tell. A few coins would fit many places on the board, and so tell nothing."""
    middles = match_lights(lights, coins)
    return sorted(set(lights) - set(middles)) if len(middles) >= max(len(coins), len(lights) - 3) else []


def _count_in_words(squares: Sequence[int], lights: Mapping[int, Point], coins: Sequence[Point]) -> str:
    text = f"The camera sees {len(coins)} of {len(squares)} coins"
    if empty := _empty_squares(lights, coins):
        return f"{text}, and none on {' or '.join(map(str, empty))}."
    return f"{text}: those with a ring in the picture." if coins else f"{text}."

"""Setup's step for the wooden board. A table plays without it, so no problem here is fatal."""

import math
import statistics
from collections.abc import Mapping, Sequence

from glueckhaus_cam.camera.messages import AwaitCoins, BoardFinding, BoardTask, FindLight, OutlineSquares, SeeBoard
from glueckhaus_cam.camera.supervisor import CameraSupervisor
from glueckhaus_cam.devices.lights import DEFAULT_MAP, Lights
from glueckhaus_cam.rules.board import SQUARES
from glueckhaus_cam.setup import problems
from glueckhaus_cam.setup.dialogue import Dialogue, StoppedError
from glueckhaus_cam.speech.setup_phrases import Phrase
from glueckhaus_cam.vision.coins.layout import BoardLayout
from glueckhaus_cam.vision.tray.calibration import Calibration, is_usable
from glueckhaus_cam.vision.tray.region import Point

CLEAR_SECONDS = 8.0  # To clear the board, when nobody can say that it is done.
COINS_SECONDS = 45.0
COIN_DIE_WIDTHS = 1.35  # A first guess at a coin: 22 mm beside a 16 mm die.
LEAST_LIGHTS = 5  # With fewer in view, the board is not meant to be watched.
MOST_STRAY = 0.6  # Of the step between squares: how far a coin may lie from where its LED suggests.


class BoardSteps:
    """A coin in the middle of each square shows where the squares are; the LEDs, or taps, say which is which."""

    def __init__(
        self, camera: CameraSupervisor, lights: Lights, dialogue: Dialogue, calibration: Calibration, guided: bool
    ) -> None:
        self._camera = camera
        self._lights = lights
        self._dialogue = dialogue
        self._calibration = calibration
        self._die_px = calibration.die_px or problems.GOOD_DIE_PX
        self._guided = guided

    def run(self) -> BoardLayout | None:
        self._dialogue.step("board", "Looking for the board.")
        old = self._camera.calibration
        known = old.board if old and old.frame_size == self._calibration.frame_size else None
        try:
            self._lights.light_led(self._lights.led_count)  # There is no such LED, so all are dark.
            known = self._perform(SeeBoard(known=known)).layout
            if self._guided:
                choice = self._ask_whether(known)
                if choice != "learn":
                    return known if choice == "keep" else None
                self._perform(SeeBoard())  # The board may have been put in place meanwhile.
            elif known:  # A game may be under way, with its coins on the board.
                return known
            return self._learn()
        finally:
            self._lights.light_led(None)

    def _ask_whether(self, known: BoardLayout | None) -> str:
        choices = {"keep": "Yes, as before"} if known else {}
        choices |= {"no": "No", "learn": "Yes, learn the board"}
        return self._dialogue.ask("Shall the camera watch the coins? It must see the whole board.", choices).choice

    def _learn(self) -> BoardLayout | None:
        lights = self._find_lights()
        if not self._guided and not set(SQUARES) <= set(lights):
            self._dialogue.report([problems.BOARD_CUT_OFF] if len(lights) >= LEAST_LIGHTS else [])
            return None
        squares = sorted({*SQUARES, *lights, *self._calibration.lights})
        coins = self._await_coins(len(squares))
        if len(coins.places) < len(squares):
            self._dialogue.report([problems.coins_missing(len(coins.places), len(squares))])
            return None
        if coins.coin_px < problems.GOOD_COIN_PX:
            self._dialogue.report([problems.small_coins(coins.coin_px)])
        if coins.coin_px < problems.SMALLEST_COIN_PX:
            return None
        middles = match_lights(lights, coins.places) if len(lights) == len(squares) else None
        if not middles and not self._guided:
            self._dialogue.report([problems.LIGHTS_ELSEWHERE])
            return None
        layout = self._perform(OutlineSquares(middles or self._tap(squares, coins.places), coins.coin_px)).layout
        if not layout or not is_usable(layout, self._calibration.frame_size):
            self._dialogue.report([problems.BOARD_CUT_OFF])
            return None
        self._dialogue.say_in_full(Phrase.BOARD_LEARNED)
        return layout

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

    def _await_coins(self, count: int) -> BoardFinding:
        self._dialogue.step("board", Phrase.CLEAR_BOARD.value, done=0.3)
        self._dialogue.say_in_full(Phrase.CLEAR_BOARD)
        if self._guided:
            self._dialogue.ask(Phrase.CLEAR_BOARD.value, {"done": "It is clear"})
        self._perform(SeeBoard(0.0 if self._guided else CLEAR_SECONDS))
        self._dialogue.step("board", Phrase.LAY_COINS.value, done=0.6)
        self._dialogue.say(Phrase.LAY_COINS)
        return self._perform(AwaitCoins(count, COIN_DIE_WIDTHS * self._die_px, COINS_SECONDS))

    def _tap(self, squares: Sequence[int], coins: Sequence[Point]) -> dict[int, Point]:
        """A tap chooses the nearest coin that has no square yet."""
        self._dialogue.say(Phrase.TAP_SQUARES)
        size = width, height = self._calibration.frame_size
        chosen: list[Point] = []
        while len(chosen) < len(squares):
            free = [coin for coin in coins if coin not in chosen]
            choices = {"corners": "That is it"} | ({"back": "Back"} if chosen else {})
            marker = ((free[0][0] / width, free[0][1] / height),)
            text = f"Tap the coin on square {squares[len(chosen)]}."
            reply = self._dialogue.ask(text, choices, corners=marker, frame_size=size)
            if reply.choice == "back":
                chosen.pop()
            else:
                ((x, y),) = reply.corners or marker
                chosen.append(_nearest(free, (x * width, y * height)))
        return dict(zip(squares, chosen, strict=True))

    def _perform(self, task: BoardTask) -> BoardFinding:
        view = self._camera.perform(task, self._dialogue.stopped)
        if view is None:
            raise StoppedError
        return view.board


def match_lights(lights: Mapping[int, Point], coins: Sequence[Point]) -> dict[int, Point] | None:
    """Each square's coin. An LED may sit in a corner, nearer to another square's coin, but all sit alike."""
    places = list(lights.values())
    step = statistics.median(sorted(math.dist(place, other) for other in places)[1] for place in places)
    x, y = places[0]
    offsets = [(0.0, 0.0), *((cx - x, cy - y) for cx, cy in coins if math.dist((x, y), (cx, cy)) < 1.2 * step)]
    best, least = None, math.inf
    for right, down in offsets:
        aims = {square: (x + right, y + down) for square, (x, y) in lights.items()}
        middles = {square: _nearest(coins, aim) for square, aim in aims.items()}
        strays = [math.dist(aims[square], middle) for square, middle in middles.items()]
        if len(set(middles.values())) == len(lights) and max(strays) < MOST_STRAY * step and sum(strays) < least:
            best, least = middles, sum(strays)
    return best


def _nearest(points: Sequence[Point], aim: Point) -> Point:
    return min(points, key=lambda point: math.dist(point, aim))

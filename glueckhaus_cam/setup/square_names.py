"""Which coin lies on which square: told by the LEDs, or by taps on the picture."""

import math
import statistics
from collections.abc import Mapping, Sequence

from glueckhaus_cam.setup.dialogue import Dialogue, Mark
from glueckhaus_cam.speech.setup_phrases import SetupLine
from glueckhaus_cam.vision.tray.region import Point

MOST_STRAY = 0.6  # Of the step between squares: how far a coin may lie from where its LED suggests.

Middles = dict[int, Point]


def match_lights(lights: Mapping[int, Point], coins: Sequence[Point]) -> Middles:
    """The coin of as many squares as can be told. An LED may sit nearer to another square's coin, but all sit alike."""
    if len(lights) < 2 or not coins:
        return {}
    places = [complex(*place) for place in lights.values()]
    step = statistics.median(sorted(abs(place - other) for other in places)[1] for place in places)
    ways = [complex(*coin) - place for coin in coins for place in places]

    def matched(way: complex) -> tuple[int, float, Middles]:
        nearest: dict[Point, tuple[float, int]] = {}
        for square, place in zip(lights, places, strict=True):
            stray, coin = min((abs(complex(*coin) - place - way), coin) for coin in coins)
            if stray < MOST_STRAY * step:
                nearest[coin] = min(nearest.get(coin, (math.inf, 0)), (stray, square))
        strays = sum(stray for stray, _ in nearest.values())
        return len(nearest), -strays, {square: coin for coin, (_, square) in nearest.items()}

    tries = [matched(way) for way in (0j, *ways) if abs(way) < 1.2 * step]
    return max(tries, key=lambda tried: tried[:2])[2]


def marks_for(coins: Sequence[Point], middles: Middles, size: tuple[int, int]) -> list[Mark]:
    squares = {coin: str(square) for square, coin in middles.items()}
    return [Mark(coin[0] / size[0], coin[1] / size[1], squares.get(coin, "")) for coin in coins]


def tap_squares(
    dialogue: Dialogue, squares: Sequence[int], coins: Sequence[Point], middles: Middles, size: tuple[int, int]
) -> Middles | None:
    """Ask for the squares that `middles` lacks, then have all confirmed. None if the coins are to be looked for again.

    A tap always names the coin that was tapped. If that had another number, the other is asked for again at the end.
    """
    taps = tuple(f"coin {number}" for number in range(1, len(coins) + 1))
    history = [(middles, [square for square in squares if square not in middles])]
    while True:
        middles, unnamed = history[-1]
        if unnamed:
            text, choices = f"Tap the coin on square {unnamed[0]}.", {}
        else:
            text, choices = (
                "Does each coin show its square’s number? If not, tap a wrong one.",
                {"yes": "Yes, all are right"},
            )
            dialogue.say(SetupLine.CHECK_SQUARES)
        choices |= ({"back": "Back"} if len(history) > 1 else {}) | {"again": "Look for the coins again"}
        dialogue.step("board", text, done=0.8, marks=marks_for(coins, middles, size))
        match dialogue.ask(text, choices, taps=taps, frame_size=size).choice:
            case "yes":
                return middles
            case "again":
                return None
            case "back":
                history.pop()
            case tap:
                coin = coins[taps.index(tap)]
                freed = [square for square, other in middles.items() if other == coin]
                kept = {square: other for square, other in middles.items() if other != coin}
                history.append((kept | dict.fromkeys(unnamed[:1], coin), unnamed[1:] + freed))

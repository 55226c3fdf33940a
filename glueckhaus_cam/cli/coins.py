"""`coins`: the coins in pictures."""

from pathlib import Path

import click
import cv2

from glueckhaus_cam.cli.options import json_option, print_json
from glueckhaus_cam.cli.read import frames_of, save_marked
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_COIN_PX, MIN_COIN_PX
from glueckhaus_cam.vision.coins.finder import SURE, CoinCount, CoinFinder
from glueckhaus_cam.vision.dice.annotate import DOUBT_COLOUR, SURE_COLOUR
from glueckhaus_cam.vision.dice.reading import Frame


@click.command("coins")
@click.argument("pictures", nargs=-1, required=True)
@click.option("--coin-px", type=float, required=True, metavar="N", help="The rough width of a coin in the pictures.")
@click.option("--annotate", "marked", type=click.Path(path_type=Path), metavar="DIR", help="Save marked copies here.")
@json_option
def command(pictures: tuple[str, ...], coin_px: float, marked: Path | None, as_json: bool) -> int:
    """Count the coins and other round counters in pictures, or in folders of pictures."""
    if not MIN_COIN_PX <= coin_px <= MAX_COIN_PX:
        raise BadInputError(
            f"A coin cannot be {coin_px:g} pixels wide. Give --coin-px from {MIN_COIN_PX} to {MAX_COIN_PX}."
        )
    finder, status = CoinFinder(), 0
    for name, frame in frames_of(pictures):
        if isinstance(frame, BadInputError):
            status = 2
            click.echo(" ".join(str(frame).splitlines()), err=True)
            if as_json:
                print_json({"file": name, "error": str(frame), "sure": False, "coins": []})
            continue
        count = finder.count(frame, coin_px)
        if as_json:
            coins = [
                {"x": round(c.x, 1), "y": round(c.y, 1), "confidence": round(c.confidence, 3)} for c in count.coins
            ]
            print_json({"file": name, "sure": count.sure, "coins": coins})
        else:
            words = "1 coin" if len(count.coins) == 1 else f"{len(count.coins) or 'no'} coins"
            click.echo(f"{click.format_filename(name)}: {words if count.sure else f'unsure. Best guess: {words}'}")
        if marked:
            save_marked(_ringed(frame, count), marked, Path(name).stem)
    return status


def _ringed(frame: Frame, count: CoinCount) -> Frame:
    marked = frame.copy()
    for coin in count.coins:
        colour, weight = SURE_COLOUR if coin.confidence >= SURE else DOUBT_COLOUR, max(1, round(coin.size / 24))
        cv2.circle(marked, (round(coin.x), round(coin.y)), round(coin.size / 2), colour, weight, cv2.LINE_AA)
    return marked

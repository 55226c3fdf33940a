"""Still pictures of dice, for the reader's tests."""

from dataclasses import replace

from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.simulation.trays import Tray
from training import numerals


def picture(*faces, stage=None):
    stage = stage or Stage()
    for number, face in enumerate(faces):
        stage.lay(number, face)
    return next(stage.hold(0))


def numeral_stage(seed=0):
    """The plain tray, with numerals on its dice in place of pips."""
    tray = Tray.plain()
    faces = tuple(replace(f, mark=numerals.mark(str(len(f.pips)), "_eb_____.pfb", 0.6)) for f in tray.style.faces)
    return Stage(seed, tray=replace(tray, style=replace(tray.style, faces=faces)))

"""Draws the tray mat and the guide's pictures: `python -m calibration.draw`."""

from pathlib import Path

import cv2
import numpy as np
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from glueckhaus_cam.camera.jpeg import live_view
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.vision.dice.reader import Reader
from glueckhaus_cam.vision.dice.reading import Frame
from glueckhaus_cam.vision.tray.outline import find_tray

FOLDER = Path(__file__).parent
PAGE_MM = (279, 210)  # What A4 and Letter have in common, sideways.
MAT_MM = (240, 180)
BORDER_MM = 5
FELT = (0.42, 0.55, 0.45)  # Halfway between black and white, so that both kinds of dice stand out.
RULER_MM = 100


def draw_mat(path: Path) -> None:
    """The floor is left plain: any ornament might pass for pips."""
    page = Canvas(str(path), pagesize=(PAGE_MM[0] * mm, PAGE_MM[1] * mm), invariant=True)
    page.setTitle("Glückhaus Cam tray mat")
    left, bottom = (PAGE_MM[0] - MAT_MM[0]) / 2, PAGE_MM[1] - MAT_MM[1] - 10
    for inset, colour in ((0, (0, 0, 0)), (BORDER_MM, FELT)):
        page.setFillColorRGB(*colour)
        width, height = (side - 2 * inset for side in MAT_MM)
        page.rect((left + inset) * mm, (bottom + inset) * mm, width * mm, height * mm, stroke=0, fill=1)
    page.setFillColorRGB(0, 0, 0)
    page.setFont("Helvetica", 9)
    words = f"Print at actual size, on matt paper. Cut outside the border. The line is {RULER_MM} mm."
    page.drawString(left * mm, (bottom - 9) * mm, words)
    right = left + MAT_MM[0]
    page.line((right - RULER_MM) * mm, (bottom - 9) * mm, right * mm, (bottom - 9) * mm)
    page.save()


def good_view() -> Frame:
    stage = Stage(seed=3)
    stage.lay(0, 3, 250 + 200j)
    stage.lay(1, 6, 390 + 290j)
    return next(stage.hold(0))


def bad_views() -> dict[str, Frame]:
    """One rendered view for each problem that setup names."""
    view = good_view()
    glint = cv2.ellipse(np.zeros_like(view), (430, 150), (90, 45), 20, 0, 360, (255, 255, 255), cv2.FILLED)
    return {
        "dark": cv2.convertScaleAbs(view, alpha=0.15),
        "glare": cv2.addWeighted(view, 1, cv2.GaussianBlur(glint, (0, 0), 20), 1.2, 0),
        "blurred": cv2.GaussianBlur(view, (0, 0), 5),
        "small": _seen_at(view, [(144, 108), (496, 108), (496, 372), (144, 372)]),
        "slanted": _seen_at(view, [(110, 40), (530, 40), (670, 470), (-30, 470)]),
        "cut-off": _seen_at(view, [(130, 70), (770, 70), (770, 550), (130, 550)]),
    }


def _seen_at(view: Frame, corners: list[tuple[int, int]]) -> Frame:
    height, width = view.shape[:2]
    whole = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    warp = cv2.getPerspectiveTransform(whole, np.array(corners, np.float32))
    cloth = view[:20].mean(axis=(0, 1)).tolist()
    return cv2.warpPerspective(view, warp, (width, height), borderValue=cloth)


def main() -> None:
    draw_mat(FOLDER / "tray-mat.pdf")
    pictures = FOLDER / "pictures"
    pictures.mkdir(exist_ok=True)
    view = good_view()
    (pictures / "good.jpg").write_bytes(live_view(view, find_tray(view).corners, Reader().read(view)))
    for name, frame in bad_views().items():
        cv2.imwrite(str(pictures / f"{name}.jpg"), cv2.resize(frame, (240, 180), interpolation=cv2.INTER_AREA))


if __name__ == "__main__":
    main()

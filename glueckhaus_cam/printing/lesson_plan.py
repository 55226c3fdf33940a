"""A one-page plan for a lesson on chance, with a chart for the class to fill in."""

from collections import Counter
from itertools import product

from reportlab.lib.enums import TA_CENTER
from reportlab.platypus import Table

from glueckhaus_cam.printing.paper import MM
from glueckhaus_cam.printing.sheet import draw_fitted, draw_heading, finished, new_pdf
from glueckhaus_cam.printing.text import BOLD, CREAM, TIMBER, grid, heading, numbered, paragraph
from glueckhaus_cam.speech.wording import Wording

BODY, HEADING = 12.5, 19  # Points.
WAYS = Counter(map(sum, product(range(1, 7), repeat=2)))  # In which two dice make each total.


def lesson_plan_pdf(wording: Wording, paper: str) -> bytes:
    _ = wording.gettext
    canvas, page = new_pdf(_("A lesson with two dice"), paper)
    area = draw_heading(
        canvas, page, _("A lesson with two dice"), _("Chance and history in 45 minutes, from age eight")
    )
    aim = _("The children find out why some totals come more often than others, and why a few throws can mislead.")
    before = _(
        "On the staff page, choose New game, then A school class. Give the number of children and 20 minutes. The "
        "table proposes teams, and says how many coins to bring. Put the display where all can see it."
    )
    steps = [
        _(
            "Tell (5 minutes). People played a game like this, on a painted board, in the late Middle Ages. Ask: "
            "what would you play in the evening, with no screen and no lamp but a candle?"
        ),
        _("Guess (5 minutes). Which total will come most often, and which least? Count the hands for each guess."),
        _("Play (20 minutes). The voice says which child is next. One child of each team keeps a tally below."),
        _("Look (5 minutes). Show the class’s chart on the display. Who guessed well? What shape do the bars make?"),
        _(
            "Explain (10 minutes). With two dice of different colours, list the ways to make each total. There are "
            "36 in all: six make 7, and only one makes 12."
        ),
    ]
    questions = [
        _("Why is the King on 12, and the Wedding on 7? (A rare throw wins the most. A common one fills the board.)"),
        _("No 12 has come for a long time. Is it due? (No. Dice do not remember: it is 1 in 36 every time.)"),
        _("Why do our bars differ from what chance expects? (A few throws vary a lot. Many throws come closer.)"),
        _("Did the winners play better? (No. Nobody makes a choice in this game.)"),
    ]
    parts = [
        heading(_("The aim"), HEADING),
        paragraph(aim, BODY),
        heading(_("Before the lesson"), HEADING),
        paragraph(before, BODY),
        heading(_("The lesson"), HEADING),
        *numbered(steps, BODY),
        heading(_("Questions to ask"), HEADING),
        *numbered(questions, BODY),
        heading(_("Our throws"), HEADING, spaceAfter=4),
        _tally(wording, area.width),
    ]
    draw_fitted(canvas, area, parts)
    return finished(canvas)


def _tally(wording: Wording, width: float) -> Table:
    _ = wording.gettext
    rows: dict[str, list[object]] = {
        _("Total"): list(WAYS),
        _("Ways in 36"): list(WAYS.values()),
        _("Tally"): [""] * len(WAYS),
    }
    cells = [
        [paragraph(str(cell), BODY, BOLD, alignment=TA_CENTER) for cell in (title, *row)] for title, row in rows.items()
    ]
    every_cell = ((0, 0), (-1, -1))
    return grid(
        cells,
        (0.16 * width, *[0.84 * width / len(WAYS)] * len(WAYS)),
        ("GRID", *every_cell, 0.8, TIMBER),
        ("RIGHTPADDING", *every_cell, 0),
        ("BACKGROUND", (0, 0), (-1, 0), CREAM),
        ("BOTTOMPADDING", (0, -1), (-1, -1), 20 * MM),
    )

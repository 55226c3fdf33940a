"""What each total asks for, beside its picture, as the sign and the volunteer's card show it."""

from reportlab.platypus import Flowable, Table

from glueckhaus_cam.printing.art import art
from glueckhaus_cam.printing.text import grid, heading, paragraph
from glueckhaus_cam.rules.house import HouseRules
from glueckhaus_cam.speech.rule_summary import roll_rules
from glueckhaus_cam.speech.wording import Wording


def pictured_rules(rules: HouseRules, wording: Wording, width: float, size: float, picture_side: float) -> Table:
    said = roll_rules(rules, wording)
    pictured = {"coin": said.plain, "wedding": said.wedding, "pig": said.pig, "king": said.king}
    rows: list[list[Flowable]] = [
        [art(name, picture_side, picture_side * (0.6 if name == "coin" else 0.85)), paragraph(rule, size)]
        for name, rule in pictured.items()
    ]
    rows.append([heading("4", 1.6 * size, alignment=1), paragraph(said.four, size)])
    return grid(rows, (picture_side + 8, width - picture_side - 8), ("VALIGN", (0, 0), (-1, -1), "MIDDLE"))

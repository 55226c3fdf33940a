"""The sign that invites visitors to throw. It is given no PIN and no Wi-Fi password."""

import re

from reportlab.lib.enums import TA_CENTER
from reportlab.pdfgen.canvas import Canvas

from glueckhaus_cam.printing.art import qr_code
from glueckhaus_cam.printing.paper import MM
from glueckhaus_cam.printing.pictured_rules import pictured_rules
from glueckhaus_cam.printing.sheet import Box, draw_fitted, draw_frame, finished, new_pdf
from glueckhaus_cam.printing.text import BOLD, INK, ITALIC, check_letters, heading, paragraph
from glueckhaus_cam.rules.house import HouseRules
from glueckhaus_cam.settings.sections import GroupSettings
from glueckhaus_cam.speech.wording import Wording

GROUP_HEIGHT = 44 * MM
CAMERA_HEIGHT = 10 * MM
GAP = 4 * MM
# How a contact is written, and what goes before it so that a phone opens it. Anything else is scanned as text.
SCHEMES = (
    (re.compile(r"[^\s@:/]+@[^\s@]+\.\w+"), "mailto:"),
    (re.compile(r"[\w-]+(\.[\w-]+)*\.[a-zA-Z]{2,}(/\S*)?"), "https://"),
    (re.compile(r"\+?[\d ()./-]{6,}"), "tel:"),
)


def sign_pdf(rules: HouseRules, group: GroupSettings, wording: Wording, paper: str) -> bytes:
    _ = wording.gettext
    canvas, page = new_pdf(_("Come and throw!"), paper)
    history = _("Glückshaus is a modern reconstruction of the late-medieval Game of Seven.")
    invitation = [
        heading(_("Come and throw!"), 62, alignment=TA_CENTER),
        heading(_("Glückshaus, the House of Fortune"), 26, alignment=TA_CENTER, textColor=INK, spaceAfter=12),
        pictured_rules(rules, wording, page.width, size=20, picture_side=31 * MM),
        paragraph(history, 16, ITALIC, alignment=TA_CENTER, spaceBefore=6),
    ]
    foot = GROUP_HEIGHT + CAMERA_HEIGHT + GAP
    draw_fitted(canvas, page._replace(bottom=page.bottom + foot, height=page.height - foot), invitation)
    _draw_group(canvas, page._replace(bottom=page.bottom + CAMERA_HEIGHT, height=GROUP_HEIGHT), group, wording)
    camera = _("A camera reads the dice. It keeps pictures only of the tray and the board.")
    draw_fitted(canvas, page._replace(height=CAMERA_HEIGHT - GAP), [paragraph(camera, 13, alignment=TA_CENTER)])
    return finished(canvas)


def contact_link(contact: str) -> str:
    scheme = next((scheme for form, scheme in SCHEMES if form.fullmatch(contact)), "")
    return scheme + (re.sub(r"\(0\)|[^+\d]", "", contact) if scheme == "tel:" else contact)


def _draw_group(canvas: Canvas, box: Box, group: GroupSettings, wording: Wording) -> None:
    """With no name or contact in the settings, it leaves room to write them in."""
    check_letters(group.name + group.contact, "the group's name or contact")
    draw_frame(canvas, box)
    words = box.inset(1.5 * GAP)
    if group.contact:
        side = box.height - GAP
        qr_code(contact_link(group.contact), side).drawOn(canvas, box.right - side - GAP / 2, box.bottom + GAP / 2)
        words = words._replace(width=words.width - side)
    ask = heading(wording.gettext("Would you like to join us? Just ask!"), 22, spaceAfter=2)
    draw_fitted(canvas, words, [ask, paragraph(group.name, 22, BOLD), paragraph(group.contact, 17)])

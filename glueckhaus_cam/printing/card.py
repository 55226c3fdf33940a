"""The volunteer's card. The front is for the first minute; the back is for faults and phones."""

from reportlab.graphics.shapes import Drawing, Rect
from reportlab.lib.colors import white
from reportlab.platypus import Flowable, Table

from glueckhaus_cam.devices.buttons import LONG_HOLD_SECONDS
from glueckhaus_cam.devices.lights import STATUS_LOOKS
from glueckhaus_cam.printing.access import Access
from glueckhaus_cam.printing.art import qr_code
from glueckhaus_cam.printing.card_faults import CURES, STATUS_MEANINGS, first_sentence
from glueckhaus_cam.printing.paper import MM
from glueckhaus_cam.printing.pictured_rules import pictured_rules
from glueckhaus_cam.printing.sheet import draw_fitted, finished, new_pdf
from glueckhaus_cam.printing.text import BOLD, CREAM, ITALIC, RED, TIMBER, grid, heading, numbered, paragraph, typed
from glueckhaus_cam.rules.house import HouseRules
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.wording import Wording

FRONT, BACK = 16, 11.5  # Sizes of type, in points.
QR_SIDE = 28 * MM
BEAT_WIDTH, BEATS_SHOWN = 5, 10  # In the picture of a light's rhythm.


def card_pdf(access: Access, rules: HouseRules, wording: Wording, paper: str) -> bytes:
    canvas, page = new_pdf(wording.gettext("Glückshaus: the volunteer’s card"), paper)
    for side in (_front(rules, wording, page.width), _back(access, wording, page.width)):
        draw_fitted(canvas, page, side)
        canvas.showPage()
    return finished(canvas)


def _front(rules: HouseRules, wording: Wording, width: float) -> list[Flowable]:
    _ = wording.gettext
    ready, set_up = wording.text(Line.READY), wording.text(Line.ITEM_SETUP).rstrip(".")
    start = [
        _("Put the tray under the camera, in the shade. Plug in, and wait for “{ready}”", ready=ready),
        _("At a new place, choose “{item}” in the menu.", item=set_up),
        _("Hand a visitor a few coins. They throw, and do as the voice says."),
    ]
    buttons = {
        _("Undo"): _("Takes back what happened last, or answers no."),
        _("The middle button"): _("Says it again, or answers yes."),
        _("Pause"): _("Pauses, or goes on. Press it before you tidy the dice away."),
    }
    menu = _("Hold the middle button. Press it for the next item, Pause to choose, and Undo to leave.")
    end = _("Hold Pause for {seconds} seconds. Wait half a minute, then unplug.", seconds=int(LONG_HOLD_SECONDS))
    held = {_("The menu"): menu, _("To shut down"): end}
    return [
        heading(_("Glückshaus: the volunteer’s card"), 30),
        heading(_("Start"), 21),
        *numbered(start, FRONT),
        heading(_("The game"), 21),
        pictured_rules(rules, wording, width, FRONT, picture_side=19 * MM),
        heading(_("The three buttons"), 21),
        grid(
            [[_cell(name) for name in buttons], [paragraph(does, FRONT) for does in buttons.values()]], [width / 3] * 3
        ),
        grid(
            [[_cell(what), paragraph(how, FRONT)] for what, how in held.items()],
            (0.2 * width, 0.8 * width),
            ("LINEABOVE", (0, 0), (-1, -1), 0.8, TIMBER),
        ),
        paragraph(_("Is something wrong, or do you have a phone? Turn the card over."), FRONT, ITALIC, spaceBefore=10),
    ]


def _back(access: Access, wording: Wording, width: float) -> list[Flowable]:
    _ = wording.gettext
    cures: list[list[Flowable | list[Flowable]]] = [
        [[paragraph(first_sentence(wording.text(line)), BACK, ITALIC) for line in heard], paragraph(_(cure), BACK)]
        for heard, cure in CURES.items()
    ]
    lights = [
        [_rhythm(STATUS_LOOKS[status].rhythm), paragraph(_(means), BACK)] for status, means in STATUS_MEANINGS.items()
    ]
    squares = _(
        "A square blinks for the last roll, until the next. If it shines steadily, check that it has the coins that "
        "the voice named."
    )
    status_light = [heading(_("The status light"), 17), grid(lights, (60, width / 2 - 60))]
    return [
        heading(_("When something is wrong"), 26),
        paragraph(_("Most messages say what to do. These may need more:"), BACK, spaceAfter=4),
        grid(cures, (0.42 * width, 0.58 * width), ("ROWBACKGROUNDS", (0, 0), (-1, -1), (CREAM, white))),
        grid([[status_light, [heading(_("A lit square"), 17), paragraph(squares, BACK)]]], [width / 2] * 2),
        heading(_("With a phone: enter or correct rolls, name teams, see what is wrong"), 17),
        _access(access, wording, width),
    ]


def _cell(words: str, size: float = FRONT) -> Flowable:
    return paragraph(words, size, BOLD)


def _rhythm(rhythm: str) -> Drawing:
    drawing = Drawing(BEATS_SHOWN * BEAT_WIDTH, BACK)
    for beat, mark in enumerate((rhythm * BEATS_SHOWN)[:BEATS_SHOWN]):
        box = Rect(beat * BEAT_WIDTH, 0, BEAT_WIDTH, 7)
        box.setProperties({"fillColor": RED if mark == "#" else white, "strokeColor": RED, "strokeWidth": 0.3})
        drawing.add(box)
    return drawing


def _access(access: Access, wording: Wording, width: float) -> Table:
    _ = wording.gettext
    beside_code = width / 2 - QR_SIDE - 2

    def step(code: str, to_copy: dict[str, str], note: str) -> list[Flowable | list[Flowable]]:
        pairs = ((_cell(label, BACK), typed(words, BACK, beside_code - 8)) for label, words in to_copy.items())
        return [qr_code(code, QR_SIDE), [*(part for pair in pairs for part in pair), paragraph(note, BACK)]]

    joining: list[Flowable | list[Flowable]] = [[], paragraph(_("Join the same network as the table."), BACK)]
    if wifi := access.wifi:
        to_copy = {_("Join the Wi-Fi"): wifi.name, _("Password"): wifi.password}
        joining = step(wifi.code, to_copy, _("“No internet” is fine: stay connected."))
    staff_page = f"{access.address.rstrip('/')}/staff"
    to_copy = {_("Open the staff page"): staff_page, _("PIN"): access.pin}
    return grid(
        [joining + step(staff_page, to_copy, _("Keep this side from visitors."))], [QR_SIDE + 2, beside_code] * 2
    )

import io
import math
import re
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader
from reportlab.lib.units import mm

from glueckhaus_cam.camera.backends.profile import profiles
from glueckhaus_cam.rules.board import SQUARES
from glueckhaus_cam.settings import Settings
from glueckhaus_cam.setup.problems import GOOD_DIE_PX
from hardware.draw import board, optics, sums, wiring
from hardware.draw.__main__ import CAMERA, FOLDER, command, drawn_texts
from hardware.draw.optics import FieldOfView, Tray


def labels_by_row(svg):
    """The words in the wiring picture, by the row and side of the header that they stand at."""
    rows = {}
    for text in ElementTree.fromstring(svg).iterfind("{*}text"):
        row = round((float(text.get("y")) - wiring.TOP) / wiring.PITCH)
        rows.setdefault((row, float(text.get("x")) > wiring.MIDDLE), set()).add(text.text)
    return list(rows.values())


def page_contents(pdf):
    return [page.get_contents().get_data().decode("latin-1") for page in PdfReader(io.BytesIO(pdf)).pages]


def test_the_drawings_and_tables_are_up_to_date():
    texts = drawn_texts(Settings(), Tray(), CAMERA, board.SQUARE_MM)
    stale = [name for name, text in texts.items() if (FOLDER / name).read_text("utf-8") != text]
    assert stale == [], "Run: python -m hardware.draw"
    template = (FOLDER / "drilling-template.pdf").read_bytes()
    assert page_contents(template) == page_contents(board.drilling_template(board.SQUARE_MM))


def test_the_wiring_picture_follows_the_owner_s_settings(tmp_path):
    (tmp_path / "settings.toml").write_text('[pins]\nbuttons = [20, 21, 18]\n[lights]\nkind = "strip"\n')
    result = CliRunner().invoke(command, ["--data", str(tmp_path), "--out", str(tmp_path / "drawn")])
    assert result.exit_code == 0
    rows = labels_by_row((tmp_path / "drawn" / "wiring.svg").read_text("utf-8"))
    assert {"38", "GPIO20", "Button: Undo"} in rows
    assert {"19", "GPIO10", "to the level shifter", "Strip data"} in rows
    assert {"7", "GPIO4"} in rows


@pytest.mark.parametrize("circuit", sums.CIRCUITS, ids=lambda circuit: circuit.name)
def test_twelve_leds_stay_within_what_the_header_and_an_led_can_bear(circuit):
    assert 12 * circuit.pin_milliamps <= sums.MAX_HEADER_MILLIAMPS
    assert 3 < circuit.led_milliamps <= 20


@pytest.mark.parametrize("camera", profiles())
def test_each_camera_sees_the_dice_large_enough_and_never_the_post(camera):
    view = FieldOfView(profiles()[camera], Tray())
    assert view.die_px >= GOOD_DIE_PX
    assert view.seen[1] / 2 < view.post_distance


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.sampled_from(list(profiles().values())), st.integers(100, 600), st.integers(100, 600))
def test_the_rim_of_any_tray_lies_within_the_field_of_view(profile, length, width):
    height = FieldOfView(profile, Tray(length, width)).height
    for side, degrees in zip((length, width), profile.view_degrees, strict=True):
        to_rim = math.atan2(side / 2 + optics.WALL_THICKNESS_MM, height - optics.WALL_MM)
        assert math.degrees(to_rim) < degrees / 2


@pytest.mark.parametrize("side", [board.MIN_SQUARE_MM, 55, board.MAX_SQUARE_MM])
def test_the_template_has_every_square_at_true_size_within_a_letter_sheet_s_margins(side):
    pages = page_contents(board.drilling_template(side))
    assert all(
        float(re.search(r"(\S+) 0 0 \1 0 0 cm", page[page.index("ET") :])[1]) == pytest.approx(mm) for page in pages
    )
    boxes = [tuple(map(float, box)) for box in re.findall(r"(\S+) (\S+) (\S+) (\S+) re S", "".join(pages))]
    assert [box[2:] for box in boxes] == [(side, side)] * len(SQUARES)
    assert all(20 < x < x + side < 272 and 15 < y < y + side < 190 for x, y, *_ in boxes)
    assert sorted(map(int, re.findall(r"\((\d+)\) Tj", "".join(pages)))) == list(SQUARES)


def test_the_frame_has_one_led_for_each_square():
    assert sorted(square for square, *_ in board.frame_leds(board.SQUARE_MM)) == list(SQUARES)


def test_the_prices_add_up():
    lines = (FOLDER / "parts.md").read_text("utf-8").splitlines()
    _, _, *parts, total = [line.split("|")[3:5] for line in lines if line.startswith("|")]
    for column in (0, 1):
        assert sum(int(part[column].strip() or 0) for part in parts) == int(total[column].strip(" *"))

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
from glueckhaus_cam.setup.problems import GOOD_COIN_PX, GOOD_DIE_PX
from glueckhaus_cam.table.buttons import BUTTONS
from hardware.draw import board, optics, sums, wiring
from hardware.draw.__main__ import CAMERA, FOLDER, command, drawn_texts
from hardware.draw.optics import FieldOfView, Tray


def rows_of(svg):
    """The words in each row of a wiring picture, from left to right, without the map of the header."""
    rows = {}
    for text in sorted(ElementTree.fromstring(svg).iterfind("{*}text"), key=lambda text: float(text.get("x"))):
        if float(text.get("x")) > 100 and text.text:
            rows.setdefault(round((float(text.get("y")) - wiring.TOP) / wiring.PITCH), []).append(text.text)
    return [" | ".join(word for word in row if word not in ("ULN2803A", "74AHCT125")) for row in rows.values()]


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
    rows = rows_of((tmp_path / "drawn" / "wiring-strip.svg").read_text("utf-8"))
    assert "GPIO20 | 38 | Undo button" in rows
    assert "GPIO10 | 19 | leg 2 | leg 3 | 330 Ω | 2 | DIN" in rows
    assert not any("GPIO4" in row for row in rows)


@pytest.mark.parametrize("picture", [wiring.indoor_picture, wiring.daylight_picture, wiring.strip_picture])
def test_each_build_is_drawn_whole_and_uses_no_pin_twice(picture):
    rows = [row.split(" | ") for row in rows_of(picture(Settings())) if row.startswith(("GPIO", "5 V", "Ground"))]
    squares = ["DIN"] if picture is wiring.strip_picture else [f"Square {square}" for square in SQUARES]
    assert {*squares, "Status light", *(f"{button} button" for button in BUTTONS)} <= {row[-1] for row in rows}
    assert len({row[1] for row in rows}) == len(rows)


def test_indoors_the_short_legs_go_to_ground_and_for_daylight_the_long_legs_go_to_five_volts():
    indoor, daylight = rows_of(wiring.indoor_picture(Settings())), rows_of(wiring.daylight_picture(Settings()))
    assert {"GPIO26 | 37 | 330 Ω | 11 | + | Square 11", "Ground | 39 | 15 | All short legs"} <= set(indoor)
    assert {"GPIO26 | 37 | leg 1 | leg 18 | 120 Ω | 11 | + | Square 11", "5 V | 2 | 15 | All long legs"} <= set(
        daylight
    )
    assert sum(row.startswith("Ground") and row.endswith("leg 9") for row in daylight) == 2


@pytest.mark.parametrize("circuit", sums.CIRCUITS, ids=lambda circuit: circuit.name)
def test_twelve_leds_stay_within_what_the_header_and_an_led_can_bear(circuit):
    assert 12 * circuit.pin_milliamps <= sums.MAX_HEADER_MILLIAMPS
    assert 3 < circuit.led_milliamps <= 20


@pytest.mark.parametrize("camera", optics.cameras())
def test_each_camera_sees_dice_and_coins_large_enough_and_never_the_post(camera):
    wide = optics.wide_view(camera, Tray(), board.SQUARE_MM)
    assert wide.coin_px >= GOOD_COIN_PX
    assert all(seen > needed for seen, needed in zip(wide.seen, (640, 260), strict=True))
    for view in (FieldOfView(profiles()[camera], Tray()), wide):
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

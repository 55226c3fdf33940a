import io
import json
import shutil
import subprocess

import cv2
import pytest
from click.testing import CliRunner
from pypdf import PdfReader

from glueckhaus_cam.app import card_text
from glueckhaus_cam.cli.card import command
from glueckhaus_cam.devices.lights import Pattern, Status
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.printing.paper import PAPERS
from glueckhaus_cam.table.buttons import BUTTONS
from glueckhaus_cam.table.doubts import WHY
from glueckhaus_cam.table.health import FAILING
from glueckhaus_cam.table.menu import MENU
from glueckhaus_cam.web.pin import staff_pin

HOTSPOT = {
    "GLUECKHAUS_ADDRESS": "http://10.42.0.1/",
    "GLUECKHAUS_WIFI": "Glueckhaus-482",
    "GLUECKHAUS_WIFI_PASSWORD": "k7mq2xw9hd4p",
}


@pytest.fixture
def card(tmp_path):
    def run(*arguments, environment=HOTSPOT):
        arguments = [*map(str, arguments), "--data", str(tmp_path / "data")]
        return CliRunner().invoke(command, arguments, env=environment, catch_exceptions=False).stdout_bytes

    return run


def only_page(pdf):
    [page] = PdfReader(io.BytesIO(pdf)).pages
    return page


def words(pdf):
    return " ".join(only_page(pdf).extract_text().split())


@pytest.mark.parametrize("paper", PAPERS)
def test_the_card_is_one_page_with_this_table_s_wifi_address_and_pin(card, tmp_path, paper):
    pdf = card("-", "--paper", paper)
    box = only_page(pdf).mediabox
    assert (box.width, box.height) == pytest.approx(PAPERS[paper])
    for fact in ("Glueckhaus-482", "k7mq2xw9hd4p", "http://10.42.0.1/staff", staff_pin(tmp_path / "data")):
        assert fact in words(pdf)


def test_the_card_explains_every_button_light_question_and_fault(card):
    text = words(card("-"))
    phrases = [*FAILING.values(), *(lines[0] for lines in WHY.values())]
    assert [phrase for phrase in phrases if card_text.first_sentence(phrase) not in text] == []
    meanings = [*(meaning for button in BUTTONS for meaning in vars(button).values()), *(item.label for item in MENU)]
    assert [meaning for meaning in meanings if meaning.lower() not in text.lower()] == []
    assert (set(card_text.SQUARE_MEANINGS), set(card_text.STATUS_MEANINGS)) == (set(Pattern), set(Status))


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler's pdftoppm")
@pytest.mark.skipif(not hasattr(cv2, "QRCodeDetectorAruco"), reason="needs OpenCV 4.8")
@pytest.mark.parametrize(("file", "dpi", "opens"), [("card.pdf", "200", "staff"), ("card-sign.pdf", "90", "games/")])
def test_the_printed_codes_join_the_wifi_and_open_the_right_page(card, tmp_path, file, dpi, opens):
    card(tmp_path / "card.pdf")
    subprocess.run(["pdftoppm", "-r", dpi, "-gray", "-singlefile", file, "card"], cwd=tmp_path, check=True)
    page = cv2.imread(str(tmp_path / "card.pgm"), cv2.IMREAD_GRAYSCALE)
    codes = cv2.QRCodeDetectorAruco().detectAndDecodeMulti(page)[1]  # The older detector is misled by nearby text.
    assert sorted(codes) == ["WIFI:T:WPA;S:Glueckhaus-482;P:k7mq2xw9hd4p;;", f"http://10.42.0.1/{opens}"]


@pytest.mark.parametrize("paper", PAPERS)
def test_the_sign_has_the_wifi_and_the_games_but_no_pin(card, tmp_path, paper):
    line = json.loads(card(tmp_path, "--paper", paper, "--json"))
    sign = (tmp_path / "glueckhaus-card-sign.pdf").read_bytes()
    assert line["sign"] == str(tmp_path / "glueckhaus-card-sign.pdf")
    assert sign == card("-", "--sign", "--paper", paper)
    for fact in ("Glueckhaus-482", "k7mq2xw9hd4p", "http://10.42.0.1/games/"):
        assert fact in words(sign)
    assert staff_pin(tmp_path / "data") not in words(sign)
    assert "staff" not in words(sign)


@pytest.mark.parametrize("name", ["Łódź Dvořák İğne Țară", "Đà Nẵng Þórshöfn", "Ярмарка Γιορτή"])
def test_a_wifi_name_is_printed_in_its_own_letters(card, name):
    assert name in words(card("-", "--wifi", name))
    assert name in words(card("-", "--sign", "--wifi", name))


@pytest.mark.parametrize("only_sign", [[], ["--sign"]])
def test_the_longest_names_and_markup_stay_text_on_one_page(card, only_sign):
    name, password, address = "<b>Café & Söhne</b>", "<i>" + "W" * 60, "http://" + "w" * 100
    text = words(
        card("-", *only_sign, "--wifi", name, "--wifi-password", password, "--address", address, "--paper", "letter")
    )
    assert name in text
    assert password in text.replace(" ", "")


def test_without_a_hotspot_the_address_comes_from_the_settings(card, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "settings.toml").write_text('[web]\nhost = "127.0.0.1"\nport = 8123\n')
    line = json.loads(card(tmp_path, "--json", environment={}))
    text = words((tmp_path / "glueckhaus-card.pdf").read_bytes())
    assert line["address"] == "http://127.0.0.1:8123/"
    assert "http://127.0.0.1:8123/staff" in text
    assert "Password" not in text


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        (["-", "--wifi", "x" * 33], "--wifi"),
        (["-", "--wifi", "骰子"], "Latin, Greek or Cyrillic"),
        (["-", "--wifi-password", "short"], "--wifi-password"),
        (["-", "--address", "10.42.0.1"], "http://"),
        (["-", "--json"], "Name a file"),
        (["log.sqlite"], "ends in .pdf"),
        (["no/such/folder/card.pdf"], "a folder of your own"),
    ],
)
def test_bad_input_is_refused_with_its_cure(card, arguments, cure):
    with pytest.raises(BadInputError, match=cure):
        card(*arguments)

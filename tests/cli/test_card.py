import io
import json
import os
import shutil
import subprocess

import cv2
import pytest
from click.testing import CliRunner
from pypdf import PdfReader

from glueckhaus_cam.cli.card import command
from glueckhaus_cam.devices.lights import Status
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.printing.card_faults import STATUS_MEANINGS, first_sentence
from glueckhaus_cam.printing.paper import PAPERS
from glueckhaus_cam.printing.sign import contact_link
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.wording import Wording
from glueckhaus_cam.table.health import FAILING
from glueckhaus_cam.web.pin import staff_pin

HOTSPOT = {
    "GLUECKHAUS_ADDRESS": "http://10.42.0.1/",
    "GLUECKHAUS_WIFI": "Glueckhaus-482",
    "GLUECKHAUS_WIFI_PASSWORD": "k7mq2xw9hd4p",
}
JOINING = "WIFI:T:WPA;S:Glueckhaus-482;P:k7mq2xw9hd4p;;"


@pytest.fixture
def card(tmp_path):
    def run(*arguments, environment=HOTSPOT):
        arguments = [*map(str, arguments), "--data", str(tmp_path / "data")]
        return CliRunner().invoke(command, arguments, env=environment, catch_exceptions=False).stdout_bytes

    return run


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "data").mkdir()
    return lambda text: (tmp_path / "data" / "settings.toml").write_text(text, encoding="utf-8")


def sides(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf)).pages]


def words(pdf):
    return " ".join(sides(pdf))


@pytest.mark.parametrize("paper", PAPERS)
def test_the_front_has_the_rules_and_the_back_has_this_table_s_wifi_address_and_pin(card, tmp_path, paper):
    pdf = card("-", "--paper", paper)
    box = PdfReader(io.BytesIO(pdf)).pages[0].mediabox
    assert (box.width, box.height) == pytest.approx(PAPERS[paper])
    front, back = sides(pdf)
    for fact in ("12 is the King", "The middle button", "The table is ready."):
        assert fact in front
    for fact in ("Glueckhaus-482", "k7mq2xw9hd4p", "http://10.42.0.1/staff", staff_pin(tmp_path / "data")):
        assert fact in back
        assert fact not in front


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_back_quotes_every_fault_as_the_table_says_it(card, settings, language):
    settings(f'[voice]\nlanguage = "{language}"')
    front, back = sides(card("-"))
    heard = [first_sentence(Wording(language).text(line)) for line in FAILING.values()]
    assert [each for each in heard if each not in back or each in front] == []
    assert Wording(language).text(Line.READY) in front
    assert set(STATUS_MEANINGS) == set(Status)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_only_its_owner_can_read_the_card(card, tmp_path):
    card(tmp_path / "card.pdf")
    assert (tmp_path / "card.pdf").stat().st_mode & 0o077 == 0


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler's pdftoppm")
@pytest.mark.skipif(not hasattr(cv2, "QRCodeDetectorAruco"), reason="needs OpenCV 4.8")
@pytest.mark.parametrize(
    ("flags", "page", "dpi", "codes"),
    [
        ([], "2", "200", [JOINING, "http://10.42.0.1/staff"]),
        (["--games-sign"], "1", "90", [JOINING, "http://10.42.0.1/games/"]),
        (["--sign"], "1", "120", ["https://example.org/join"]),
    ],
)
def test_the_printed_codes_can_be_scanned(card, settings, tmp_path, flags, page, dpi, codes):
    settings('[group]\ncontact = "example.org/join"')
    card(tmp_path / "a.pdf", *flags)
    subprocess.run(["pdftoppm", "-r", dpi, "-f", page, "-gray", "-singlefile", "a.pdf", "a"], cwd=tmp_path, check=True)
    picture = cv2.imread(str(tmp_path / "a.pgm"), cv2.IMREAD_GRAYSCALE)
    # The older detector is misled by nearby text.
    assert sorted(cv2.QRCodeDetectorAruco().detectAndDecodeMulti(picture)[1]) == codes


@pytest.mark.parametrize("paper", PAPERS)
def test_the_sign_invites_to_throw_and_gives_away_no_secret(card, settings, tmp_path, paper):
    settings('[group]\nname = "<b>Drużyna Ælfred & Co</b>"\ncontact = "join@example.org"')
    line = json.loads(card(tmp_path, "--paper", paper, "--json"))
    sign = (tmp_path / "glueckhaus-card-sign.pdf").read_bytes()
    assert line["sign"] == str(tmp_path / "glueckhaus-card-sign.pdf")
    assert sign == card("-", "--sign", "--paper", paper)
    [text] = sides(sign)
    for fact in ("Come and throw", "7 is the Wedding", "<b>Drużyna Ælfred & Co</b>", "join@example.org", "camera"):
        assert fact in text
    for secret in ("Glueckhaus-482", "k7mq2xw9hd4p", staff_pin(tmp_path / "data")):
        assert secret not in text


def test_the_games_sign_has_the_wifi_but_no_pin(card, tmp_path):
    [text] = sides(card("-", "--games-sign"))
    for fact in ("Glueckhaus-482", "k7mq2xw9hd4p", "http://10.42.0.1/games/"):
        assert fact in text
    assert staff_pin(tmp_path / "data") not in text


@pytest.mark.parametrize(
    ("contact", "link"),
    [
        ("https://example.org/a@b.c", "https://example.org/a@b.c"),
        ("www.example.org", "https://www.example.org"),
        ("join@example.org", "mailto:join@example.org"),
        ("+49 (0)30 555-0100", "tel:+49305550100"),
        ("The red tent", "The red tent"),
    ],
)
def test_a_phone_can_open_the_contact(contact, link):
    assert contact_link(contact) == link


@pytest.mark.parametrize("name", ["Łódź Dvořák İğne Țară", "Đà Nẵng Þórshöfn", "Ярмарка Γιορτή"])
def test_a_wifi_name_is_printed_in_its_own_letters(card, name):
    assert name in words(card("-", "--wifi", name))
    assert name in words(card("-", "--games-sign", "--wifi", name))


@pytest.mark.parametrize("only_sign", [[], ["--games-sign"]])
def test_the_longest_names_and_markup_stay_text(card, only_sign):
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
        (["-", "--sign", "--games-sign"], "one of the two"),
        (["-", "--json"], "Name a file"),
        (["log.sqlite"], "ends in .pdf"),
        (["no/such/folder/card.pdf"], "a folder of your own"),
    ],
)
def test_bad_input_is_refused_with_its_cure(card, arguments, cure):
    with pytest.raises(BadInputError, match=cure):
        card(*arguments)

from io import BytesIO

import pytest
from click.testing import CliRunner
from pypdf import PdfReader

from glueckhaus_cam.cli.print import command as print_command
from glueckhaus_cam.table.commands import StartGame
from glueckhaus_cam.web.pin import staff_pin
from tests.web.fair import open_fair

STAFF_PRINTOUTS = ("card", "sign", "games-sign", "lesson-plan")


@pytest.fixture
def fair(tmp_path):
    with open_fair(tmp_path) as fair:
        fair.do(StartGame(["Lions", "Owls"], "open-table", {"coins": 25, "four": "house"}))
        yield fair


@pytest.fixture
def staff(fair, tmp_path):
    client = fair.app.test_client()
    client.post("/staff/sign-in", data={"pin": staff_pin(tmp_path)})
    return client


def words(answer):
    assert answer.mimetype == "application/pdf"
    return " ".join(" ".join(page.extract_text() for page in PdfReader(BytesIO(answer.data)).pages).split())


def test_printed_rules_are_those_of_the_game_that_is_played(fair, staff):
    boards = words(fair.app.test_client().get("/games/boards.pdf"))
    assert "starts with 25 coins" in boards
    assert "Newcomers may join" in boards
    for text in (boards, words(staff.get("/staff/print/card.pdf")), words(staff.get("/staff/print/sign.pdf"))):
        assert "On 4, pay a coin to the house." in text
        assert "nothing happens" not in text
    fair.do(StartGame(["Lions", "Owls"], "classroom", {"coins": 6}))
    assert "starts with 6 coins" in words(staff.get("/games/boards.pdf"))


@pytest.mark.parametrize("choices", [{}, {"paper": "letter", "rules": "handout"}])
def test_the_boards_are_those_that_print_makes(fair, tmp_path, choices):
    flags = [f"--{name}={value}" for name, value in choices.items()]
    CliRunner().invoke(print_command, [str(tmp_path / "boards.pdf"), "--data", str(tmp_path), *flags])
    answer = fair.app.test_client().get("/games/boards.pdf", query_string=choices)
    assert answer.data == (tmp_path / "boards.pdf").read_bytes()


def test_the_page_offers_each_printout_to_staff_alone(fair, staff):
    page = staff.get("/staff/print").text
    for name in STAFF_PRINTOUTS:
        address = f"/staff/print/{name}.pdf"
        assert address in page
        assert staff.get(address).mimetype == "application/pdf"
        assert fair.app.test_client().get(address).mimetype != "application/pdf"


def test_a_pi_s_card_has_its_hotspot(staff, tmp_path, monkeypatch):
    monkeypatch.setenv("GLUECKHAUS_ADDRESS", "http://10.42.0.1/")
    monkeypatch.setenv("GLUECKHAUS_WIFI", "Glueckhaus-482")
    monkeypatch.setenv("GLUECKHAUS_WIFI_PASSWORD", "k7mq2xw9hd4p")
    card = words(staff.get("/staff/print/card.pdf"))
    for fact in ("http://10.42.0.1/staff", "Glueckhaus-482", "k7mq2xw9hd4p", staff_pin(tmp_path)):
        assert fact in card


@pytest.mark.parametrize(
    ("address", "status"),
    [("/games/boards.pdf?paper=a0", 400), ("/games/boards.pdf?rules=poker", 400), ("/staff/print/menu.pdf", 404)],
)
def test_an_unknown_paper_rule_set_or_printout_is_refused(staff, address, status):
    assert staff.get(address).status_code == status

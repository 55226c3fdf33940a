import itertools
import json
import subprocess
import sys
from io import BytesIO

import pytest
from pypdf import PdfReader

from glueckhaus_cam.boardgames import GAMES, start
from glueckhaus_cam.printing.boards import boards_pdf
from glueckhaus_cam.printing.house_board import square_boxes
from glueckhaus_cam.printing.line_board import step_length
from glueckhaus_cam.printing.paper import MM, PAPERS
from glueckhaus_cam.printing.printouts import Printouts
from glueckhaus_cam.printing.sheet import HEADING_HEIGHT, new_pdf
from glueckhaus_cam.rules.house import PRESETS, house_rules
from glueckhaus_cam.speech.rule_summary import summary
from glueckhaus_cam.speech.wording import Wording
from glueckhaus_cam.table.commands import StartGame
from tests.table.helpers import open_table

CLASSROOM = PRESETS["classroom"]
HALF_DOLLAR_MM = 30.6
TWO_EUROS_MM = 25.75
EVERY_HOUSE_RULE = {
    "pot": 999,
    "ante_after_king": True,
    "four": "square",
    "out_when": "unable-to-pay",
    "end_after_rolls": 10_000,
    "end_after_kings": 100,
    "end_after_minutes": 1440,
}


def pages_of(pdf):
    return PdfReader(BytesIO(pdf)).pages


def words(page):
    return " ".join(page.extract_text().split())


def run_print(folder, *arguments):
    command = [sys.executable, "-m", "glueckhaus_cam", "print", "--data", "data", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_each_game_has_a_board_and_a_credited_page_of_rules_all_in_vectors(paper, size):
    pages = pages_of(boards_pdf(CLASSROOM, Wording(), paper))
    titles = ["Glückshaus", *(game.title for game in GAMES.values())]
    for title, board, guide in zip(titles, pages[::2], pages[1::2], strict=True):
        assert words(board).startswith(title)
        for part in (title, "How to play", "History", "Østgarðr", "Mathghamhain Ua Ruadháin", "Chana Freidl"):
            assert part in words(guide)
    assert {(round(page.mediabox.width), round(page.mediabox.height)) for page in pages} == {size}
    assert not any(page.images for page in pages)


@pytest.mark.parametrize("rules", [*PRESETS.values(), house_rules("open-table", EVERY_HOUSE_RULE)])
@pytest.mark.parametrize("language", ["en", "de"])
def test_the_glueckshaus_sheets_follow_the_rules_in_force(rules, language):
    board, guide = pages_of(boards_pdf(rules, Wording(language), "letter", ["glueckshaus"]))
    texts = []
    board.extract_text(visitor_text=lambda text, *_: texts.append(text.strip()))
    assert sorted(int(text) for text in texts if text.isdigit()) == list(rules.squares)
    assert [sentence for sentence in summary(rules, Wording(language)) if sentence not in words(guide)] == []


@pytest.mark.parametrize("paper", PAPERS)
def test_coins_fit_the_squares_and_the_points(paper):
    area = new_pdf("", paper)[1].below(HEADING_HEIGHT)
    boxes = square_boxes(area, house_rules("classroom", {"four": "square"})).values()
    assert min(min(box.width, box.height) for box in boxes) > (HALF_DOLLAR_MM + 4) * MM
    assert all(one.centre != other.centre for one, other in itertools.combinations(boxes, 2))
    assert min(step_length(start(name).game.board, area) for name in GAMES) > TWO_EUROS_MM * MM


@pytest.mark.parametrize("name", GAMES)
def test_a_printed_board_has_exactly_the_engines_lines(name):
    board = start(name).game.board
    operations = pages_of(boards_pdf(CLASSROOM, Wording(), "a4", [name]))[0].get_contents().operations
    strokes = [(one, other) for (one, _), (other, operator) in itertools.pairwise(operations) if operator == b"l"]
    left, bottom = (min(end[axis] for stroke in strokes for end in stroke) for axis in (0, 1))
    step = step_length(board, new_pdf("", "a4")[1])
    drawn = [tuple((round((x - left) / step), round((y - bottom) / step)) for x, y in stroke) for stroke in strokes]
    assert sorted(drawn) == sorted(board.lines)


def test_print_needs_no_flags_and_leaves_only_the_pdf(tmp_path):
    assert run_print(tmp_path).stdout.startswith("Wrote glueckhaus-boards.pdf")
    assert [path.name for path in tmp_path.iterdir()] == ["glueckhaus-boards.pdf"]
    assert len(PdfReader(tmp_path / "glueckhaus-boards.pdf").pages) == 8


def test_print_takes_the_house_rules_from_the_settings(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "settings.toml").write_text("[rules]\ncoins = 6\n")
    done = run_print(tmp_path, "Käse.pdf", "--paper", "Letter", "--rules", "handout", "--game", "glueckshaus", "--json")
    assert json.loads(done.stdout) == {"file": "Käse.pdf", "paper": "letter", "rules": "handout"}
    _, guide = PdfReader(tmp_path / "Käse.pdf").pages
    assert "starts with 6 coins." in words(guide)


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        (["--rules", "poker"], "classroom"),
        (["--paper", "a3"], "letter"),
        (["nowhere/boards.pdf"], "Cannot write"),
        (["--lesson-plan", "--game", "morris"], "Leave them out"),
        (["notes.txt"], "ends in .pdf"),
    ],
)
def test_bad_input_gets_one_line_and_no_file(tmp_path, arguments, cure):
    done = run_print(tmp_path, *arguments)
    assert (done.returncode, done.stderr.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])
    assert cure in done.stderr


@pytest.mark.parametrize("paper", PAPERS)
def test_the_lesson_plan_is_one_page_with_the_ways_to_make_each_total(tmp_path, paper):
    run_print(tmp_path, "--lesson-plan", "--paper", paper)
    [page] = PdfReader(tmp_path / "glueckhaus-lesson-plan.pdf").pages
    assert "Total 2 3 4 5 6 7 8 9 10 11 12 Ways in 36 1 2 3 4 5 6 5 4 3 2 1" in words(page)


def test_the_printed_rules_are_those_of_the_game_that_is_running(tmp_path):
    with open_table(tmp_path, StartGame(["A", "B"], "open-table", {"coins": 25, "four": "house"})) as bench:
        assert Printouts(tmp_path).rules == bench.table.state.game.rules

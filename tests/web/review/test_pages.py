import base64
import csv
import html
import io
import re
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from glueckhaus_cam.app.typed_rolls import rolls_in
from glueckhaus_cam.logbook import Archive, GivenDice, Logbook, Selection
from glueckhaus_cam.logbook.reviews import Mark
from glueckhaus_cam.web.review import offline
from tests.logbook.helpers import HOUR, SATURDAY_NOON, Time, roll

LOG = "/staff/log"
PAGES = [
    "/",
    "/?game=1",
    "/rolls/2",
    "/queue",
    "/report",
    "/events",
    "/events/1/erase",
    "/events/1/remove",
    "/events/1.html",
]


def listed(page):
    return [int(number) for number in re.findall(r">Roll (\d+)</a>", page.text)]


def follow(staff, page, label):
    link = re.search(rf'href="([^"]+)">{label}</a>', page.text)
    return staff.get(html.unescape(link[1])) if link else None


def test_without_the_pin_no_route_of_the_log_answers(app):
    addresses = app.url_map.bind("localhost")
    values = {"roll_id": 2, "entry": 2, "event": 1, "form": "csv", "filename": "review.css"}
    rules = [rule for rule in app.url_map.iter_rules() if rule.endpoint.startswith("review.")]
    assert len(rules) > 10
    for rule in rules:
        method = "POST" if "POST" in rule.methods else "GET"
        address = addresses.build(rule.endpoint, {name: values[name] for name in rule.arguments}, method)
        answer = app.test_client().open(address, method=method)
        assert answer.status_code == 401 or answer.location.startswith("/staff/sign-in")


@pytest.mark.parametrize(
    ("query", "rolls"),
    [
        ("game=1", [8, 5, 3, 2]),
        ("event=1&day=2026-06-06&show=standing", [8, 3, 2]),
        ("player=2", [3]),
        ("show=unsure", [8]),
        ("show=corrected", [3]),
        ("show=undone&player=1&game=1", [5]),
        ("show=ignored", []),
    ],
)
def test_a_filter_lists_its_rolls_newest_first(staff, query, rolls):
    assert listed(staff.get(f"{LOG}/?{query}")) == rolls


def test_older_and_newer_pass_every_roll_once(staff, archive):
    pages = [staff.get(f"{LOG}/?game=2")]
    while older := follow(staff, pages[-1], "Older"):
        pages.append(older)
    assert [roll for page in pages for roll in listed(page)][::-1] == [r.id for r in archive.rolls(Selection(game=2))]
    assert listed(follow(staff, pages[-1], "Newer")) == listed(pages[-2])


@pytest.mark.parametrize("page", PAGES)
def test_a_name_stays_text(staff, page):
    answer = staff.get(LOG + page)
    assert answer.status_code == 200
    assert "<script>alert" not in answer.text
    assert '"<b>"' not in answer.text


@pytest.mark.parametrize("page", ["/", "/queue", "/report", "/events", "/events/1.html", "/rolls.csv", "/backup.zip"])
@pytest.mark.parametrize("only_an_ask", [False, True])
def test_a_log_without_rolls_has_every_page(staff, data, page, only_an_ask):
    (data / "log.sqlite").unlink()
    with Logbook(data) as log:
        if only_an_ask:
            log.record_unsure(GivenDice((), "camera"), "missing")
    answer = staff.get(LOG + page)
    assert (answer.status_code, bool(answer.data)) == (200, True)


def test_the_spreadsheet_holds_the_rolls_that_stand(staff):
    answer = staff.get(f"{LOG}/rolls.csv?event=1&game=1")
    assert answer.headers["Content-Disposition"] == 'attachment; filename="glueckhaus-fete-b.csv"'
    rows = list(csv.DictReader(io.StringIO(answer.data.decode("utf-8-sig"))))
    assert [(row["id"], row["total"]) for row in rows] == [("2", "12"), ("3", "4"), ("8", "10")]
    assert (rows[1]["player"], rows[1]["corrected_from"]) == ("'=1+1", "1+2")


def test_an_export_arrives_in_pieces(staff):
    assert len(list(staff.get(f"{LOG}/rolls.json").iter_encoded())) > 1
    assert len(staff.get(f"{LOG}/rolls.json").json) == 193


def test_a_large_event_keeps_full_size_pictures_only_where_there_was_doubt(staff, monkeypatch):
    monkeypatch.setattr(offline, "FULL_SIZE_ROLLS", 100)
    pictures = re.findall(r"data:image/jpeg;base64,([^\"]+)", staff.get(f"{LOG}/events/1.html").text)
    widths = [Image.open(io.BytesIO(base64.b64decode(picture))).width for picture in pictures]
    assert (len(widths), widths[:4]) == (193, [32, 64, 64, 32])


def test_the_backup_holds_the_log_and_the_pictures(staff):
    with zipfile.ZipFile(io.BytesIO(staff.get(f"{LOG}/backup.zip").data)) as backup:
        assert {"log.sqlite", "pictures/0/2.jpg", "staff-pin.txt"} <= set(backup.namelist())


def test_a_damaged_log_gives_a_cure_and_no_broken_download(staff, data):
    (data / "log.sqlite").write_bytes(b"garbled")
    answer = staff.get(f"{LOG}/rolls.csv")
    assert (answer.status_code, "Start the table again" in answer.text) == (503, True)


def test_the_events_spreadsheet_holds_every_throw_and_the_true_faces_and_can_be_played(staff, archive):
    archive.review(3, "misread", (6, 6))
    text = staff.get(f"{LOG}/events/1.csv").data.decode("utf-8-sig")
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(text))}
    assert [(rows[roll]["total"], rows[roll]["counted_total"]) for roll in "235"] == [
        ("12", "12"),
        ("4", "12"),
        ("2", ""),
    ]
    assert len(list(rolls_in(text.splitlines(), "the export", print))) == 193


def test_the_queue_passes_over_throws_that_were_not_played_and_names_an_event_that_waits(staff, data, archive):
    second = archive.start_event("Next")
    with Logbook(data) as log:
        log.record_unsure(GivenDice((1, 2), "camera", 0.1, picture=b"cocked"), "cocked")
    assert "The tray at roll 8" in staff.get(f"{LOG}/queue").text
    page = staff.get(f"{LOG}/queue?event={second}").text
    assert ("All checked" in page, "still has rolls to check" in page) == (False, True)


@pytest.mark.parametrize(
    "form",
    [
        {"verdict": "misread", "die1": "3"},
        {"verdict": "right", "die1": "3", "die2": "4"},
        {"verdict": "misread", "die1": "6", "die2": "6"},
        {"verdict": "right", "shown": "11"},
    ],
)
def test_a_verdict_that_does_not_add_up_is_asked_again_with_its_note(staff, archive, form):
    answer = staff.post(f"{LOG}/queue/2", data=form | {"note": "a sleeve"})
    assert (answer.status_code, 'value="a sleeve"' in answer.text, archive.roll(2).verdict) == (400, True, None)


def test_the_report_lists_results_and_stops_after_its_plain_sentences(staff, data):
    time = Time(SATURDAY_NOON + 2 * HOUR, "later")
    with Logbook(data, time.clock) as log:
        Archive(data, time.clock).set_time(time.wall, 0)
        log.record_startup()
        lions, bears = log.player_id("Lions"), log.player_id("Bears")
        log.record_start({}, "classroom")
        roll(log, player=lions)
        log.record_change("pause", {})
        time.wait(600)
        log.record_change("resume", {})
        log.record_fault("camera", "The camera does not answer.")
        for _ in range(2):
            log.record_slip({}, {9: (1, 0)}, lions, 1)
        log.record_change("slip-undone", {})
        log.record_change("end", {"game": {"seats": [[lions, 4, True], [bears, 16, True]], "winners": [bears]}})
    text = " ".join(re.sub("<[^>]+>", " ", staff.get(f"{LOG}/report").text).split())
    wanted = [
        "Hours played About",
        "The table played 194 rolls, in 2 games",
        "overruled the table&#39;s count 1 time.",
        "stopped by 1 pause, 1 device fault and 1 unplanned restart.",
        "Lions: 4, Bears: 16 (won)",
        "14:00 Started again after a power cut",
        "14:00 Paused for 10 minutes.",
        "14:10 Fault (camera). The camera does not answer.",
        "How the camera read the dice",
        "chi-squared",
    ]
    assert sorted(wanted, key=text.index) == wanted


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"verdict": "maybe"},
        {"verdict": "misread", "die1": "3"},
        {"verdict": "misread", "die1": "3", "die2": "9"},
        {"verdict": "right", "note": "x" * 501},
    ],
)
def test_a_bad_review_is_refused_and_keeps_the_earlier_one(staff, archive, form):
    archive.review(2, "right", note="clear")
    assert staff.post(f"{LOG}/rolls/2", data=form).status_code == 400
    assert archive.roll(2).note == "clear"


FIELDS = [
    "event",
    "day",
    "game",
    "player",
    "show",
    "after",
    "before",
    "marked",
    "erased",
    "verdict",
    "die1",
    "name",
    "zone",
    "seen",
    "notes",
]
ODD = st.sampled_from(["0", "1", "2", "-1", "9" * 15, "9" * 30, "²", "0001-01-01", "misread", "' OR 1 --"])
ADDRESSES = [
    *PAGES[:-1],
    "/rolls.csv",
    "/queue/2",
    "/events/1.csv",
    "/events/1/time",
    "/events/1/zone",
    "/events/1/details",
    "/events/2/details",
    "/events/1/name",
    "/rolls/0",
    "/pictures/" + "9" * 30 + ".jpg",
]


@settings(
    max_examples=120,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(st.sampled_from(ADDRESSES), st.dictionaries(st.sampled_from(FIELDS), ODD | st.text(max_size=8), max_size=3))
def test_no_address_or_form_breaks_a_page(staff, address, fields):
    address = LOG + address.partition("?")[0]
    assert staff.get(address, query_string=fields).status_code < 500
    assert staff.post(address, data=fields).status_code < 500


def form_of(page):
    """The hidden fields, as a browser would send them back."""
    return dict(re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', page.text))


@pytest.mark.parametrize("page", ["queue/2", "rolls/2"])
@pytest.mark.parametrize("verdict", ["right", "unreadable", "note", "unmarked"])
def test_a_mark_that_another_person_has_just_made_is_shown_and_not_replaced(staff, archive, page, verdict):
    first_step = form_of(staff.get(address := f"{LOG}/{page}"))
    archive.review(2, "misread", (4, 5), "a sleeve")
    second_step = form_of(staff.get(address, query_string=first_step | {"verdict": "misread"}))
    for form in (first_step, second_step):
        answer = staff.post(address, data=form | {"verdict": verdict, "note": ""})
        assert ("Someone else" in answer.text, "Really 4 + 5" in answer.text) == (True, True)
    assert (archive.roll(2).true_faces, archive.roll(2).note) == ((4, 5), "a sleeve")
    staff.post(address, data=form_of(answer) | {"verdict": "right"})
    assert archive.roll(2).verdict == "right"


def test_a_note_is_saved_alone_and_leaves_the_verdict_as_it_is(staff, archive):
    archive.review(3, "misread", (4, 5))
    for number in (2, 3):
        staff.post(f"{LOG}/queue/{number}", data={"verdict": "note", "note": "glare"})
    assert [archive.roll(number).mark for number in (2, 3)] == [Mark(note="glare"), Mark("misread", (4, 5), "glare")]
    assert archive.statistics().verdicts == {"misread": 1}


def test_marking_from_a_filtered_list_leads_on_and_back(staff):
    address = html.unescape(re.search(r'href="([^"]+)">Roll 8<', staff.get(f"{LOG}/?player=1").text)[1])
    form = form_of(staff.get(address)) | {"verdict": "right"}
    marked = staff.post(f"{LOG}/rolls/8", data=form, follow_redirects=True)
    assert listed(follow(staff, marked, "Back to the list")) == [8, 5, 2]
    assert "<h1>Roll 5</h1>" in follow(staff, marked, "Next in the list").text
    assert 20 in listed(follow(staff, staff.get(f"{LOG}/rolls/20"), "Back to the list"))


def test_read_as_gives_what_was_read_and_not_the_correction(staff):
    assert "Read as 1 + 2, corrected to 1 + 3." in staff.get(f"{LOG}/rolls/3?verdict=misread").text


def test_staff_change_an_events_time_zone(staff, archive):
    staff.post(f"{LOG}/events/1/zone", data={"zone": "-210"})
    assert archive.roll(2).time.isoformat() == "2026-06-06T08:30:00-03:30"
    assert '<option value="-210" selected>UTC-03:30' in staff.get(f"{LOG}/events").text


def test_the_report_to_send_leads_with_what_two_people_typed_and_names_no_player(staff, archive):
    blank = form_of(staff.get(f"{LOG}/report")) | dict.fromkeys(["place", "hours", "visitors", "helpers", "notes"], "")
    address = f"{LOG}/events/1/details"
    staff.post(address, data=blank | {"place": "The <yard>", "notes": "Rain.\r\nMore coins."})
    staff.post(address, data=blank | {"visitors": "About 200", "helpers": "Agnes"})
    clash = staff.post(address, data=blank | {"notes": "Sun."})
    assert ("Someone else" in clash.text, ">Sun.</textarea>" in clash.text) == (True, True)
    assert staff.post(address, data={"place": "x" * 201}).status_code == 400
    text = staff.get(f"{LOG}/events/1/report.html").text.partition("<main")[2]
    wanted = ["Fête", "The &lt;yard&gt;", "About 3 hours", "About 200", "Agnes", "Rain.\nMore", "How the camera read"]
    assert (sorted(wanted, key=text.index), "Final purses" in text, "=1+1" in text) == (wanted, False, False)


def test_erasing_names_a_damaged_copy_and_asks_whether_to_delete_it(staff, data):
    (copy := data / "log.sqlite.damaged-1").write_bytes(b"garbled")
    assert f"Delete {copy.name}" in staff.get(f"{LOG}/events/1/erase").text
    assert copy.name in staff.post(f"{LOG}/events/1/erase", follow_redirects=True).text
    staff.post(f"{LOG}/events/1/erase", data={"damaged": copy.name})
    assert not copy.exists()

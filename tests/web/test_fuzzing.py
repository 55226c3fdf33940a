"""Whatever is sent, the answer is a result or one line: never a crash, and a refusal changes nothing."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from glueckhaus_cam.rules.house import OPTIONS
from glueckhaus_cam.table.commands import StartGame
from glueckhaus_cam.web.commands import COMMANDS
from tests.web.fair import open_fair
from tests.web.serving import signed_in_client

RULES = {"rules": "open-table", "players": ["A", "B", "C"], "changes": {"end_after_rolls": 5}}
SOUND_BODIES = {
    "/api/rolls": {"faces": [3, 4]},
    "/staff/api/start-game": RULES,
    "/staff/api/change-rules": RULES,
    "/staff/api/estimate": RULES,
    "/staff/api/play-again": {},
    "/staff/api/end-game": {},
    "/staff/api/join": {"name": "D"},
    "/staff/api/leave": {"name": "C"},
    "/staff/api/reseat": {"names": ["C", "B", "A"]},
    "/staff/api/give-turn": {"name": "B"},
    "/staff/api/lend": {"lender": "A", "borrower": "B", "coins": 1, "gift": False},
    "/staff/api/set-coins": {"board": {"9": 1}, "purses": {"A": 3}, "house": None},
    "/staff/api/undo": {},
    "/staff/api/undo-slip": {},
    "/staff/api/lock-buttons": {"locked": False},
    "/staff/api/chart": {"shown": True},
    "/staff/api/class-plan": {"children": 9, "minutes": 5, "teams": 3},
    "/staff/api/start-class": {"children": 9, "minutes": 5, "teams": 3},
    "/staff/api/rules/save": RULES | {"name": "Ours", "replace": True},
    "/staff/api/rules/delete": {"name": "Ours"},
    "/staff/api/outcome": {"id": "tap"},
    "/staff/api/correct": {"faces": [1, 2], "thrower": "B"},
    "/staff/api/confirm": {"question": 2, "faces": [1, 2]},
    "/staff/api/dismiss": {"question": 2},
    "/staff/api/pause": {"paused": False},
    "/staff/api/say-again": {},
    "/staff/api/introduce": {},
    "/staff/api/voice": {"mode": "voice", "volume": 50, "teaching": True},
    "/staff/api/clock": {"seconds": 2_000_000_000, "utc_offset_minutes": 0},
    "/staff/api/event": {"name": "Fair", "new": False},
    "/staff/api/setup/redo": {"part": "lights"},
    "/staff/api/setup/skip": {"step": "lights"},
    "/staff/api/setup/answer": {"question": 1, "choice": "yes", "corners": None},
}

awkward = ["", " ", "A", "7", "4", "12", "²", "\0", "\n", "\ud800", "<script>", "=1+1", "x" * 41, "1e999", "nan"]
words = st.sampled_from([*awkward, *OPTIONS]) | st.text(max_size=8)
numbers = st.integers(-1, 13) | st.sampled_from([2**31, 2**53, 2**63, 10**400]) | st.floats()
scalars = st.none() | st.booleans() | numbers | words
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=2), max_leaves=4
)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=25)


@pytest.fixture(scope="module")
def fair(tmp_path_factory):
    with open_fair(tmp_path_factory.mktemp("fair")) as fair:
        yield fair


@pytest.fixture(scope="module")
def staff(fair):
    return signed_in_client(fair.app, fair.bench.data)


def assert_handled(fair, staff, url, body):
    revision = fair.state["revision"]
    answer = staff.post(url, data=body, content_type="application/json")
    assert answer.status_code in (200, 400, 409), answer.text
    if answer.status_code != 200:
        assert len(answer.json["error"].splitlines()) == 1
        assert fair.state["revision"] == revision
    assert staff.get("/api/state").status_code == 200


def test_every_command_is_fuzzed():
    assert {name for name in COMMANDS if f"/staff/api/{name}" not in SOUND_BODIES} == {"shut-down"}


@pytest.mark.parametrize("url", SOUND_BODIES)
def test_a_sound_request_with_one_field_spoilt_is_handled(fair, staff, url):
    fair.do(StartGame(**RULES))
    fair.enter((4, 5))

    @seeded
    @given(field=st.sampled_from([*SOUND_BODIES[url], "id", "seen"]), value=values)
    def spoil(field, value):
        body = SOUND_BODIES[url] | {"seen": fair.state["revision"]} | {field: value}
        assert_handled(fair, staff, url, json.dumps(body))

    spoil()


@seeded
@given(url=st.sampled_from(list(SOUND_BODIES)), body=st.binary(max_size=40) | values.map(json.dumps))
@example(url="/api/rolls", body="[" * 30_000)
@example(url="/api/rolls", body='{"faces": ' + "[" * 400 + "]" * 400 + "}")
@example(url="/api/rolls", body='{"faces": [' + "9" * 30_000 + ", 1]}")
@example(url="/staff/api/set-coins", body='{"purses": {"\\ud800\\n": "x"}}')
@example(url="/staff/api/set-coins", body='{"purses": {"\\ud800\\n": 1}}')
def test_any_bytes_at_all_are_handled(fair, staff, url, body):
    assert_handled(fair, staff, url, body)


@seeded
@given(
    body=st.binary(max_size=40),
    kind=st.sampled_from(["application/x-www-form-urlencoded", "multipart/form-data; boundary=a"]),
)
def test_no_nonsense_signs_anyone_in(fair, body, kind):
    answer = fair.app.test_client().post(
        "/staff/sign-in", data=b"pin=" + body, content_type=kind, environ_base={"REMOTE_ADDR": body.hex()}
    )
    assert answer.status_code in (400, 403, 429)
    assert "Set-Cookie" not in answer.headers

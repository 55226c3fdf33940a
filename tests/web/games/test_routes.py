import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from glueckhaus_cam.limits import MAX_BOARD_GAME_STEPS

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5) | st.sampled_from(["a1", "d2-c3", "xa1", "easy"]),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.sampled_from(["flying", "name", ""]), values),
    max_leaves=5,
)


def touch(app, name, **body):
    return app.test_client().post(f"/games/api/{name}/touch", json=body)


def test_touches_that_complete_a_move_play_it(app):
    view = touch(app, "morris", moves=["a1", "a7", "d1", "d7"], touched=["g1", "a7"]).json
    assert (view["played"], view["side"], view["touched"]) == ("g1xa7", 1, [])
    assert view["last"] == {"path": ["g1"], "captured": ["a7"]}


def test_a_man_that_closes_a_mill_is_shown_while_the_enemy_is_chosen(app):
    view = touch(app, "morris", moves=["a1", "a7", "d1", "d7"], touched=["g1"]).json
    assert view["sides"][0] == {"name": "White", "men": ["a1", "d1", "g1"], "unplaced": 6}
    assert view["takeable"] == ["a7", "d7"]


def test_a_refused_touch_keeps_the_man_in_hand(app):
    view = touch(app, "fox-and-geese", touched=["c3", "e5"]).json
    assert (view["refusal"], view["touched"], view["played"]) == ("Only the fox may jump.", ["c3"], None)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"moves": ["a1", "a1"]}, "'a1' is not allowed"),
        ({"moves": ["a1"] * (MAX_BOARD_GAME_STEPS + 1)}, "longer than any game"),
        ({"touched": ["d4"]}, "no point 'd4'"),
        ({"options": {"diagonals": True}}, "no option 'diagonals'"),
    ],
)
def test_an_impossible_game_is_refused_in_one_line(app, body, cause):
    answer = touch(app, "morris", **body)
    assert answer.status_code == 400
    assert cause in answer.json["error"]


def test_an_unknown_game_is_not_found(app):
    assert app.test_client().get("/games/chess").status_code == 404
    assert touch(app, "chess").status_code == 404


def test_the_computer_answers_when_it_is_asked_again(app):
    question = {"moves": ["a1", "d6", "d1"], "level": "medium", "seed": 1}
    client, deadline = app.test_client(), time.monotonic() + 60
    assert client.post("/games/api/morris/think", json=question).json == {"move": None}
    while not (move := client.post("/games/api/morris/think", json=question).json["move"]):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert move == "g1"


@settings(
    derandomize=True, deadline=None, max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(
    st.sampled_from(["morris/touch", "alquerque/touch", "morris/think"]),
    st.dictionaries(st.sampled_from(["options", "moves", "touched", "level", "seed"]), JSON),
)
def test_no_body_breaks_the_server(app, path, body):
    assert app.test_client().post(f"/games/api/{path}", json=body).status_code in (200, 400)

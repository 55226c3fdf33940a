import pytest

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules.estimate import Estimate, estimate
from glueckhaus_cam.rules.house import PRESETS, TEN_MINUTE_GAME, house_rules


def test_a_rule_set_is_found_however_it_is_spelled():
    assert house_rules(" Open Table") == house_rules("open_table") == PRESETS["open-table"]


@pytest.mark.parametrize(
    ("changes", "cure"),
    [
        ({"four": "dance"}, '"nothing", "again", "house" or "square"'),
        ({"coins": 0}, "from 1 to 999"),
        ({"coins": True}, "whole number"),
        ({"coins": 2.5}, "whole number"),
        ({"loans": 3}, "true or false"),
        ({"antee": 1}, "Did you mean ante?"),
    ],
)
def test_a_wrong_house_rule_names_the_choices(changes, cure):
    with pytest.raises(BadInputError, match=cure):
        house_rules("classroom", changes)


def test_four_players_with_five_coins_need_about_forty_six_rolls():
    assert estimate(house_rules("classroom", {"coins": 5}), 4).rolls == pytest.approx(46, rel=0.2)


def test_a_ten_minute_game_is_estimated_at_ten_minutes():
    assert estimate(house_rules("classroom", TEN_MINUTE_GAME), 6).minutes == 10


def test_a_game_too_long_for_a_day_has_no_estimate():
    assert estimate(house_rules("classroom", {"coins": 999}), 12) == Estimate(None, None)

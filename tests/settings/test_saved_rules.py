import shutil
from pathlib import Path

import pytest

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_SAVED_RULES
from glueckhaus_cam.rules.house import house_rules
from glueckhaus_cam.settings.saved_rules import FILE_NAME, add_from, delete_rules, load_saved_rules, save_rules

TAVERN = house_rules("open-table", {"coins": 25, "four": "house"})
SCHOOL = house_rules("classroom", {"coins": 5})


def saved(folder):
    return {each.name: each.rules for each in load_saved_rules(folder)}


def test_the_sample_of_version_1_opens(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "samples/saved-rules-1.json", tmp_path / FILE_NAME)
    assert saved(tmp_path) == {"Tavern night": TAVERN}


def test_a_name_is_taken_over_only_on_purpose(tmp_path):
    save_rules(tmp_path, " Tavern  night", TAVERN)
    save_rules(tmp_path, "Tavern night", TAVERN)
    with pytest.raises(BadInputError, match="Other rules are saved as Tavern night"):
        save_rules(tmp_path, "TAVERN NIGHT", SCHOOL)
    save_rules(tmp_path, "Tavern night", SCHOOL, replace=True)
    assert saved(tmp_path) == {"Tavern night": SCHOOL}
    delete_rules(tmp_path, "tavern night")
    assert saved(tmp_path) == {}


@pytest.mark.parametrize("name", ["", " ", "x" * 41, "a\x1b[2J"])
def test_a_bad_name_is_refused(tmp_path, name):
    with pytest.raises(BadInputError, match="1 to 40"):
        save_rules(tmp_path, name, TAVERN)


def test_only_so_many_are_saved(tmp_path):
    for number in range(MAX_SAVED_RULES):
        save_rules(tmp_path, str(number), TAVERN)
    with pytest.raises(BadInputError, match="Delete one"):
        save_rules(tmp_path, "One more", TAVERN)


def test_adding_another_folders_rules_loses_none_and_can_be_repeated(tmp_path_factory):
    laptop, pi = tmp_path_factory.mktemp("laptop"), tmp_path_factory.mktemp("pi")
    for folder, name, rules in [(laptop, "Ours", TAVERN), (laptop, "School", SCHOOL), (pi, "Ours", SCHOOL)]:
        save_rules(folder, name, rules)
    for _ in range(2):
        add_from(laptop, pi)
        assert saved(pi) == {"Ours": SCHOOL, "Ours (2)": TAVERN, "School": SCHOOL}


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1, "rules": [{"name": 1}]}', '{"version": 1, "ru'])
def test_a_damaged_file_is_named_and_then_set_aside(tmp_path, text):
    (tmp_path / FILE_NAME).write_text(text)
    with pytest.raises(BadInputError, match="damaged"):
        load_saved_rules(tmp_path)
    save_rules(tmp_path, "Ours", TAVERN)
    assert (saved(tmp_path), (tmp_path / f"{FILE_NAME}.damaged-1").read_text()) == ({"Ours": TAVERN}, text)


def test_a_newer_file_is_left_untouched(tmp_path):
    (tmp_path / FILE_NAME).write_text('{"version": 2}')
    with pytest.raises(BadInputError, match="newer"):
        save_rules(tmp_path, "Ours", TAVERN)
    assert (tmp_path / FILE_NAME).read_text() == '{"version": 2}'

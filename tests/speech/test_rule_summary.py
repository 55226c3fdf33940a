from glueckhaus_cam.rules.house import house_rules
from glueckhaus_cam.speech.rule_summary import summary
from glueckhaus_cam.speech.wording import Wording

RULES = house_rules("open-table", {"coins": 5, "four": "again", "end_after_kings": 1})


def test_the_summary_follows_the_house_rules():
    text = " ".join(summary(RULES, Wording()))
    for words in ("with 5 coins. Everyone puts a coin on 7.", "On 4, throw again", "may lend", "with the first King"):
        assert words in text


def test_the_summary_is_in_the_table_s_language():
    assert summary(RULES, Wording("de"))[0] == "Alle bekommen am Anfang 5 Münzen. Alle legen eine Münze auf die 7."

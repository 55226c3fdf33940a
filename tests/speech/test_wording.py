import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glueckhaus_cam import languages
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.languages import catalogue
from glueckhaus_cam.speech import editing
from glueckhaus_cam.speech.lines import LINES
from glueckhaus_cam.speech.own_words import OwnWords
from glueckhaus_cam.speech.phrases import Line
from glueckhaus_cam.speech.script import EVERY_ROLL, example_of, script
from glueckhaus_cam.speech.wording import Wording, load_wording

PUT, TAKE = Line.PUT(square=7), Line.TAKE(square=9)


@pytest.mark.parametrize(
    ("phrase", "english", "german"),
    [
        (Line.TOTAL(total=12), "Twelve.", "Zwölf."),
        (Line.SHOULD_HAVE(square=9, count=0), "Nine should have no coins.", "Die Neun muss keine Münzen haben."),
        (Line.SHOULD_HAVE(square=9, count=1), "Nine should have one coin.", "Die Neun muss eine Münze haben."),
        (Line.ANTE(count=21), "On seven, everyone puts 21 coins.", "Auf die Sieben legen alle 21 Münzen."),
        (Line.SCORE(name="bo", count=2), "bo: two coins.", "bo: zwei Münzen."),
        (Line.WINNERS(names=("{count}", "Jo!")), "The winners: {count}, Jo!", "Gewonnen haben: {count}, Jo!"),
    ],
)
def test_a_phrase_is_a_whole_sentence_in_each_language(phrase, english, german):
    assert (Wording("en").text(phrase), Wording("de").text(phrase)) == (english, german)


def test_a_name_is_written_as_typed_and_spoken_as_spelled():
    wording, phrase = Wording(own=OwnWords(spellings={"siobhán": "Shivawn"})), Line.SCORE(name="SIOBHÁN", count=3)
    assert (wording.text(phrase), wording.parts([phrase])) == ("SIOBHÁN: three coins.", ["Shivawn.", "three coins."])


@pytest.mark.parametrize(
    ("language", "typed", "text"),
    [
        ("en", "token", "Put a token on seven. Take the token on nine. Coin: two tokens."),
        ("en", "acorn", "Put an acorn on seven. Take the acorn on nine. Coin: two acorns."),
        ("en", "a penny, pennies", "Put a penny on seven. Take the penny on nine. Coin: two pennies."),
        ("de", "der Taler", "Leg einen Taler auf die Sieben. Nimm den Taler von der Neun. Coin: zwei Taler."),
        ("de", "das Ei, die Eier", "Leg ein Ei auf die Sieben. Nimm das Ei von der Neun. Coin: zwei Eier."),
    ],
)
def test_one_field_renames_the_coins_with_their_articles_but_never_a_player(language, typed, text):
    wording = Wording(language, OwnWords(coins={language: typed}))
    assert wording.text(PUT, TAKE, Line.SCORE(name="Coin", count=2)) == text


@pytest.mark.parametrize("language", languages.LANGUAGES)
def test_renamed_coins_are_gone_from_every_phrase(language):
    wording = Wording(language, OwnWords(coins={language: "Chip"}))
    assert [part for part in script(wording) if re.search("coin|münz", part, re.IGNORECASE)] == []


def test_no_german_text_has_a_form_of_the_coin_that_cannot_be_renamed():
    german = (languages.FOLDER / "de.po").read_text(encoding="utf-8").replace('"\n"', "")
    texts = "\n".join(re.findall(r"^msgstr.*", german, re.MULTILINE))
    assert re.findall(r".*(?:\b(?:der|einer|keiner|jeder|den|mit|von) Münze|Münz(?!en?\b)|münze).*", texts) == []


@pytest.mark.parametrize("language", languages.LANGUAGES)
def test_every_placeholder_is_filled_and_about_forty_parts_make_up_every_roll(language):
    wording = Wording(language)
    texts = [*script(wording), *(wording.text(example_of(line, wording)) for line in LINES.values())]
    assert [text for text in texts if "{" in text] == []
    assert script(wording)[:40] == script(wording, *EVERY_ROLL)


def test_a_further_language_is_one_file(tmp_path, monkeypatch):
    (tmp_path / "pl.po").write_text(
        'msgid ""\nmsgstr "Language: pl\\nPlural-Forms: nplurals=3; plural=(n==1 ? 0 : n>1 && n<5 ? 1 : 2);\\n"\n\n'
        'msgid "{count} roll"\nmsgid_plural "{count} rolls"\n'
        'msgstr[0] "{count} rzut"\nmsgstr[1] "{count} rzuty"\nmsgstr[2] "{count} rzutow"\n'
    )
    monkeypatch.setattr(catalogue, "FOLDER", tmp_path)
    counted = [Wording("pl").ngettext("{count} roll", "{count} rolls", count) for count in (1, 3, 5)]
    assert counted == ["1 rzut", "3 rzuty", "5 rzutow"]


@pytest.mark.parametrize(
    ("key", "texts", "cause"),
    [
        ("play.take", ["Take it."], "Keep {square}"),
        ("play.take", ["{square} {name}"], "cannot fill in {name}"),
        ("play.take", [" "], "Fill every field"),
        ("play.pass", ["…"], "no words"),
        ("play.pass", ["Pass\x1b[2J"], "cannot be shown"),
        ("play.king", ["Twelve!", ""], "two calls or more"),
        ("play.king", ["Twelve!", "TWELVE!"], "the same"),
        ("play.king", [f"King {number}" for number in range(13)], "more than 12"),
        ("../x", ["Hello."], "no such phrase"),
    ],
)
def test_words_that_would_not_do_are_refused(tmp_path, key, texts, cause):
    with pytest.raises(BadInputError, match=re.escape(cause)):
        editing.reword(tmp_path, Wording(), key, texts)
    assert list(tmp_path.iterdir()) == []


def test_a_rewording_counts_at_once_in_its_own_language_and_can_be_put_back(tmp_path):
    editing.reword(tmp_path, Wording(), "play.take", ["{square} is yours, {0.__class__} %s!"])
    assert load_wording(tmp_path, "en").text(TAKE) == "Nine is yours, {0.__class__} %s!"
    assert load_wording(tmp_path, "de").text(TAKE) == "Nimm die Münze von der Neun."
    editing.reword(tmp_path, Wording(), "play.take", [])
    assert load_wording(tmp_path, "en").text(TAKE) == "Take the coin on nine."


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["{name}", "{count}", "{square}", "{", "}", ".", " ", "\\1", "coin", "é"])).map("".join)
)
def test_whatever_is_stored_the_name_and_the_count_are_still_said(typed):
    wording, phrase = Wording(own=OwnWords(lines={"en/play.score": [typed] * 2})), Line.SCORE(name="Bo", count=5)
    for said in (wording.text(phrase), " ".join(wording.parts([phrase]))):
        assert "Bo" in said and "five" in said.lower()

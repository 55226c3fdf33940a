import pytest

from glueckhaus_cam import languages
from training.voice.catalogue import faults, template

GERMAN = languages.FOLDER / "de.po"


@pytest.fixture(scope="module")
def wanted():
    return template()


def test_every_catalogue_has_every_text_with_its_placeholders(wanted):
    found = [fault for path in languages.FOLDER.glob("*.po") for fault in faults(path, wanted)]
    assert found == [], "run: python -m training.voice.catalogue"


@pytest.mark.parametrize(
    ("spoilt", "fault"), [("", "not translated"), ("Nimm die Münze von der {feld}.", "wrong placeholder")]
)
def test_a_missing_phrase_and_a_wrong_placeholder_are_found(wanted, tmp_path, spoilt, fault):
    text = GERMAN.read_text(encoding="utf-8").replace("Nimm die Münze von der {square}.", spoilt)
    (tmp_path / "de.po").write_text(text, encoding="utf-8")
    assert f"de.po: {fault}: Take the coin on {{square}}." in faults(tmp_path / "de.po", wanted)

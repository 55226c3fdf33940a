import codecs
import re

import pytest

from glueckhaus_cam import limits
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.web.auth import Guesses
from glueckhaus_cam.web.pin import PIN_FILE, staff_pin


def test_the_pin_is_made_once_and_kept_from_other_users(tmp_path):
    pin = staff_pin(tmp_path)
    assert re.fullmatch(r"\d{6}", pin)
    assert staff_pin(tmp_path) == pin
    assert (tmp_path / PIN_FILE).stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "saved", [b"00 42", b"00-42", b" 0042\r\n", codecs.BOM_UTF8 + b"0042", "0042\r\n".encode("utf-16")]
)
def test_the_owner_may_write_a_pin_in_any_editor(tmp_path, saved):
    (tmp_path / PIN_FILE).write_bytes(saved)
    assert staff_pin(tmp_path) == "0042"


@pytest.mark.parametrize("saved", [b"", b"12", b"\0\0\0\0\0\0\0", b"open sesame"])
def test_a_damaged_pin_is_set_aside_and_never_signs_in(tmp_path, saved, caplog):
    (tmp_path / PIN_FILE).write_bytes(saved)
    assert re.fullmatch(r"\d{6}", staff_pin(tmp_path))
    assert (tmp_path / f"{PIN_FILE}.damaged-1").read_bytes() == saved
    assert "print its card again" in caplog.text


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BadInputError, match="Cannot write"):
        staff_pin(tmp_path / "file")


def test_an_address_that_has_guessed_too_often_waits_a_minute_and_others_do_not():
    guesses = Guesses()
    assert all(guesses.admit("phone", 0) for _ in range(limits.MAX_PIN_GUESSES))
    assert not guesses.admit("phone", limits.PIN_GUESS_SECONDS - 1)
    assert guesses.admit("other phone", 1)
    assert guesses.admit("phone", limits.PIN_GUESS_SECONDS)


def test_changing_address_buys_only_so_many_guesses():
    guesses = Guesses()
    assert sum(guesses.admit(f"phone {number}", 0) for number in range(1000)) == limits.MAX_PIN_GUESSES_IN_ALL

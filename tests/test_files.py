import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glueckhaus_cam.files import decode

TEXTS = ["3", "3+4", "0042\n", "6\u00a03\n", "“3”,“4”\n", "1;1 # l’été\n", 'event = "Glückhaus – Mai"\n', 'a="€"']
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_short_texts_are_read_as_they_were_saved(encoding):
    assert [decode(text.encode(encoding)) for text in TEXTS] == TEXTS


def test_a_remark_in_another_code_page_does_not_spoil_the_rest():
    assert decode("# Würfel\r\n3 4\r".encode("cp437")).endswith("rfel\n3 4\n")


def test_a_file_that_a_power_cut_filled_with_zeros_is_not_taken_for_an_empty_one():
    assert set(decode(bytes(64))) == {"\0"}


@settings(derandomize=True, deadline=None)
@given(st.binary(max_size=30))
def test_any_bytes_give_text_with_plain_newlines(content):
    assert "\r" not in decode(content)

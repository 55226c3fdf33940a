import contextlib
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glueckhaus_cam.app.typed_rolls import lines_in_stream, rolls_in, rolls_in_file
from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.limits import MAX_ROLLS_FILE_LINES

ROLLS = [(3, 4), (6, 1)]


def from_file(tmp_path, content, titles=None):
    path = tmp_path / "rolls.txt"
    path.write_bytes(content)
    return list(rolls_in_file(path, (titles if titles is not None else []).append))


def from_pipe(content):
    return list(rolls_in(lines_in_stream(io.BytesIO(content)), "the rolls", lambda note: None))


@pytest.mark.parametrize(
    "text",
    [
        "3 4\n6 1",
        "3,4\r\n6+1\r\n",
        "3;4;\r;;\r6\t1\r",
        '\n\n "3","4" \n\n# a remark\n6 + 1  # lucky\n',
        "3.0,4.0\n６\N{NO-BREAK SPACE}１\n",
        "sep=;\nDie 1;Die 2\n3;4\n6;1\n",
        "Spring Fair, 6 June 2026\n\nRED,BLUE\n3,4\n6,1\n",
        "3E+00,4E+00\n6,1\n",
        "player,Second die,First die\nA,4,3\nB,1,6\n",
        "id,faces,total\n1,3+4,7\n2,6+1,7\n",
        "roll,die1,die2,status\n#N/A,3,4,fine\n2,6,1,\n",
        'team,die1,die2\n#1,3,4\n# after lunch, at two\n"#2",6,1\n',
        'team,die1,die2\n"Red\nLions",3,4\nBears,6,1\n',
        "team;faces\n# 1;3+4\n#two;6+1\n",
        "die1,die2\n3,4\n#2,2\n6,1\n",
        'die1,die2,note\n3,4,a 5" tray\n6,1,"lucky\n',
        '# he said, "throw\n3 4\n6 1\n',
        'die1,die2,note\n3,4,"a ""good""\nthrow"\n6,1,\n',
        "die1,die2\n3,4\n\ufeffdie1,die2\n6,1\n",
        'die1,die2,status,note\n3,4,stands,"two\nlines, 5 5"\n2,2,undone,\n,,unsure,\n6,1,Stands,\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_rolls_read_the_same_however_they_were_saved(tmp_path, text, encoding):
    assert from_file(tmp_path, text.encode(encoding)) == from_pipe(text.encode(encoding)) == ROLLS


def test_a_skipped_title_is_named_once(tmp_path):
    titles = []
    from_file(tmp_path, b"Our rolls\n6 1\n", titles)
    assert len(titles) == 1 and "Line 1" in titles[0] and "Our rolls" in titles[0]


@pytest.mark.parametrize("text", ["", "\n\n", "roll,die1,die2\n"])
def test_a_file_may_hold_no_rolls(tmp_path, text):
    assert from_file(tmp_path, text.encode()) == from_pipe(text.encode()) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3 4\n\n9 1\n", "Line 3 .* no face 9"),
        ("3 4\r\n-3 4\r\n", "Line 2 .* no face -3"),
        ("3 4\nthree four\n", "Line 2 .*'three four' is not a roll"),
        ("3 x\n3 4\n", "Line 1 "),
        ("NaN,4\n3 4\n", "Line 1 "),
        ("three four\n3 4\n", "Line 1 "),
        ("3,4\n#REF!,4\n", "Line 2 "),
        ('die1,die2,note\n3,4,"lucky\n6,6,\n1,2,\n', "Line 2 .* opens a quote"),
        ('die1,die2,note\n3,4,lucky\n6,6,"\n1,2,"\n5,4,\n', "Line 3 .* opens a quote"),
        ('team;die1;die2\nLions;3;4\n";6;6\n";1;2\n', "Line 3 "),
        ('3 4 # so, "lucky\n6 6\n', "Line 1 .* opens a quote"),
        ("team,die1,die2\n#1,3,9\n", "Line 2 .* no face 9"),
        ("team,die1,die2\n#1,3,\n", "Line 2 "),
        ("team,die1,die2\n#1,n/a,4\n", "Line 2 "),
        ("7\n", "Line 1 "),
        ("3 4 5\n", "Line 1 "),
        ("3.5 4\n", "Line 1 "),
        ("only words\n", "Line 1 "),
        ("die1,die2\n3,\n", "Line 2 "),
        ("3 4\n" + "7" * 100_000, "Line 2 "),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named_by_its_number(tmp_path, text, cause):
    for read in (lambda content: from_file(tmp_path, content), from_pipe):
        with pytest.raises(BadInputError, match=cause):
            read(text.encode())


def test_a_file_is_checked_whole_before_its_first_roll_is_given(tmp_path):
    (tmp_path / "rolls").write_text("3 4\n9 9\n")
    with pytest.raises(BadInputError):
        rolls_in_file(tmp_path / "rolls", print)


PIECES = [*'0134679 ,;+\t\n\r"#.-x\0é', "die1", "die2", "status", "faces", "stands", "\ufeff"]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.binary(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=30).map(lambda text: "".join(text).encode()))
def test_any_bytes_give_real_faces_or_a_plain_refusal(content):
    with contextlib.suppress(BadInputError):
        assert all(len(faces) == 2 and set(faces) <= {1, 2, 3, 4, 5, 6} for faces in from_pipe(content))


CELLS = st.lists(st.sampled_from(['"', "#", "1", " ", "a", "'"]), max_size=3).map("".join)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.tuples(CELLS, st.integers(1, 6), st.integers(1, 6), CELLS), max_size=4))
def test_whatever_is_typed_beside_the_faces_no_row_is_lost_in_silence(rows):
    text = "team,die1,die2,note\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
    with contextlib.suppress(BadInputError):
        assert from_pipe(text.encode()) == [row[1:3] for row in rows]


def test_a_file_of_too_many_lines_is_refused_before_it_is_checked(tmp_path):
    with pytest.raises(BadInputError, match="more than 1,000,000 lines"):
        from_file(tmp_path, b"9 1" + b"\n" * (MAX_ROLLS_FILE_LINES + 1))

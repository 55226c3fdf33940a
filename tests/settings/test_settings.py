import contextlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.rules.house import OPTIONS, PRESETS, house_rules
from glueckhaus_cam.rules.options import options_of
from glueckhaus_cam.settings import Settings, change_settings, load_settings, prepare_settings
from glueckhaus_cam.settings.sections import SECTIONS
from glueckhaus_cam.settings.text import default_text, parse

ROOT = Path(__file__).parents[2]
SAMPLE = (ROOT / "tests/samples/settings-1.toml").read_text(encoding="utf-8")
KEYS = [*OPTIONS, *(key for section in SECTIONS.values() for key in options_of(section))]


def saved(folder, content):
    (folder / "settings.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def test_the_first_start_writes_the_defaults_with_their_help(tmp_path):
    assert prepare_settings(tmp_path) == (Settings(), None)
    assert "# The volume, in percent. Use a whole number from 0 to 100.\nvolume = 80" in default_text()
    assert (tmp_path / "settings.toml").read_text(encoding="utf-8") == default_text()


def test_loading_writes_nothing(tmp_path):
    assert (load_settings(tmp_path), list(tmp_path.iterdir())) == (Settings(), [])


def test_each_house_rule_works_once_its_mark_is_removed():
    text = default_text()
    for key in OPTIONS:
        text = text.replace(f"\n# {key} = ", f"\n{key} = ")
    changes = parse(text).rules.changes
    assert (changes.keys(), house_rules("classroom", changes)) == (OPTIONS.keys(), PRESETS["classroom"])


def test_a_file_of_version_one_still_opens():
    sample = parse(SAMPLE)
    assert (sample.rules.set, sample.rules.changes) == ("open-table", {"coins": 5})
    assert (sample.voice.volume, sample.voice.teaching, sample.pins.buttons) == (55, True, (2, 3, 6))


@pytest.mark.parametrize(
    "content",
    [
        SAMPLE.encode("utf-8-sig"),
        SAMPLE.encode("utf-16"),
        SAMPLE.encode("cp1252"),
        SAMPLE.replace("\n", "\r\n\r\n"),
        SAMPLE.replace(" = ", "\t=\N{NO-BREAK SPACE}"),
        SAMPLE.replace("[voice]", "[Voice]")
        .replace("volume = 55", 'VOLUME = "55"')
        .replace("open-table", "Open Table"),
        SAMPLE.replace("teaching = true", "teaching = True"),
        SAMPLE.replace('"open-table"', "“open-table”"),
        SAMPLE.rstrip(),
    ],
    ids=["mark", "utf-16", "windows", "crlf", "spaces", "case", "True", "curly quotes", "no last newline"],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(tmp_path, content):
    assert prepare_settings(saved(tmp_path, content)) == (parse(SAMPLE), None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[voice]\nvolum = 3", "'voice.volum'. Did you mean volume\\? Use mode, volume, "),
        ("[voice]\nmode = 'loud'", 'voice.mode cannot be \'loud\'. Use "voice", "chime" or "lights"'),
        ("[voice]\nvolume = 500", "voice.volume cannot be 500. Use a whole number from 0 to 100"),
        ("[table]\nfiddle_seconds = nan", "table.fiddle_seconds cannot be nan"),
        ("[rules]\nset = 'poker'", '"classroom", "open-table" or "handout"'),
        ("[pins]\nsquares = [12, 13]", "a list of 10 whole numbers"),
        ("[pins]\nstatus = 4", "pins.buttons uses pin 4, and so does pins.status"),
        ("[lights]\nkind = 'strip'\n[pins]\nstatus = 10", "so does the strip"),
        ("[sound]\nvolume = 3", "'sound'.* Use version, rules, "),
        ("volume = 3", "Move it below \\[voice\\]"),
        ("[web]\ncoins = 3", "Move it below \\[rules\\]"),
        ("[voice]\n\nmode = chime", "Line 3, 'mode = chime'"),
        ("[voice]\nvolume = 1\nVolume = 2", "twice"),
        ("version = 2\n[robots]\narms = 2", "newer"),
    ],
)
def test_a_wrong_key_or_value_is_named_and_the_file_is_left_alone(tmp_path, text, message):
    with pytest.raises(BadInputError, match=message):
        prepare_settings(saved(tmp_path, text))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("settings.toml", text)]


@pytest.mark.parametrize(
    "damaged",
    [
        b"",
        b"\0" * 512,
        bytes(range(256)),
        SAMPLE[: SAMPLE.index("= 55") + 3].encode(),
        SAMPLE.encode()[:8],
        SAMPLE[: SAMPLE.index("[voice]")].encode(),
    ],
    ids=["empty", "zeros", "junk", "cut in a number", "cut in a comment", "cut at a line's end"],
)
def test_a_damaged_file_is_set_aside_and_the_last_good_settings_return(tmp_path, damaged):
    good, _ = prepare_settings(saved(tmp_path, SAMPLE))
    restored, note = prepare_settings(saved(tmp_path, damaged))
    assert (restored, (tmp_path / "settings.toml.damaged-1").read_bytes()) == (good, damaged)
    assert "the last good settings" in note and "settings.toml.damaged-1" in note
    assert prepare_settings(tmp_path) == (good, None)


def test_removing_the_last_setting_by_hand_is_no_damage(tmp_path):
    change_settings(tmp_path, {"web": {"port": 81}})
    text = (tmp_path / "settings.toml").read_text(encoding="utf-8")
    assert prepare_settings(saved(tmp_path, text.replace("port = 81\n", ""))) == (Settings(), None)


def test_an_empty_file_with_no_good_copy_gives_the_defaults(tmp_path):
    restored, note = prepare_settings(saved(tmp_path, ""))
    assert restored == Settings() and "the defaults" in note


def test_a_change_keeps_the_rest_of_the_file(tmp_path):
    saved(tmp_path, "# Ours\n[Voice]\nVolume = 10 # The hall echoes\n")
    assert change_settings(tmp_path, {"voice": {"volume": 20}, "web": {"port": 81}}).web.port == 81
    assert (tmp_path / "settings.toml").read_text().startswith("# Ours\n[Voice]\nVolume = 20 # The hall echoes\n")


def test_the_manual_lists_every_setting():
    manual = "".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in ("settings.md", "rules.md"))
    assert [key for key in KEYS if f"`{key}`" not in manual] == []


VALUES = ["1", "-1", "1e999", "9" * 5000, "true", '"a"', "[]", "[[1], 2, 3]", "{a = 1}", "2026-01-01", '"\\u0000"', "["]
lines = st.one_of(
    st.sampled_from([*SECTIONS, "version"]).flatmap(lambda name: st.sampled_from([f"[{name}]", f"[[{name}]]"])),
    st.builds("{} = {}".format, st.sampled_from([*KEYS, *SECTIONS, "version", "voice.mode"]), st.sampled_from(VALUES)),
    st.text(max_size=8),
)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(lines, max_size=4))
def test_any_text_gives_settings_or_a_plain_refusal(lines):
    with contextlib.suppress(BadInputError):
        assert isinstance(parse("\n".join(lines)), Settings)

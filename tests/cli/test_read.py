"""`read` and `watch`, on files as people have them."""

import json
import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from glueckhaus_cam.errors import BadInputError
from glueckhaus_cam.simulation.stage import Stage
from glueckhaus_cam.vision.image_files import load_picture


def run(*arguments):
    command = [sys.executable, "-m", "glueckhaus_cam", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture(scope="module")
def frame():
    stage = Stage()
    stage.lay(0, 2, 200 + 150j)
    stage.lay(1, 5, 400 + 300j)
    return next(stage.hold(0))


def test_every_usual_format_reads_alike(frame, tmp_path):
    picture = Image.fromarray(frame[..., ::-1])
    tag = Image.Exif()
    tag[0x0112] = 6  # The phone was held upright.
    picture.rotate(90, expand=True).save(tmp_path / "phone.JPG", exif=tag, quality=92)
    picture.convert("RGBA").save(tmp_path / "alpha.png")
    picture.convert("L").save(tmp_path / "grey.png")
    picture.convert("P", palette=Image.Palette.ADAPTIVE).save(tmp_path / "palette.png")
    picture.convert("CMYK").save(tmp_path / "print.jpg", quality=92)
    picture.save(tmp_path / "Würfel am Markt.webp", quality=90)
    cv2.imwrite(str(tmp_path / "deep.png"), frame.astype(np.uint16) * 257)
    cv2.imwrite(str(tmp_path / "deep grey.png"), frame[..., 1].astype(np.uint16) * 257)
    (tmp_path / "notes.txt").write_text("no picture")
    (tmp_path / "._phone.JPG").write_bytes(b"\0\5\26\7")
    done = run("read", tmp_path, "--die-px", 38, "--json")
    assert (done.returncode, len(lines(done))) == (0, 8)
    for line in lines(done):
        assert line["sure"] and line["reason"] is None, line
        assert [(die["face"], round(die["x"], -2)) for die in line["dice"]] == [(2, 200), (5, 400)], line


def test_an_iphones_heic_photo_is_read_upright_and_refused_when_cut_short(frame, tmp_path):
    pillow_heif.register_heif_opener()
    turned = Image.Exif()
    turned[0x0112] = 6  # The phone was held upright.
    Image.fromarray(frame[..., ::-1]).rotate(90, expand=True).save(
        tmp_path / "a.HEIC", quality=90, exif=turned.tobytes()
    )
    (tmp_path / "cut.heic").write_bytes((tmp_path / "a.HEIC").read_bytes()[:-500])
    whole, cut = lines(run("read", tmp_path, "--die-px", 38, "--json"))
    assert [(die["face"], round(die["x"], -2)) for die in whole["dice"]] == [(2, 200), (5, 400)]
    assert "cut short" in cut["error"]


def test_an_unreadable_file_is_named_and_the_others_are_still_read(frame, tmp_path):
    cv2.imwrite(str(tmp_path / "good.jpg"), frame)
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "good.jpg").read_bytes()[:9000])
    (tmp_path / "empty.png").touch()
    (tmp_path / "iphone.jpg").write_bytes(b"\0\0\0\x18ftypheic" + bytes(50))
    names = ["gone.jpg", "cut.jpg", "good.jpg", "empty.png", "iphone.jpg"]
    done = run("read", *(tmp_path / name for name in names), "--json")
    assert [line["file"] for line in lines(done)] == [str(tmp_path / name) for name in names]
    for line, cause in zip(
        lines(done), ["No such file", "cut short", None, "not a picture", "not a picture"], strict=True
    ):
        assert cause in line["error"] if cause else "error" not in line
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 4)


@pytest.mark.parametrize("side", [9000, 60000])
def test_a_huge_picture_is_refused_from_its_header(tmp_path, side):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    (tmp_path / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b""))
    with pytest.raises(BadInputError, match="64 megapixels"):
        load_picture(tmp_path / "huge.png")


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".bmp", ".tif"])
def test_a_corrupted_picture_loads_or_is_refused_in_words(frame, tmp_path, suffix):
    rng, whole = np.random.default_rng(0), cv2.imencode(suffix, frame[:40, :40])[1].ravel()
    refused = 0
    for _ in range(60):
        broken = whole[: rng.choice([len(whole), rng.integers(20, len(whole))])].copy()
        broken[rng.integers(min(len(broken), 200), size=3)] = rng.integers(256, size=3)
        (tmp_path / "broken").write_bytes(broken.tobytes())
        try:
            assert load_picture(tmp_path / "broken").shape[2] == 3
        except BadInputError:
            refused += 1
    assert refused


def test_annotating_beside_the_original_does_not_overwrite_it(frame, tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), frame)
    done = run("read", tmp_path / "a.png", "--annotate", tmp_path)
    assert done.stdout.endswith("a.png: 2 5\n")
    assert (load_picture(tmp_path / "a.png") == frame).all()
    assert (load_picture(tmp_path / "a-2.png") != frame).any()


@pytest.mark.parametrize("size", ["0", "nan", "-3", "big"])
def test_a_senseless_die_size_is_refused_in_one_line(size):
    done = run("read", "a.png", "--die-px", size)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "--die-px" in done.stderr


def test_watch_reports_each_throw_of_a_video_with_its_frame(tmp_path):
    stage = Stage()
    video = cv2.VideoWriter(str(tmp_path / "film.avi"), cv2.VideoWriter_fourcc(*"MJPG"), stage.fps, (640, 480))
    for film in (stage.hold(0.4), stage.throw(1, 2, 6), stage.hold(1)):
        for picture in film:
            video.write(picture)
    video.release()
    [throw] = lines(run("watch", tmp_path / "film.avi", "--dice", 3, "--json"))
    assert (throw["event"], throw["faces"]) == ("throw", [1, 2, 6])
    assert 14 <= throw["frame"] <= 14 + stage.fps / 2  # Within half a second of rest, which is at frame 14.


def test_watch_refuses_a_broken_video_in_one_line(tmp_path):
    (tmp_path / "film.mp4").write_bytes(b"not a film")
    done = run("watch", tmp_path / "film.mp4", "--json")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
